/* What the parts of the harness call in each other. */
#ifndef APPS_HARNESS_HARNESS_H
#define APPS_HARNESS_HARNESS_H

#include <antler/app.h>
#include <antler/private/report.h>
#include <stdio.h>

#define MAX_FIELDS 32 /* parameters, and results */
#define MAX_ARRAYS 8

/* 0 if there is no such type. */
static inline size_t element_size(uint64_t type) {
    return type == ANT_U8 ? 1 : type == ANT_F64 ? 8 : type && type < ANT_F64 ? 4 : 0;
}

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

/* What the boot arguments ask for, and the current app. */
struct request {
    FILE *errors; /* `stderr` is read from DRAM's heap, which ISOLATE forbids in a kernel */
    const char *apps, *class, *input, *output;
    bool list, plan, inject_fault;
    const char *fault_seed;
    char **settings; /* name=value words, up to a NULL */
    const ant_app_t *app;
    ant_atomic_t spilled; /* the size of a buffer that scratch had no room for, or 0 */
};
extern struct request harness;

/* parameters.c */
const ant_parameter_t *harness_parameter(const ant_app_t *app, const char *setting);
void harness_set_parameters(void);
struct ant__field harness_parameters(void);
void harness_list_apps(void);

/* arrays.c. The first returns the input's size, having read only its shapes. */
uint64_t harness_open_input(void);
const char *harness_load_input(void);          /* returns its digest */
const ant_array_t *harness_first_output(void); /* NULL if it has none, or an empty one */
void harness_save_output(void);
void harness_forget_output(void);

/* fault.c */
void harness_inject_fault(void);

/* services.c. The first ends a line on stderr that the caller has begun, and the run. */
_Noreturn void harness_end_refusal(void);
void harness_free_all(void);

/* results.c. Each takes what was given since it was last called. */
struct ant__field harness_results(void);
struct ant__field harness_check_share(void);

#endif
