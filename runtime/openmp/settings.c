/* The OMP_ variables. A value that makes no sense ends the run, like any other wrong option. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "runtime/kernel/options.h"
#include "runtime/memory/heap.h"
#include "runtime/openmp/openmp.h"

enum { LARGEST_STACK = 8 << 20, SMALLEST_STACK = 2048, STACKS_PART = 8, FEWEST_STACKS = 16 };

struct settings ant__omp_settings;

/* Each is in the order of its values, and "" stands for one that has no name. */
const char *const ant__omp_schedules[] = {"", "static", "dynamic", "guided", "auto", NULL};
const char *const ant__omp_bindings[] = {"false", "true", "primary", "close", "spread", NULL};
const char *const ant__omp_offloads[] = {"default", "mandatory", "disabled", NULL};
const char *const ant__omp_allocators[] = {
    "",
    "omp_default_mem_alloc",
    "omp_large_cap_mem_alloc",
    "omp_const_mem_alloc",
    "omp_high_bw_mem_alloc",
    "omp_low_lat_mem_alloc",
    "omp_cgroup_mem_alloc",
    "omp_pteam_mem_alloc",
    "omp_thread_mem_alloc",
    NULL,
};

/* The variable that is being read. */
static struct { const char *name, *expected, *rest; } reading;

static _Noreturn void refuse(void) {
    ant__refuse("%s=%s: expected %s", reading.name, getenv(reading.name), reading.expected);
}

/* Takes `text` off the front if it is there, and the spaces around it. */
static bool accept(const char *text) {
    reading.rest += strspn(reading.rest, " \t");
    if (strncasecmp(reading.rest, text, strlen(text)) != 0)
        return false;
    reading.rest += strlen(text);
    reading.rest += strspn(reading.rest, " \t");
    return true;
}

/* Also checks that all of the last variable was understood. */
static bool is_set(const char *name, const char *expected) {
    if (reading.rest && *reading.rest)
        refuse();
    reading.name = name;
    reading.expected = expected;
    reading.rest = getenv(name);
    return reading.rest && accept("") && *reading.rest;
}

static unsigned word(const char *const *words) {
    for (unsigned i = 0; words[i]; i++)
        if (*words[i] && accept(words[i]))
            return i;
    refuse();
}

static unsigned number(unsigned least) {
    char *end;
    unsigned long long value = strtoull(reading.rest, &end, 10);
    if (!isdigit((unsigned char)*reading.rest) || value < least || value > NO_LIMIT)
        refuse();
    reading.rest = end;
    accept("");
    return (unsigned)value;
}

static bool truth(const char *name, bool otherwise) {
    return is_set(name, "true or false") ? word((const char *const[]){"false", "true", NULL})
                                         : otherwise;
}

static unsigned count(const char *name, unsigned least, unsigned otherwise) {
    return is_set(name, least ? "a positive number" : "a number") ? number(least) : otherwise;
}

static void read_lists(struct settings *settings) {
    settings->threads[0] = ant_harts();
    settings->bindings[0] = omp_proc_bind_true;
    unsigned length = 0;
    if (is_set("OMP_NUM_THREADS", "up to 16 positive numbers, with commas"))
        do
            settings->threads[length++] = number(1);
        while (length < MAX_LISTED && accept(","));
    settings->thread_levels = length;

    length = 0;
    if (is_set("OMP_PROC_BIND", "true, false, or up to 16 of primary, close and spread"))
        do
            settings->bindings[length++] =
                accept("master") ? omp_proc_bind_primary : word(ant__omp_bindings);
        while (length < MAX_LISTED && accept(","));
    settings->binding_levels = length ? length : 1;
}

static void read_schedule(struct icvs *icvs) {
    icvs->schedule = omp_sched_dynamic;
    icvs->chunk = 1;
    if (!is_set("OMP_SCHEDULE", "[monotonic:|nonmonotonic:]static|dynamic|guided|auto[,chunk]"))
        return;
    bool monotonic = accept("monotonic");
    bool modified = monotonic || accept("nonmonotonic");
    if (modified && !accept(":"))
        refuse();
    unsigned kind = word(ant__omp_schedules);
    monotonic |= kind == omp_sched_static && !modified;
    icvs->schedule = kind | (monotonic ? omp_sched_monotonic : 0);
    icvs->chunk = accept(",") ? (int)number(1) : kind != omp_sched_static;
}

