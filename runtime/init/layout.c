/* Divides the harts into clusters, and RAM into scratch and DRAM. One hart does it, at boot.
 *
 * After the image come the table of clusters, each cluster's scratch, whatever did not fit there,
 * and the DRAM heap up to the end of RAM. A scratch holds its harts' stacks, each above its
 * guard; the cluster's state and variables; for each hart its state, variables, TLS, deque and
 * heap; and in all that remains, the cluster's heap. So no stack overflows into any state. */
#include "runtime/init/layout.h"

#include "runtime/init/arguments.h"
#include "runtime/init/dram.h"
#include "runtime/memory/cache.h"
#include "runtime/tasks/tasks.h"

enum {
    SMALLEST_STACK = 2048,
    SMALLEST_HEAP = 1024,
    /* A hart's deque and its heap each get this part of its share of scratch, within limits. */
    HART_HEAP_PART = 16,
    SMALLEST_HART_HEAP = 512,
    LARGEST_HART_HEAP = 8192,
    AMPLE_RAM = 1 << 30,
};

/* Memory that is handed out from the bottom, for good. */
struct extent {
    uintptr_t next, end;
};

#define DRAM NULL /* in place of an extent */

static void *take(struct extent *extent, uint64_t size, size_t alignment) {
    if (extent == DRAM)
        return ant__dram_take(size, alignment);
    uintptr_t start = align_up(extent->next, alignment);
    if (start <= extent->end && size <= extent->end - start) {
        extent->next = start + (size_t)size;
        return (void *)start;
    }
    ant__refuse("too little scratch: %zu bytes cannot hold the runtime's state for a cluster of %u "
                "harts; raise SCRATCH",
                ant__options.scratch, ant__chip.entries[0].harts);
}

static void *take_zeroed(struct extent *extent, size_t size, size_t alignment) {
    return __builtin_memset(take(extent, size, alignment), 0, size);
}

static struct heap *take_rest_as_heap(struct extent *extent) {
    void *start = take(extent, SMALLEST_HEAP, LINE);
    return ant__heap_create(start, extent->end - (uintptr_t)start);
}

/* The run takes the first harts of the board's first clusters. */
static void choose_harts(unsigned board_harts) {
    enum { EACH = HAL_BOARD_CLUSTER_HARTS };
    for (unsigned i = 0; EACH > 0 && i < ant__all_clusters(); i++) {
        const struct cluster_entry *entry = &ant__chip.entries[i];
        if (entry->harts > EACH || i * EACH + entry->harts > board_harts)
            ant__refuse("the board has %u harts in clusters of %u, and so no cluster %u of %u",
                        board_harts, EACH, i, entry->harts);
        for (unsigned hart = 0; hart < entry->harts; hart++)
            hal_machine.ids[entry->first_hart + hart] = hal_machine.ids[i * EACH + hart];
    }
}

static void divide_harts(void) {
    const struct options *options = &ant__options;
    if (options->io_harts >= hal_machine.hart_count)
        ant__refuse("%zu I/O harts leave none of %u to compute", options->io_harts,
                    hal_machine.hart_count);
    unsigned harts = hal_machine.hart_count - (unsigned)options->io_harts;
    size_t clusters = options->clusters;
    size_t each = HAL_BOARD_CLUSTER_HARTS ? HAL_BOARD_CLUSTER_HARTS : options->cluster_harts;
    if (!clusters && each)
        clusters = (harts - 1) / each + 1;
    if (!clusters || clusters > harts)
        ant__refuse("%u compute harts cannot make %zu clusters", harts, clusters);

    ant__chip.harts = harts;
    ant__chip.io_harts = (unsigned)options->io_harts;
    ant__chip.clusters = (unsigned)clusters;
    ant__chip.entries = take(DRAM, (clusters + 1) * sizeof *ant__chip.entries, LINE);
    unsigned first = 0;
    for (unsigned i = 0; i <= clusters; i++) {
        unsigned size =
            i < clusters ? harts / clusters + (i < harts % clusters) : ant__chip.io_harts;
        ant__chip.entries[i] = (struct cluster_entry){.first_hart = first, .harts = size};
        first += size;
    }
    hal_machine.main_hart = ant__chip.io_harts ? harts : 0;
    hal_machine.clusters = ant__chip.clusters;
    hal_machine.io_clusters = ant__chip.io_harts != 0;
}

