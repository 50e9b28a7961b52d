/* Runs a kernel. Each work-group is a task of one fork over all clusters, and one hart runs all its
 * work-items, by the loops that the compiler has put round the kernel. */
#include <antler/private/report.h>

#include <string.h>

#include "runtime/opencl/opencl.h"

enum { KEPT_FOR_THE_RUNTIME = 4096 }; /* of a cluster's heap */

typedef void group_fn(const struct ant_cl_range *range, const void *arguments, void *local,
                      void *private, size_t x, size_t y, size_t z);

/* The launch in progress. Its first lines are all that a group reads of it. */
static struct {
    group_fn *run;
    size_t local_size, size; /* a group's __local memory, and that with its private memory */
    char *overflow;          /* DRAM for each hart, if scratch is too small */
    struct ant_cl_range range;
    _Alignas(ANT_CL_ALIGNMENT) char arguments[ANT_CL_MAX_ARGUMENTS];
} now;

static __thread char *own_scratch;
static size_t scratch_size = SIZE_MAX; /* that every hart has */
static ANT_PER_CLUSTER char *cluster_scratch;

static size_t aligned(size_t size) {
    return (size + ANT_CL_ALIGNMENT - 1) & -(size_t)ANT_CL_ALIGNMENT;
}

static void measure_scratch(void *unused) {
    static ant_lock_t lock;
    size_t available = ant_heap_info(ANT_CLUSTER).available;
    size_t usable = available > KEPT_FOR_THE_RUNTIME ? available - KEPT_FOR_THE_RUNTIME : 0;
    size_t share = usable / ant_cluster_harts(ant_cluster()) & -(size_t)ANT_CL_ALIGNMENT;
    (void)unused;
    ant_lock(&lock);
    scratch_size = share < scratch_size ? share : scratch_size;
    ant_unlock(&lock);
}

static void take_scratch(void *unused) {
    (void)unused;
    if (ant_hart_in_cluster() == 0)
        ant_cluster_variable(cluster_scratch) = ant_alloc_aligned(
            ANT_CLUSTER, scratch_size * ant_cluster_harts(ant_cluster()), ANT_CL_ALIGNMENT);
    ant_cluster_barrier();
    if (scratch_size && !ant_cluster_variable(cluster_scratch))
        ant_panic("a cluster's heap has refused the room that it said it had");
    own_scratch = ant_cluster_variable(cluster_scratch) + ant_hart_in_cluster() * scratch_size;
}

void ant__cl_divide_scratch(void) {
    ant_on_clusters(measure_scratch, NULL);
    ant_on_all(take_scratch, NULL);
}

static void run_group_in_line(void *unused, size_t x) {
    (void)unused;
    now.run(&now.range, now.arguments, own_scratch, own_scratch + now.local_size, x, 0, 0);
}

static void run_group(void *unused, size_t index) {
    char *local = own_scratch;
    char *private = local + now.local_size;
    (void)unused;
    if (now.overflow) {
        char *dram = now.overflow + ant_hart() * now.size;
        local = now.local_size <= scratch_size ? local : dram;
        private = dram + now.local_size;
    }
    if (ant__cl_is_checked)
        ant__cl_on_group(local, now.local_size, private, now.size - now.local_size);
    size_t row = index / now.range.groups[0];
    size_t z = row < now.range.groups[1] ? 0 : row / now.range.groups[1];
    now.run(&now.range, now.arguments, local, private, index - row * now.range.groups[0],
            row - z * now.range.groups[1], z);
    if (ant__cl_is_checked)
        ant__cl_on_group_end();
}

static void relocate_pointers(struct ant_cl_launch *launch, char *global_memory) {
    for (size_t i = 0; i < launch->pointer_count; i++) {
        const struct ant_cl_pointer *pointer = &launch->pointers[i];
        *(uint64_t *)&launch->arguments[pointer->argument] += (uintptr_t)global_memory;
        ant__cl_on_buffer(global_memory + pointer->start, pointer->size, ANT_CL_RED_ZONE);
    }
}

bool ant__cl_launch(struct ant_cl_launch *launch, char *global_memory, uint64_t *cycles) {
    const uint64_t *groups = launch->range.groups;
    size_t size = aligned(launch->local_size) + aligned(launch->private_size);
    char *overflow = NULL;
    if (size > scratch_size &&
        !(overflow = ant_alloc_aligned(ANT_DRAM, size * ant_harts(), ANT_CL_ALIGNMENT)))
        return false;
    ant__cl_on_launch();
    relocate_pointers(launch, global_memory);

    struct ant__span span;
    ant__span_begin(&span, launch->name, true);
    now.run = *(group_fn **)launch->entry;
    now.local_size = aligned(launch->local_size);
    now.size = size;
    now.overflow = overflow;
    now.range = launch->range;
    memcpy(now.arguments, launch->arguments, launch->arguments_size);
    bool is_plain = groups[1] == 1 && groups[2] == 1 && !overflow && !ant__cl_is_checked;
    ant_fork(ANT_ALL_CLUSTERS, is_plain ? run_group_in_line : run_group, NULL,
             groups[0] * groups[1] * groups[2]);
    ant__span_end(&span);

    ant_free(overflow);
    *cycles = span.counters.cycles;
    return true;
}
