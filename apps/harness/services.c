/* Refusals, and memory that an app need neither check nor free. */
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "apps/harness/harness.h"

enum { STATUS_REFUSED = 2, LINE = 64 };

/* Each block starts with a line that links it to the one before. */
static void *blocks;

void harness_end_refusal(void) {
    fputc('\n', harness.errors);
    _exit(STATUS_REFUSED);
}

void ant_app_refuse(const char *format, ...) {
    static ant_lock_t first; /* every cluster may find the same fault */
    va_list arguments;
    ant_lock(&first);
    fputs("antler: ", harness.errors);
    if (harness.app)
        fprintf(harness.errors, "%s: ", harness.app->name);
    va_start(arguments, format);
    vfprintf(harness.errors, format, arguments);
    va_end(arguments);
    harness_end_refusal();
}

void *ant_app_alloc(size_t count, size_t size) {
    size_t bytes;
    void **block = NULL;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < SIZE_MAX - LINE)
        block = ant_alloc_aligned(ANT_DRAM, bytes + LINE, LINE);
    if (!block)
        ant_app_refuse(
            "DRAM has no room for %zu elements of %zu bytes: %zu bytes are free; raise RAM", count,
            size, ant_heap_info(ANT_DRAM).available);
    *block = blocks;
    blocks = block;
    return (char *)block + LINE;
}

void harness_free_all(void) {
    while (blocks) {
        void *block = blocks;
        blocks = *(void **)block;
        ant_free(block);
    }
}

void *ant_app_scratch(size_t size) {
    void *block = ant_alloc(ANT_CLUSTER, size);
    if (!block)
        ant_app_refuse(
            "too little scratch: cluster %u needs %zu bytes and has %zu free; raise SCRATCH",
            ant_cluster(), size, ant_heap_info(ANT_CLUSTER).available);
    return block;
}