static void *make_tls(struct extent *extent) {
    size_t alignment = hal_machine.tls_align > LINE ? hal_machine.tls_align : LINE;
    void *tls = take_zeroed(extent, hal_machine.tls_size, alignment);
    return __builtin_memcpy(tls, hal_machine.tls_image, hal_machine.tls_data);
}

/* Returns the offset from each variable to its copy. */
static uintptr_t copy_variables(struct extent *scratch, const char *start, const char *end) {
    size_t size = (uintptr_t)end - (uintptr_t)start;
    size_t padding = (uintptr_t)start % LINE; /* which keeps their alignment */
    char *copy = (char *)take(scratch, padding + size, LINE) + padding;
    return (uintptr_t)__builtin_memcpy(copy, start, size) - (uintptr_t)start;
}

static bool has_main_stack(unsigned index) {
    return index == hal_machine.main_hart && ant__main_stack_size;
}

static struct extent take_stacks(struct extent *scratch, const struct cluster_entry *entry) {
    size_t share = ant__chip.scratch_size / entry->harts;
    size_t room = ant__stack_room(ant__options.stack);
    bool fits = ant__stacks_fit(ant__options.stack, share);
    uint64_t bytes = 0;
    for (unsigned i = 0; i < entry->harts; i++)
        bytes += has_main_stack(entry->first_hart + i) ? 0 : room;
    ant__chip.stacks_in_dram |= bytes && !fits;
    uintptr_t start = (uintptr_t)take(fits ? scratch : DRAM, bytes, STACK_ALIGNMENT);
    return (struct extent){start, start + (size_t)bytes};
}

/* A large frame steps over a page. Without the device, scratch is RAM like any other, so the stack
 * can move to where there is room for more. Its place in scratch stays unused, which leaves the
 * heaps the same as with the device. */
static bool has_wide_guards(void) {
    size_t ram = hal_machine.ram_end - hal_machine.ram_start;
    return HAL_BOARD_WIDE_GUARD && hal_timing() == HAL_NATIVE && ram >= AMPLE_RAM &&
           ram / 4 / hal_machine.hart_count >= HAL_BOARD_WIDE_GUARD + ant__options.stack;
}

static void place_stack(struct hal_hart *hart, unsigned index, struct extent *stacks) {
    size_t size = align_up(ant__options.stack, LINE);
    bool apart = has_main_stack(index);
    if (apart)
        size = ant__main_stack(ant__main_stack_size, size, ant__dram_longest_run());
    bool is_wide = has_wide_guards();
    hart->guard_size = is_wide ? HAL_BOARD_WIDE_GUARD : GUARD;
    hart->stack_bottom = (uintptr_t)take(apart || is_wide ? DRAM : stacks, hart->guard_size + size,
                                         STACK_ALIGNMENT) +
                         hart->guard_size;
    hart->stack_top = hart->stack_bottom + size;
}

static void make_hart(struct extent *scratch, struct cluster *cluster, unsigned index,
                      struct extent *stacks, struct chip_tasks *chip_tasks) {
    size_t share = ant__chip.scratch_size / cluster->harts;
    size_t heap_size = share / HART_HEAP_PART / LINE * LINE;
    heap_size = heap_size < SMALLEST_HART_HEAP ? SMALLEST_HART_HEAP : heap_size;
    heap_size = heap_size > LARGEST_HART_HEAP ? LARGEST_HART_HEAP : heap_size;

    struct hart *hart = take_zeroed(scratch, sizeof *hart, LINE);
    place_stack(&hart->hal, index, stacks);
    hart->hal.id = hal_machine.ids[index];
    hart->hal.index = index;
    hart->hal.cluster = cluster->index;
    hart->hal.tls = (uintptr_t)make_tls(hal_machine.tls_size <= heap_size ? scratch : DRAM);
    hart->cluster = cluster;
    hart->leads = index == cluster->first_hart && index < ant__chip.harts;
    hart->hart_offset = copy_variables(scratch, __start_ant_per_hart, __stop_ant_per_hart);
    hart->cluster_offset = ant__chip.entries[cluster->index].offset;
    hart->run_queue.last = hart->primary.next = &hart->primary;
    hart->primary.hart = hart;
    ant__tasks_init_hart(hart, chip_tasks, take(scratch, heap_size, LINE), heap_size);
    *ant__per_hart(ant__hart_heap, hart) =
        ant__heap_create(take(scratch, heap_size, LINE), heap_size);
    hal_machine.harts[index] = &hart->hal;
}

