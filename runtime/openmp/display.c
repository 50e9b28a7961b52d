/* What OpenMP prints: its settings, threads' affinity, and the error directive. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/openmp/openmp.h"

static void show(const char *name, const char *value) {
    fprintf(stderr, "  %s = '%s'\n", name, value);
}

static void show_truth(const char *name, bool value) {
    show(name, value ? "TRUE" : "FALSE");
}

static void show_number(const char *name, size_t value, const char *unit) {
    fprintf(stderr, "  %s = '%zu%s'\n", name, value, unit);
}

void ant__omp_display_settings(void) {
    const struct settings *settings = &ant__omp_settings;
    const struct icvs *icvs = &settings->icvs;
    fputs("OPENMP DISPLAY ENVIRONMENT BEGIN\n", stderr);
    show("_OPENMP", "201511");
    show_truth("OMP_DYNAMIC", icvs->dynamic);
    show_truth("OMP_NESTED", icvs->active_levels > 1);
    fprintf(stderr, "  OMP_NUM_THREADS = '%u", settings->threads[0]);
    for (unsigned i = 1; i < settings->thread_levels; i++)
        fprintf(stderr, ",%u", settings->threads[i]);
    fprintf(stderr, "'\n  OMP_SCHEDULE = '%s",
            ant__omp_schedules[icvs->schedule & ~omp_sched_monotonic]);
    if (icvs->chunk)
        fprintf(stderr, ",%d", icvs->chunk);
    fputs("'\n  OMP_PROC_BIND = '", stderr);
    for (unsigned i = 0; i < settings->binding_levels; i++)
        fprintf(stderr, "%s%s", i ? "," : "", ant__omp_bindings[settings->bindings[i]]);
    fputs("'\n  OMP_PLACES = '", stderr);
    for (unsigned i = 0; i < ant_clusters(); i++)
        fprintf(stderr, "%s{%u:%u}", i ? "," : "", ant_cluster_first_hart(i), ant_cluster_harts(i));
    fputs("'\n", stderr);
    show_number("OMP_STACKSIZE", ant__omp_stack_size(), "B");
    show("OMP_WAIT_POLICY", settings->passive ? "PASSIVE" : "ACTIVE");
    show_number("OMP_THREAD_LIMIT", icvs->thread_limit, "");
    show_number("OMP_MAX_ACTIVE_LEVELS", icvs->active_levels, "");
    show_number("OMP_NUM_TEAMS", settings->teams, "");
    show_number("OMP_TEAMS_THREAD_LIMIT", settings->teams_thread_limit, "");
    show_truth("OMP_CANCELLATION", settings->cancellation);
    fprintf(stderr, "  OMP_DEFAULT_DEVICE = '%d'\n", icvs->device);
    show_number("OMP_MAX_TASK_PRIORITY", settings->max_priority, "");
    show_truth("OMP_DISPLAY_AFFINITY", settings->display_affinity);
    show("OMP_AFFINITY_FORMAT", settings->affinity_format);
    show("OMP_ALLOCATOR", ant__omp_allocators[icvs->allocator]);
    show("OMP_TARGET_OFFLOAD", ant__omp_offloads[settings->offload]);
    fputs("OPENMP DISPLAY ENVIRONMENT END\n", stderr);
}

void omp_display_env(int verbose) {
    (void)verbose;
    this_thread();
    ant__omp_display_settings();
}

/* ---- Affinity ---- */

void omp_set_affinity_format(const char *format) {
    static char *own;
    this_thread();
    char *copy = ant__omp_allocate(ant_hart(), strlen(format) + 1);
    ant__omp_settings.affinity_format = memcpy(copy, format, strlen(format) + 1);
    ant_free(own);
    own = copy;
}

size_t omp_get_affinity_format(char *buffer, size_t size) {
    this_thread();
    return snprintf(buffer, size, "%s", ant__omp_settings.affinity_format);
}

/* Returns the field's letter, and goes past its name. */
static char field_at(const char **format) {
    static const char *const names[] = {
        "t{team_num}",         "T{num_teams}",       "L{nesting_level}", "n{thread_num}",
        "N{num_threads}",      "a{ancestor_tnum}",   "H{host}",          "P{process_id}",
        "i{native_thread_id}", "A{thread_affinity}",
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        size_t length = **format == '{' ? strlen(names[i] + 1) : 1;
        if (strncmp(*format, names[i] + (length > 1), length) == 0) {
            *format += length;
            return *names[i];
        }
    }
    ant_panic("an affinity format has the unknown field \"%s\"", *format);
}

static long value_of(char field) {
    switch (field) {
    case 't':
        return omp_get_team_num();
    case 'T':
        return omp_get_num_teams();
    case 'L':
        return omp_get_level();
    case 'n':
        return omp_get_thread_num();
    case 'N':
        return omp_get_num_threads();
    case 'a':
        return omp_get_ancestor_thread_num(omp_get_level() - 1);
    case 'P':
        return 1;
    case 'i':
        return (long)((uintptr_t)ant__current / sizeof(void *));
    default:
        return (long)ant_hart();
    }
}

/* Prints what follows a %, and goes past it. */
static int expand(char *buffer, size_t size, const char **format) {
    bool zeros = **format == '0';
    *format += zeros;
    bool to_right = **format == '.';
    char *name = (char *)*format + to_right;
    int width = isdigit((unsigned char)*name) ? (int)strtol(name, &name, 10) : 0;
    *format = name;
    char field = field_at(format);
    width = to_right ? width : -width;
    if (field == 'H')
        return snprintf(buffer, size, "%*s", width, "antler");
    return snprintf(buffer, size, zeros ? "%0*ld" : "%*ld", width, value_of(field));
}

size_t omp_capture_affinity(char *buffer, size_t size, const char *format) {
    size_t length = 0;
    this_thread();
    if (size)
        *buffer = '\0';
    for (format = format && *format ? format : ant__omp_settings.affinity_format; *format;) {
        size_t room = length < size ? size - length : 0;
        char *end = room ? buffer + length : NULL;
        bool is_field = *format == '%' && *++format != '%';
        length += is_field ? expand(end, room, &format) : snprintf(end, room, "%c", *format++);
    }
    return length;
}

void omp_display_affinity(const char *format) {
    size_t size = omp_capture_affinity(NULL, 0, format) + 1;
    char *line = ant__omp_allocate(ant_hart(), size + 1);
    line[omp_capture_affinity(line, size, format)] = '\n';
    fputs(line, stderr);
    ant_free(line);
}

/* ---- The error directive. A length of -1 stands for a C string ---- */

static void report(const char *severity, const char *message, size_t length) {
    fprintf(stderr, "antler: OpenMP %s: %.*s\n", severity, message ? (int)length : -1,
            message ? message : "error directive");
}

void GOMP_warning(const char *message, size_t length) {
    report("warning", message, length);
}

void GOMP_error(const char *message, size_t length) {
    report("error", message, length);
    exit(EXIT_FAILURE);
}
