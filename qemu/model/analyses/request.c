/* Reads the file "request", whose lines are each a word and two numbers, and writes the notes. */
#include "analyses.h"

#include "../taps.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

struct function {
    struct key start;
    enum role role;
};

struct request request;

/* Harts translate all at once while they boot, and by then these no longer change. */
static struct table functions = TABLE_OF(struct function);
static struct table large_variables = TABLE_OF(struct key);

static FILE *open_in(const char *folder, const char *name, const char *mode) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, mode);
    if (!file)
        die("%s: %s", path, strerror(errno));
    return file;
}

static void take_line(const char *word, uint64_t a, uint64_t b) {
    const struct {
        const char *word;
        bool *flag;
    } flags[] = {
        {"trace", &request.trace},         {"profile", &request.profile},
        {"isolate", &request.isolate},     {"characterize", &request.characterize},
        {"whole_run", &request.whole_run},
    };
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (strcmp(word, flags[i].word) == 0)
            *flags[i].flag = a;

    if (strcmp(word, "image") == 0)
        request.image_start = a, request.image_end = b;
    else if (strcmp(word, "program") == 0)
        request.program_start = a, request.library_start = b;
    else if (strcmp(word, "library") == 0)
        request.library_start = a, request.code_end = b;
    else if (strcmp(word, "small") == 0)
        request.small_block = a, request.small_area = b;
    else if (strcmp(word, "role") == 0)
        ((struct function *)table_get(&functions, a, 0))->role = b % ROLES;
    else if (strcmp(word, "variable") == 0)
        table_get(&large_variables, a, b);
}

void analyses_init(const char *folder) {
    FILE *file = open_in(folder, "request", "re");
    char word[16];
    for (uint64_t a, b; fscanf(file, "%15s %" SCNu64 " %" SCNu64, word, &a, &b) == 3;)
        take_line(word, a, b);
    fclose(file);
    request.notes = open_in(folder, "notes", "we");
    request.events = open_in(folder, "events", "we");
}

enum origin request_origin(uint64_t pc) {
    if (pc < request.program_start || pc >= request.code_end)
        return IN_RUNTIME;
    return pc < request.library_start ? IN_PROGRAM : IN_LIBRARY;
}

enum role request_role(uint64_t pc) {
    const struct function *function = table_find(&functions, pc, 0);
    return function ? function->role : ROLE_NONE;
}

bool request_is_large_variable(uint64_t address) {
    each_entry (struct key, variable, &large_variables)
        if (address >= variable->a && address < variable->b)
            return true;
    return false;
}

void note_list(const char *word, const uint64_t *numbers, size_t count) {
    fputs(word, request.notes);
    for (size_t i = 0; i < count; i++)
        fprintf(request.notes, " %" PRIu64, numbers[i]);
    fputc('\n', request.notes);
}

void request_flush(void) {
    if (fflush(request.events) || ferror(request.events) || fflush(request.notes) ||
        ferror(request.notes))
        die("cannot write an analysis to the temporary folder: %s", strerror(errno));
}