static struct chip_tasks *make_chip_tasks(struct extent *scratch) {
    struct chip_tasks *tasks = take_zeroed(scratch, sizeof *tasks, LINE);
    if (ant__chip.clusters > 1) {
        tasks->pool = take_zeroed(scratch, sizeof *tasks->pool, LINE);
        ant__pool_init(tasks->pool, 0, ant__chip.harts);
    }
    return tasks;
}

static void make_cluster(unsigned index) {
    static struct chip_tasks *chip_tasks;
    uintptr_t start = HAL_BOARD_SCRATCH_SIZE
                          ? hal_board_scratch(index)
                          : hal_machine.scratch_start + index * hal_machine.scratch_stride;
    struct extent scratch = {start, start + ant__chip.scratch_size};
    struct cluster_entry *entry = &ant__chip.entries[index];
    struct extent stacks = take_stacks(&scratch, entry);
    struct cluster *cluster = take_zeroed(&scratch, sizeof *cluster, LINE);

    cluster->index = index;
    cluster->first_hart = entry->first_hart;
    cluster->harts = entry->harts;
    entry->offset = copy_variables(&scratch, __start_ant_per_cluster, __stop_ant_per_cluster);
    ant__tasks_init_cluster(cluster, take_zeroed(&scratch, sizeof(struct cluster_tasks), LINE));
    if (index == 0) {
        ant__chip.root_offset = entry->offset;
        chip_tasks = make_chip_tasks(&scratch);
    }
    for (unsigned i = 0; i < entry->harts; i++)
        make_hart(&scratch, cluster, entry->first_hart + i, &stacks, chip_tasks);
    struct heap *heap = *ant__in_cluster(ant__cluster_heap, index) = take_rest_as_heap(&scratch);
    for (unsigned i = 0; i < entry->harts; i++)
        hal_machine.harts[entry->first_hart + i]->cluster_heap = (uintptr_t)heap;
}

void ant__lay_out(void) {
    unsigned board_harts = hal_machine.hart_count; /* before the options lower it */
    ant__read_options(hal_machine.arguments);
    if (ant__options.stack < SMALLEST_STACK)
        ant__refuse("a stack needs at least %u bytes, not %zu", SMALLEST_STACK, ant__options.stack);
    if ((ant__options.stack | ant__options.scratch) > SIZE_MAX / 2) /* rounding up would wrap */
        ant__refuse("a stack or a scratch cannot take half of all addresses");
    ant__dram_init();
    divide_harts();
    choose_harts(board_harts);
    if (HAL_BOARD_SCRATCH_SIZE && ant__options.scratch > HAL_BOARD_SCRATCH_SIZE)
        ant__refuse("SCRATCH=%zu, but the board's scratchpads have %u bytes", ant__options.scratch,
                    (unsigned)HAL_BOARD_SCRATCH_SIZE);

    ant__chip.scratch_size = ant__options.scratch;
    hal_machine.scratch_stride = ant__scratch_stride(ant__chip.scratch_size);
    hal_machine.scratch_start =
        (uintptr_t)take(DRAM, (uint64_t)ant__all_clusters() * hal_machine.scratch_stride, PAGE);
    for (unsigned i = 0; i < ant__all_clusters(); i++)
        make_cluster(i);
    ant__dram_heap = ant__dram_make_heap();
    if (ANT__HAS_CACHES)
        ant__caches_init();
}
