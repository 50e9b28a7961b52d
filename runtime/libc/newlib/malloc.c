/* malloc() and its family, on the harts' caches and the DRAM heap. */
#include <errno.h>
#include <malloc.h>
#include <string.h>

#include "runtime/libc/libc.h"
#include "runtime/memory/cache.h"

static OUT_OF_LINE void *allocate(size_t size, size_t alignment) {
    void *block = ANT__HAS_CACHES ? ant__cache_alloc(size, alignment) : NULL;
    return block ? block : ant_alloc_aligned(ANT_DRAM, size, alignment);
}

static OUT_OF_LINE void *allocate_or_set_errno(size_t size) {
    void *block = allocate(size, 1);
    if (!block)
        errno = ENOMEM;
    return block;
}

/* newlib's own two would look up the thread's state first. */
REPLACEABLE void *malloc(size_t size) {
    void *block = ant__cache_try_alloc(size);
    return block ? block : allocate_or_set_errno(size);
}

REPLACEABLE void free(void *block) {
    if (!ant__cache_try_free(block))
        ant_free(block);
}

static void *or_no_memory(struct _reent *reent, void *block) {
    if (!block)
        __errno_r(reent) = ENOMEM;
    return block;
}

void *_malloc_r(struct _reent *reent, size_t size) {
    void *block = ant__cache_try_alloc(size);
    return block ? block : or_no_memory(reent, allocate(size, 1));
}

void *_memalign_r(struct _reent *reent, size_t alignment, size_t size) {
    if (!alignment || alignment & (alignment - 1)) {
        __errno_r(reent) = EINVAL;
        return NULL;
    }
    return or_no_memory(reent, allocate(size, alignment));
}

int posix_memalign(void **result, size_t alignment, size_t size);
int posix_memalign(void **result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return EINVAL;
    void *block = allocate(size, alignment);
    if (!block)
        return ENOMEM;
    *result = block;
    return 0;
}

void *_calloc_r(struct _reent *reent, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        return or_no_memory(reent, NULL);
    void *block = _malloc_r(reent, total);
    return block ? memset(block, 0, total) : NULL;
}

void _free_r(struct _reent *reent, void *block) {
    (void)reent;
    if (!ant__cache_try_free(block))
        ant_free(block);
}

size_t _malloc_usable_size_r(struct _reent *reent, void *block) {
    (void)reent;
    return block ? ant__block_size(block) : 0;
}

void *_realloc_r(struct _reent *reent, void *block, size_t size) {
    size_t old = _malloc_usable_size_r(reent, block);
    if (block && size <= old && size >= old / 2)
        return block;
    void *moved = _malloc_r(reent, size);
    if (!moved)
        return size <= old ? block : NULL;
    if (block)
        memcpy(moved, block, size < old ? size : old);
    _free_r(reent, block);
    return moved;
}
