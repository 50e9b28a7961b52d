/* Divides the harts into clusters, and RAM into scratch and DRAM. One hart does it, at boot.
 *
 * After the image come the table of clusters, each cluster's scratch, whatever did not fit there,
 * and the DRAM heap up to the end of RAM. A scratch holds its harts' stacks, each above its
 * guard; the cluster's state and variables; for each hart its state, variables, TLS, deque and
 * heap; and in all that remains, the cluster's heap. So no stack overflows into any state. */
#include "runtime/core/chip.h"
#include "runtime/core/options.h"
#include "runtime/memory/tlsf.h"
#include "runtime/memory/variables.h"
#include "runtime/tasks/tasks.h"

enum {
    LINE = 64,
    PAGE = 4096,
    SMALLEST_STACK = 2048,
    /* A whole page, for QEMU stops all harts for an atomic on a page that is partly guarded, and
     * the chip model's waiting harts cannot stop. */
    GUARD = HAL_BOARD_GUARDS_STACKS ? PAGE : 0,
    STACK_ALIGNMENT = HAL_BOARD_GUARDS_STACKS ? PAGE : LINE,
    MAIN_STACK_PART = 4, /* of RAM, at most */
    SMALLEST_HEAP = 1024,
    /* A hart's deque and its heap each get this part of its share of scratch, within limits. */
    CORNER_PART = 16,
    SMALLEST_CORNER = 512,
    LARGEST_CORNER = 8192,
};

/* Memory that is handed out from the bottom, for good. */
struct arena {
    uintptr_t next, end;
};

static uintptr_t align_up(uintptr_t value, size_t alignment) {
    return (value + alignment - 1) & ~(uintptr_t)(alignment - 1);
}

static struct arena dram;

static void *take(struct arena *arena, uint64_t size, size_t alignment) {
    uintptr_t start = align_up(arena->next, alignment);
    if (start <= arena->end && size <= arena->end - start) {
        arena->next = start + (size_t)size;
        return (void *)start;
    }
    if (arena == &dram)
        ant__refuse("%zu KiB of RAM is too little for the image, the scratch and the stacks",
                    (size_t)(hal_machine.ram_end - hal_machine.ram_start) >> 10);
    ant__refuse("too little scratch: %zu bytes cannot hold the runtime's state for a cluster of %u "
                "harts; raise SCRATCH",
                ant__options.scratch, ant__chip.entries[0].harts);
}

static void *take_zeroed(struct arena *arena, size_t size, size_t alignment) {
    return __builtin_memset(take(arena, size, alignment), 0, size);
}

static struct heap *take_rest_as_heap(struct arena *arena) {
    void *start = take(arena, SMALLEST_HEAP, LINE);
    return ant__heap_create(start, arena->end - (uintptr_t)start);
}

