/* Reads the file "request", whose lines are each a word and three numbers. Writes the records. */
#include "analysis/analysis.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

struct request request;

struct code {
    struct key start_and_end;
    enum origin origin;
};

/* Harts translate all at once while they boot, and by then these no longer change. */
static struct table markers = TABLE_OF(struct marker);
static struct table data_functions = TABLE_OF(struct key);
static struct table entries = TABLE_OF(struct key); /* of REGION's function */
static uint64_t traps_start, traps_end;
static struct table origins = TABLE_OF(struct code); /* in the order of their addresses */
static uint64_t setjmp_start;
static struct { uint64_t thread_start, team_start, team_end, after_team_end; } libgomp;
static struct table large_variables = TABLE_OF(struct key);

FILE *request_open(const char *folder, const char *name, const char *mode) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, mode);
    if (!file)
        die("%s: %s", path, strerror(errno));
    return file;
}

static void take_line(const char *word, uint64_t a, uint64_t b, uint64_t c) {
    const struct {
        const char *word;
        bool *flag;
    } flags[] = {
        {"trace", &request.trace},
        {"profile", &request.profile},
        {"isolate", &request.isolate},
        {"characterize", &request.characterize},
        {"scaling", &request.scaling},
        {"report", &request.report},
        {"observes", &request.observes},
        {"fast_forward", &request.fast_forward},
        {"stats", &request.stats},
        {"check", &request.check},
        {"race", &request.check_race},
        {"memory", &request.check_memory},
        {"leaks", &request.check_leaks},
        {"linux", &request.checks_linux},
        {"accesses", &request.observes_accesses},
    };
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (strcmp(word, flags[i].word) == 0)
            *flags[i].flag = a;

    if (strcmp(word, "image") == 0)
        request.image_start = a, request.image_end = b;
    else if (strcmp(word, "code") == 0 && c <= IN_PROGRAM)
        ((struct code *)table_get(&origins, a, b))->origin = c;
    else if (strcmp(word, "trap") == 0)
        traps_start = a, traps_end = b;
    else if (strcmp(word, "gomp_start") == 0)
        libgomp.thread_start = a, libgomp.team_start = b;
    else if (strcmp(word, "gomp_team_end") == 0)
        libgomp.team_end = a, libgomp.after_team_end = b;
    else if (strcmp(word, "region") == 0 && a <= REGION_FUNCTION)
        request.region = a;
    else if (strcmp(word, "entry") == 0)
        table_get(&entries, a, 0);
    else if (strcmp(word, "setjmp") == 0)
        setjmp_start = a;
    else if (strcmp(word, "small") == 0)
        request.small_block = a, request.small_area = b;
    else if (strcmp(word, "marker") == 0 && b <= HAL_EVENT_LAST)
        *(struct marker *)table_get(&markers, a, 0) = (struct marker){{a, 0}, b, c};
    else if (strcmp(word, "data_function") == 0)
        table_get(&data_functions, a, 0);
    else if (strcmp(word, "variable") == 0)
        table_get(&large_variables, a, b);
}

void analyses_init(const char *folder) {
    FILE *file = request_open(folder, "request", "re");
    char word[16];
    for (uint64_t a, b, c;
         fscanf(file, "%15s %" SCNu64 " %" SCNu64 " %" SCNu64, word, &a, &b, &c) == 4;)
        take_line(word, a, b, c);
    fclose(file);
    request.records = request_open(folder, "records", "we");
    request.timeline = request_open(folder, "timeline", "we");
}

static enum origin origin_of(uint64_t pc) {
    each_entry (struct code, code, &origins)
        if (pc < code->start_and_end.b)
            return pc >= code->start_and_end.a ? code->origin : IN_RUNTIME;
    return IN_RUNTIME;
}

struct site request_site(const struct segment *segment) {
    uint64_t pc = segment->start;
    return (struct site){segment,
                         origin_of(pc),
                         .starts_data_function = table_find(&data_functions, pc, 0),
                         .starts_region = table_find(&entries, pc, 0),
                         .starts_setjmp = pc == setjmp_start,
                         .starts_trap = pc >= traps_start && pc < traps_end,
                         .flow = segment->code[segment->instructions - 1].operation.flow};
}

static bool is_in_team_end(uint64_t pc) {
    return pc >= libgomp.team_end && pc < libgomp.after_team_end;
}

enum hal_event request_libgomp_event(const struct segment *segment, uint64_t target) {
    const struct instruction *jump = segment->jump;
    if (segment->start == libgomp.thread_start)
        return HAL_EVENT_POOL;
    if (segment->start == libgomp.team_start)
        return HAL_EVENT_TEAM_BEGIN;
    bool leaves = jump && jump->operation.flow != FLOW_CALL && !is_in_team_end(target);
    return leaves && is_in_team_end(segment->start) ? HAL_EVENT_TEAM_END : HAL_EVENT_NONE;
}

const struct marker *request_marker(uint64_t pc) {
    return table_find(&markers, pc, 0);
}

bool request_is_large_variable(uint64_t address) {
    each_entry (struct key, variable, &large_variables)
        if (address >= variable->a && address < variable->b)
            return true;
    return false;
}

void record_list(const char *word, const uint64_t *numbers, size_t count) {
    fputs(word, request.records);
    for (size_t i = 0; i < count; i++)
        fprintf(request.records, " %" PRIu64, numbers[i]);
    fputc('\n', request.records);
}

void request_flush(void) {
    if (fflush(request.timeline) || ferror(request.timeline) || fflush(request.records) ||
        ferror(request.records))
        die("cannot write an analysis to the temporary folder: %s", strerror(errno));
}
