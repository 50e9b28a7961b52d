/* Touches every kind of control word that ISOLATE allows, and then the bulk data that argv names.
 */
#include <antler.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL = 256, LARGE = 512, AREA = 4096 };

static const char *deed;
static volatile char small_global[AREA], large_global[AREA + 1];
static ANT_PER_CLUSTER volatile char variable[2 * AREA];

struct job {
    volatile char *small_in_dram, *small_remote, *small_aligned, *freed, *in_dram, *remote,
        *on_stack;
    size_t size;
};

static void touch(volatile char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i]++; /* stack, variable */
}

static void behave(const struct job *job) {
    char copy[LARGE];
    touch(small_global, AREA);
    touch(job->small_in_dram, SMALL);
    touch(job->small_remote, SMALL);
    touch(job->on_stack, AREA / 2);
    touch(ant_cluster_variable_in(variable, 0), AREA / 2);
    touch(ant_cluster_variable(variable), sizeof variable);
    ant_dma_copy(copy, (char *)job->in_dram, LARGE);
    free(calloc(1, LARGE));
    touch(job->small_aligned, SMALL);
    ant_lock((ant_lock_t *)job->in_dram); /* inlined, but still the runtime's */
    ant_unlock((ant_lock_t *)job->in_dram);
}

static bool asked(const char *name) {
    return strcmp(deed, name) == 0;
}

static void work(void *argument) {
    const struct job *job = argument;
    if (ant_cluster() != 1)
        return;
    behave(job);
    if (asked("dram"))
        small_global[0] = job->in_dram[0]; /* dram */
    if (asked("remote"))
        job->remote[LARGE - 1] = 1; /* remote */
    if (asked("freed"))
        job->freed[SMALL - 1] = 1; /* freed */
    if (asked("global"))
        large_global[AREA] = 1; /* global */
    if (asked("stack"))
        touch(job->on_stack, AREA + 8);
    if (asked("variable"))
        touch(ant_cluster_variable_in(variable, 0), AREA + 8);
    if (asked("memset"))
        memset((char *)job->in_dram, 0, job->size); /* memset */
}

int main(int argc, char **argv) {
    char on_stack[2 * AREA];
    struct job job = {.on_stack = on_stack, .size = LARGE};
    job.small_in_dram = malloc(SMALL);
    job.in_dram = calloc(LARGE, 1);
    job.small_remote = ant_alloc_in(0, SMALL);
    job.small_aligned = ant_alloc_aligned(ANT_DRAM, SMALL, AREA);
    job.freed = ant_alloc_in(0, SMALL);
    job.remote = ant_alloc_in(0, LARGE);
    ant_free((char *)job.freed);
    deed = argv[argc - 1];

    touch(job.in_dram + SMALL, SMALL);
    ant_region_begin("isolated");
    if (ant_cluster() >= ant_clusters()) /* an I/O hart */
        touch(job.in_dram + SMALL, SMALL);
    ant_on_clusters(work, &job);
    ant_region_end();
    touch(job.in_dram, LARGE);
    free((char *)job.small_in_dram);
    free((char *)job.in_dram);
    return 0;
}