static void divide_harts(void) {
    const struct options *options = &ant__options;
    if (options->io_harts >= hal_machine.hart_count)
        ant__refuse("%zu I/O harts leave none of %u to compute", options->io_harts,
                    hal_machine.hart_count);
    unsigned harts = hal_machine.hart_count - (unsigned)options->io_harts;
    size_t clusters = options->clusters;
    if (!clusters && options->cluster_harts)
        clusters = (harts - 1) / options->cluster_harts + 1;
    if (!clusters || clusters > harts)
        ant__refuse("%u compute harts cannot make %zu clusters", harts, clusters);

    ant__chip.harts = harts;
    ant__chip.io_harts = (unsigned)options->io_harts;
    ant__chip.clusters = (unsigned)clusters;
    ant__chip.entries = take(&dram, (clusters + 1) * sizeof *ant__chip.entries, LINE);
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

static void *make_tls(struct arena *arena) {
    size_t alignment = hal_machine.tls_align > LINE ? hal_machine.tls_align : LINE;
    void *tls = take_zeroed(arena, hal_machine.tls_size, alignment);
    return __builtin_memcpy(tls, hal_machine.tls_image, hal_machine.tls_data);
}

static char *copy_variables(struct arena *scratch, const char *start, const char *end) {
    size_t size = (uintptr_t)end - (uintptr_t)start;
    size_t offset = (uintptr_t)start % LINE; /* which keeps their alignment */
    char *copy = (char *)take(scratch, size ? offset + size : 0, LINE) + offset;
    return size ? __builtin_memcpy(copy, start, size) : copy;
}

static bool has_main_stack(unsigned index) {
    return index == hal_machine.main_hart && ant__main_stack_size;
}

static size_t main_stack_size(void) {
    size_t most = align_up((hal_machine.ram_end - hal_machine.ram_start) / MAIN_STACK_PART, LINE);
    return ant__main_stack_size < most ? ant__main_stack_size : most;
}

static struct arena take_stacks(struct arena *scratch, const struct cluster_entry *entry) {
    size_t share = ant__chip.scratch_size / entry->harts;
    size_t room = GUARD + align_up(ant__options.stack, STACK_ALIGNMENT);
    bool fits = ant__options.stack <= share / 2 && room <= share / 8 * 5;
    uint64_t bytes = 0;
    for (unsigned i = 0; i < entry->harts; i++)
        bytes += has_main_stack(entry->first_hart + i) ? 0 : room;
    ant__chip.stacks_in_dram |= bytes && !fits;
    uintptr_t start = (uintptr_t)take(fits ? scratch : &dram, bytes, STACK_ALIGNMENT);
    return (struct arena){start, start + (size_t)bytes};
}

static void place_stack(struct hal_hart *hart, unsigned index, struct arena *stacks) {
    size_t size = align_up(ant__options.stack, LINE);
    bool apart = has_main_stack(index);
    size = apart && size < main_stack_size() ? main_stack_size() : size;
    hart->guard_size = GUARD;
    hart->stack_bottom =
        (uintptr_t)take(apart ? &dram : stacks, GUARD + size, STACK_ALIGNMENT) + GUARD;
    hart->stack_top = hart->stack_bottom + size;
}

static void make_hart(struct arena *scratch, struct cluster *cluster, unsigned index,
                      struct arena *stacks) {
    size_t share = ant__chip.scratch_size / cluster->harts;
    size_t corner = share / CORNER_PART / LINE * LINE;
    corner = corner < SMALLEST_CORNER ? SMALLEST_CORNER : corner;
    corner = corner > LARGEST_CORNER ? LARGEST_CORNER : corner;

    struct hart *hart = take_zeroed(scratch, sizeof *hart, LINE);
    place_stack(&hart->hal, index, stacks);
    hart->hal.id = hal_machine.ids[index];
    hart->hal.index = index;
    hart->hal.cluster = cluster->index;
    hart->hal.tls = (uintptr_t)make_tls(hal_machine.tls_size <= corner ? scratch : &dram);
    hart->cluster = cluster;
    hart->leads = index == cluster->first_hart && index < ant__chip.harts;
    ant__deque_init(&hart->deque, take(scratch, corner, LINE), corner);
    hart->heap = ant__heap_create(take(scratch, corner, LINE), corner);
    hart->counts_waits = ant__options.lock_waits;
    hart->variables = copy_variables(scratch, __start_ant_per_hart, __stop_ant_per_hart);
    hart->scheduler.last = hart->own.next = &hart->own;
    hart->own.hart = hart;
    ant__set_stack(&hart->own, (void *)hart->hal.stack_bottom,
                   hart->hal.stack_top - hart->hal.stack_bottom);
    hal_machine.harts[index] = &hart->hal;
}

static void make_root(struct arena *scratch, struct cluster *cluster) {
    ant__chip.root = take_zeroed(scratch, sizeof *ant__chip.root, LINE);
    ant__chip.pool = &cluster->pool;
    if (ant__chip.clusters > 1) {
        ant__chip.pool = take_zeroed(scratch, sizeof *ant__chip.pool, LINE);
        ant__pool_init(ant__chip.pool, 0, ant__chip.harts);
    }
}

static void make_cluster(unsigned index) {
    uintptr_t start = hal_machine.scratch_start + index * hal_machine.scratch_stride;
    struct arena scratch = {start, start + ant__chip.scratch_size};
    struct cluster_entry *entry = &ant__chip.entries[index];
    struct arena stacks = take_stacks(&scratch, entry);
    struct cluster *cluster = entry->cluster = take_zeroed(&scratch, sizeof *cluster, LINE);

    cluster->index = index;
    cluster->first_hart = entry->first_hart;
    cluster->harts = entry->harts;
    cluster->variables = copy_variables(&scratch, __start_ant_per_cluster, __stop_ant_per_cluster);
    ant__pool_init(&cluster->pool, entry->first_hart, entry->harts);
    if (index == 0)
        make_root(&scratch, cluster);
    for (unsigned i = 0; i < entry->harts; i++)
        make_hart(&scratch, cluster, entry->first_hart + i, &stacks);
    cluster->heap = take_rest_as_heap(&scratch);
    cluster->fixed_bytes = ant__chip.scratch_size - cluster->heap->size;
    for (unsigned i = 0; i < entry->harts; i++)
        hal_machine.harts[entry->first_hart + i]->cluster_heap = (uintptr_t)cluster->heap;
}

void ant__lay_out(void) {
    ant__read_options(hal_machine.arguments);
    if (ant__options.stack < SMALLEST_STACK)
        ant__refuse("a stack needs at least %u bytes, not %zu", SMALLEST_STACK, ant__options.stack);
    dram = (struct arena){hal_machine.free_start, hal_machine.ram_end};
    divide_harts();

    /* An odd number of pages apart, or the scratch areas would collide in an emulator's TLB. */
    ant__chip.scratch_size = ant__options.scratch;
    hal_machine.scratch_stride = align_up(ant__chip.scratch_size, PAGE) | PAGE;
    hal_machine.scratch_start =
        (uintptr_t)take(&dram, (uint64_t)ant__all_clusters() * hal_machine.scratch_stride, PAGE);
    for (unsigned i = 0; i < ant__all_clusters(); i++)
        make_cluster(i);
    ant__chip.dram = take_rest_as_heap(&dram);
}
