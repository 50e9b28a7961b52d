/* mmap() without an MMU. A mapping is a block of the heap, and a file's is a copy. So nothing is
 * protected, and nothing can be written back to a file. */
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/libc/libc.h"

/* A block is freed once all of its pages are unmapped. */
struct mapping {
    struct mapping *next;
    char *start;
    size_t pages, pages_left;
    bool is_zeroed_by_advice;
    bool is_unmapped[];
};

static ant_fair_lock_t lock;
static struct mapping *mappings;

static size_t pages_of(size_t size) {
    return size / ANT__PAGE + (size % ANT__PAGE != 0);
}

/* Which of a mapping's pages lie in that range. */
struct overlap {
    size_t first, end;
};

static size_t page_nearest(const struct mapping *mapping, uintptr_t page) {
    uintptr_t first = (uintptr_t)mapping->start / ANT__PAGE;
    return page < first ? 0 : page - first < mapping->pages ? page - first : mapping->pages;
}

static struct overlap overlap_of(const struct mapping *mapping, const void *start, size_t size) {
    uintptr_t first = (uintptr_t)start / ANT__PAGE;
    return (struct overlap){page_nearest(mapping, first),
                            page_nearest(mapping, first + pages_of(size))};
}

static void set_unmapped(struct mapping *mapping, struct overlap pages, bool is_unmapped) {
    for (size_t i = pages.first; i < pages.end; i++) {
        mapping->pages_left += mapping->is_unmapped[i] - is_unmapped;
        mapping->is_unmapped[i] = is_unmapped;
    }
}

static char *add_mapping(size_t pages, bool is_zeroed_by_advice) {
    char *start = pages < SIZE_MAX / ANT__PAGE
                      ? ant_alloc_aligned(ANT_DRAM, pages * ANT__PAGE, ANT__PAGE)
                      : NULL;
    struct mapping *mapping = start ? ant_alloc(ANT_DRAM, sizeof *mapping + pages) : NULL;
    if (!mapping) {
        ant_free(start);
        return NULL;
    }
    memset(mapping->is_unmapped, false, pages);
    ant_fair_lock(&lock);
    mapping->next = mappings;
    mapping->start = start;
    mapping->pages = mapping->pages_left = pages;
    mapping->is_zeroed_by_advice = is_zeroed_by_advice;
    mappings = mapping;
    ant_fair_unlock(&lock);
    return start;
}

/* MAP_FIXED can only take the place of a part of an earlier mapping. */
static char *map_again(char *start, size_t size) {
    ant_fair_lock(&lock);
    struct mapping *mapping = mappings;
    for (; mapping; mapping = mapping->next) {
        struct overlap pages = overlap_of(mapping, start, size);
        if (pages.end - pages.first == pages_of(size)) {
            set_unmapped(mapping, pages, false);
            break;
        }
    }
    ant_fair_unlock(&lock);
    return mapping ? start : NULL;
}

static void *failed(int error) {
    errno = error;
    return MAP_FAILED;
}

REPLACEABLE void *mmap(void *address, size_t size, int protection, int flags, int descriptor,
                       off_t offset) {
    bool is_file = !(flags & MAP_ANONYMOUS);
    if (!size || offset < 0 || offset % ANT__PAGE || !(flags & (MAP_SHARED | MAP_PRIVATE)) ||
        (flags & MAP_FIXED && (uintptr_t)address % ANT__PAGE))
        return failed(EINVAL);
    if (is_file && flags & MAP_SHARED && protection & PROT_WRITE)
        return failed(ENOTSUP);
    char *start = flags & MAP_FIXED
                      ? map_again(address, size)
                      : add_mapping(pages_of(size), !is_file && !(flags & MAP_SHARED));
    if (!start)
        return failed(ENOMEM);
    size_t whole = pages_of(size) * ANT__PAGE;
    ssize_t got = is_file ? pread(descriptor, start, whole, offset) : 0;
    if (got < 0) {
        int error = errno == EISDIR || errno == ESPIPE ? ENODEV : errno;
        munmap(start, size);
        return failed(error);
    }
    memset(start + got, 0, whole - (size_t)got);
    return start;
}

REPLACEABLE int munmap(void *start, size_t size) {
    if (!size || (uintptr_t)start % ANT__PAGE)
        return ant__fail(EINVAL);
    ant_fair_lock(&lock);
    for (struct mapping **link = &mappings, *mapping; (mapping = *link);) {
        set_unmapped(mapping, overlap_of(mapping, start, size), true);
        if (mapping->pages_left) {
            link = &mapping->next;
        } else {
            *link = mapping->next;
            ant_free(mapping->start);
            ant_free(mapping);
        }
    }
    ant_fair_unlock(&lock);
    return 0;
}

/* Allocators count on Linux's MADV_DONTNEED to give them zeros. All else is only advice. */
REPLACEABLE int madvise(void *start, size_t size, int advice) {
    if ((uintptr_t)start % ANT__PAGE)
        return ant__fail(EINVAL);
    ant_fair_lock(&lock);
    for (const struct mapping *each = mappings; each && advice == MADV_DONTNEED;
         each = each->next) {
        struct overlap pages = overlap_of(each, start, size);
        if (each->is_zeroed_by_advice)
            memset(each->start + pages.first * ANT__PAGE, 0, (pages.end - pages.first) * ANT__PAGE);
    }
    ant_fair_unlock(&lock);
    return 0;
}

static int do_nothing(void *start, size_t size, int how) {
    (void)size, (void)how;
    return (uintptr_t)start % ANT__PAGE ? ant__fail(EINVAL) : 0;
}

REPLACEABLE int mprotect(void *start, size_t size, int how) __attribute__((alias("do_nothing")));
REPLACEABLE int msync(void *start, size_t size, int how) __attribute__((alias("do_nothing")));
