/* omp_alloc() and its allocators. A handle beyond the predefined ones is an allocator's address. */
#include <string.h>

#include "runtime/openmp/openmp.h"

struct allocator {
    ant_level_t level;
    size_t alignment, pool_size; /* the second is SIZE_MAX if there is no limit */
    omp_uintptr_t fallback;
    omp_allocator_handle_t other;
    hal_word_t used;
};

/* Just before each block. */
struct header {
    void *start;
    size_t size;
    omp_allocator_handle_t handle;
};

static struct allocator in_dram = {ANT_DRAM, 1, SIZE_MAX, omp_atv_null_fb, 0, 0};
static struct allocator in_scratch = {ANT_CLUSTER, 1, SIZE_MAX, omp_atv_default_mem_fb, 0, 0};

static struct allocator *allocator_of(omp_allocator_handle_t handle) {
    if (handle > omp_thread_mem_alloc)
        return (struct allocator *)handle;
    return handle >= omp_low_lat_mem_alloc ? &in_scratch : &in_dram;
}

static bool is_power_of_two(size_t value) {
    return value && !(value & (value - 1));
}

/* Nothing is paged, and all harts reach all memory: so the other traits need only be valid. */
static bool apply(struct allocator *allocator, omp_alloctrait_t trait) {
    omp_uintptr_t value = trait.value;
    if (value == omp_atv_default)
        return trait.key >= omp_atk_sync_hint && trait.key <= omp_atk_partition;
    switch (trait.key) {
    case omp_atk_alignment:
        return is_power_of_two(allocator->alignment = value);
    case omp_atk_pool_size:
        return (allocator->pool_size = value);
    case omp_atk_fallback:
        allocator->fallback = value;
        return value >= omp_atv_default_mem_fb && value <= omp_atv_allocator_fb;
    case omp_atk_fb_data:
        allocator->other = value;
        return true;
    case omp_atk_sync_hint:
        return value >= omp_atv_contended && value <= omp_atv_private;
    case omp_atk_access:
        return value >= omp_atv_all && value <= omp_atv_cgroup;
    case omp_atk_pinned:
        return value <= omp_atv_true;
    case omp_atk_partition:
        return value >= omp_atv_environment && value <= omp_atv_interleaved;
    default:
        return false;
    }
}

omp_allocator_handle_t omp_init_allocator(omp_memspace_handle_t space, int count,
                                          const omp_alloctrait_t traits[]) {
    struct allocator allocator = in_scratch;
    allocator.level = space == omp_low_lat_mem_space ? ANT_CLUSTER : ANT_DRAM;
    bool valid = space <= omp_low_lat_mem_space;
    for (int i = 0; i < count; i++)
        valid &= apply(&allocator, traits[i]);
    valid &= allocator.fallback != omp_atv_allocator_fb || allocator.other;
    struct allocator *made = valid ? ant_alloc(ANT_DRAM, sizeof *made) : NULL;
    if (made)
        *made = allocator;
    return (uintptr_t)made;
}

void omp_destroy_allocator(omp_allocator_handle_t handle) {
    if (handle > omp_thread_mem_alloc)
        ant_free((void *)handle);
}

void omp_set_default_allocator(omp_allocator_handle_t handle) {
    ant__omp_change_icvs()->allocator = handle ? handle : omp_default_mem_alloc;
}

omp_allocator_handle_t omp_get_default_allocator(void) {
    return this_thread()->task->icvs->allocator;
}

/* Counts `size` more bytes against the pool, if they fit once `credit` bytes are freed. */
static bool charge(struct allocator *allocator, size_t size, size_t credit) {
    if (allocator->pool_size == SIZE_MAX)
        return true;
    for (hal_word_t used = hal_load(&allocator->used);;) {
        if (size > allocator->pool_size || used - credit > allocator->pool_size - size)
            return false;
        hal_word_t seen = hal_compare_swap(&allocator->used, used, used + size);
        if (seen == used)
            return true;
        used = seen;
    }
}

static void refund(struct allocator *allocator, size_t size) {
    if (allocator->pool_size != SIZE_MAX)
        hal_fetch_add(&allocator->used, -size);
}

static void *try_allocator(omp_allocator_handle_t handle, size_t alignment, size_t size,
                           const struct header *old) {
    struct allocator *allocator = allocator_of(handle);
    size_t offset = round_up(sizeof(struct header), alignment);
    if (size > SIZE_MAX - offset ||
        !charge(allocator, size, old && old->handle == handle ? old->size : 0))
        return NULL;
    char *start = ant_alloc_aligned(allocator->level, offset + size, alignment);
    if (!start) {
        refund(allocator, size);
        return NULL;
    }
    ((struct header *)(start + offset))[-1] = (struct header){start, size, handle};
    return start + offset;
}

/* `old` is the block that this one will replace, or NULL. */
static void *allocate(omp_allocator_handle_t handle, size_t alignment, size_t size,
                      const struct header *old) {
    if (!size || !is_power_of_two(alignment))
        return NULL;
    alignment = alignment > ANT_HEAP_ALIGNMENT ? alignment : ANT_HEAP_ALIGNMENT;
    for (handle = handle ? handle : omp_get_default_allocator();;) {
        const struct allocator *allocator = allocator_of(handle);
        alignment = alignment > allocator->alignment ? alignment : allocator->alignment;
        void *block = try_allocator(handle, alignment, size, old);
        if (block || allocator->fallback == omp_atv_null_fb)
            return block;
        if (allocator->fallback == omp_atv_abort_fb)
            ant_panic("an OpenMP allocator has no room for %zu bytes", size);
        bool has_other = allocator->fallback == omp_atv_allocator_fb;
        handle = has_other ? allocator->other : omp_default_mem_alloc;
    }
}

void *omp_aligned_alloc(size_t alignment, size_t size, omp_allocator_handle_t handle) {
    return allocate(handle, alignment, size, NULL);
}

void *omp_alloc(size_t size, omp_allocator_handle_t handle) {
    return allocate(handle, 1, size, NULL);
}

void *omp_aligned_calloc(size_t alignment, size_t count, size_t size,
                         omp_allocator_handle_t handle) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        total = SIZE_MAX; /* which fails in the way that the allocator asks for */
    void *block = allocate(handle, alignment, total, NULL);
    return block ? memset(block, 0, total) : NULL;
}

void *omp_calloc(size_t count, size_t size, omp_allocator_handle_t handle) {
    return omp_aligned_calloc(1, count, size, handle);
}

void omp_free(void *block, omp_allocator_handle_t handle) {
    (void)handle;
    if (!block)
        return;
    const struct header *header = (struct header *)block - 1;
    refund(allocator_of(header->handle), header->size);
    ant_free(header->start);
}

void *omp_realloc(void *block, size_t size, omp_allocator_handle_t handle,
                  omp_allocator_handle_t old_handle) {
    if (!block)
        return omp_alloc(size, handle);
    const struct header *old = (struct header *)block - 1;
    void *moved = allocate(handle ? handle : old->handle, 1, size, old);
    if (moved)
        memcpy(moved, block, smaller(size, old->size));
    if (moved || !size)
        omp_free(block, old_handle);
    return moved;
}

/* For the allocate clause, which has no way to fail. */
void *GOMP_alloc(size_t alignment, size_t size, omp_allocator_handle_t handle) {
    void *block = allocate(handle, alignment, size, NULL);
    if (!block && size)
        ant_panic("an allocate clause finds no room for %zu bytes", size);
    return block;
}
ALIAS(GOMP_free, omp_free);