static size_t read_stack_size(const char *name, size_t otherwise) {
    if (!is_set(name, "a size of at least 2K, in B, K, M or G"))
        return otherwise;
    uint64_t size = number(1);
    size <<= *reading.rest ? 10 * word((const char *const[]){"B", "K", "M", "G", NULL}) : 10;
    if (size < SMALLEST_STACK || size > SIZE_MAX / 2)
        refuse();
    return (size_t)size;
}

static void read_all(struct settings *settings) {
    struct icvs *icvs = &settings->icvs;
    read_lists(settings);
    read_schedule(icvs);
    bool nested = truth("OMP_NESTED", settings->thread_levels > 1 || settings->binding_levels > 1);
    icvs->active_levels =
        (unsigned)smaller(count("OMP_MAX_ACTIVE_LEVELS", 0, nested ? MAX_LEVELS : 1), MAX_LEVELS);
    icvs->threads = settings->threads[0];
    icvs->thread_limit = count("OMP_THREAD_LIMIT", 1, NO_LIMIT);
    icvs->teams = 1;
    icvs->dynamic = truth("OMP_DYNAMIC", false);
    icvs->allocator = omp_default_mem_alloc;
    if (is_set("OMP_ALLOCATOR", "the name of a predefined allocator"))
        icvs->allocator = word(ant__omp_allocators);

    settings->cancellation = truth("OMP_CANCELLATION", false);
    settings->display_affinity = truth("OMP_DISPLAY_AFFINITY", false);
    settings->max_priority = count("OMP_MAX_TASK_PRIORITY", 0, 0);
    settings->teams = count("OMP_NUM_TEAMS", 1, 0);
    settings->teams_thread_limit = count("OMP_TEAMS_THREAD_LIMIT", 1, 0);
    settings->stack_size = read_stack_size("OMP_STACKSIZE", read_stack_size("GOMP_STACKSIZE", 0));
    if (is_set("OMP_WAIT_POLICY", "active or passive"))
        settings->passive = word((const char *const[]){"active", "passive", NULL});
    if (is_set("OMP_TARGET_OFFLOAD", "default, mandatory or disabled"))
        settings->offload = word(ant__omp_offloads);
    icvs->device = settings->offload == OFFLOAD_MANDATORY ? omp_invalid_device : 0;
    if (is_set("OMP_DEFAULT_DEVICE", "a number"))
        icvs->device = (int)number(0);
    const char *format = getenv("OMP_AFFINITY_FORMAT");
    settings->affinity_format = format ? format : "level %L thread %n hart %A";

    bool display = is_set("OMP_DISPLAY_ENV", "true, false or verbose") &&
                   word((const char *const[]){"false", "true", "verbose", NULL});
    if (is_set("OMP_PLACES", ""))
        fputs("antler: OMP_PLACES is ignored: the places are the clusters\n", stderr);
    if (display)
        ant__omp_display_settings();
}

void ant__omp_read_settings(void) {
    static ant_lock_t lock;
    ant_lock(&lock);
    if (!ant__omp_settings.binding_levels)
        read_all(&ant__omp_settings);
    ant_unlock(&lock);
}

/* As on Linux, where there is room. A stack for every hart takes an eighth of DRAM at most. */
size_t ant__omp_stack_size(void) {
    if (ant__omp_settings.stack_size)
        return ant__omp_settings.stack_size;
    unsigned stacks = ant_harts() > FEWEST_STACKS ? ant_harts() : FEWEST_STACKS;
    size_t size =
        smaller(ant__heap_info(ant__dram_heap).available / STACKS_PART / stacks, LARGEST_STACK);
    return size > ant__options.stack ? size : ant__options.stack;
}
