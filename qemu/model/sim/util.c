#include "sim/util.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HOST_LINE = 64, HUGE_PAGE = 2 << 20, ARENA = 16 * HUGE_PAGE };

void *alloc_forever(size_t size) {
    void *memory = malloc(size);
    if (!memory)
        die("the host is out of memory");
    return memory;
}

void *alloc_sparse(size_t count, size_t size) {
    char *memory = mmap(NULL, count * size + HUGE_PAGE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        die("the host has no room for %zu bytes", count * size);
    return memory + -(uintptr_t)memory % HUGE_PAGE;
}

void use_huge_pages(void *memory, size_t size, bool huge) {
    size_t before = (uintptr_t)memory % (size_t)getpagesize();
    madvise((char *)memory - before, before + size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

/* Blocks are packed into huge pages, which spares the host's TLB. A spare line after each keeps
 * those of one size from falling into the same sets of the host's caches. */
void *alloc_zeroed(size_t count, size_t size) {
    static char *next;
    static size_t left;
    size_t bytes = (divide_up(count * size, HOST_LINE) | 1) * HOST_LINE;
    if (bytes > left) {
        left = max_u64(bytes, ARENA);
        next = alloc_sparse(left, 1);
        use_huge_pages(next, left, true);
    }
    left -= bytes;
    return (next += bytes) - bytes;
}

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("antler: chip model: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(STATUS_SOFTWARE);
}
