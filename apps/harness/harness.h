/* What the parts of the harness call in each other. */
#ifndef APPS_HARNESS_HARNESS_H
#define APPS_HARNESS_HARNESS_H

#include <antler/app.h>
#include <antler/private/report.h>
#include <stdio.h>

#define MOST_FIELDS 32 /* parameters, and results */
#define MOST_ARRAYS 8

/* From linker/antler.ld. */
extern const ant_app_t *const ant__apps_start[], *const ant__apps_end[];

/* The table is sorted by name. A user's app comes before a shipped one of its name, and hides it.
 */
static inline const ant_app_t *const *harness_next_app(const ant_app_t *const *entry) {
    const char *name = (*entry++)->name;
    return entry + (entry < ant__apps_end && __builtin_strcmp(name, (*entry)->name) == 0);
}

#define each_app(app)                                                                              \
    for (const ant_app_t *const *entry_ = ant__apps_start, *app;                                   \
         entry_ < ant__apps_end && ((app) = *entry_, true); entry_ = harness_next_app(entry_))
#define each_parameter(parameter, app)                                                             \
    for (const ant_parameter_t *parameter = (app)->parameters; (parameter) && (parameter)->name;   \
         (parameter)++)

/* What the boot arguments ask for, and the app whose turn it is. */
struct request {
    FILE *errors; /* `stderr` is read from DRAM's heap, which ISOLATE forbids in a kernel */
    const char *apps, *class, *input, *output;
    bool list, plan, spoil;
    char **settings; /* name=value words, up to a NULL */
    const ant_app_t *app;
};
extern struct request harness;

/* parameters.c */
const ant_parameter_t *harness_parameter(const ant_app_t *app, const char *setting);
void harness_set_parameters(void);
struct ant__field harness_parameters(void);
void harness_list_apps(void);

/* arrays.c. The first returns the input's size, having read only its shapes. */
uint64_t harness_open_input(void);
const char *harness_load_input(void); /* returns its digest */
void harness_spoil_output(void);
void harness_save_output(void);
void harness_forget_output(void);

/* services.c. The first ends a line on stderr that the caller has begun, and the run. */
_Noreturn void harness_end_refusal(void);
void harness_free_all(void);

/* results.c. Takes all that were given since it was last called. */
struct ant__field harness_results(void);

#endif
