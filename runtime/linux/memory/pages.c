/* Physical pages. The program's are handed out from the bottom of one block, and page tables from
 * its top. RAM starts as zeros, so only a page that has been given back needs clearing. */
#include <string.h>

#include "runtime/linux/fault_report.h"
#include "runtime/linux/memory/space.h"

enum { RESERVED_PART = 16 }; /* of the heap, for the kernel's stacks and the mappings */

static struct {
    char *start, *unused, *unused_end;
    uint32_t *given_back; /* a stack of page numbers, apart from what a program can overwrite */
    size_t given_back_count;
    struct linux_memory_use use;
} pool;

void linux_pages_start(void) {
    size_t size = ant_heap_info(ANT_DRAM).available;
    size_t pages = (size - size / RESERVED_PART) / LINUX_PAGE;
    pool.given_back = ant_alloc(ANT_DRAM, pages * sizeof *pool.given_back);
    pool.start = ant_alloc_aligned(ANT_DRAM, (pages + 1) * LINUX_PAGE, LINUX_PAGE);
    if (!pool.given_back || !pool.start || !hal_machine.ram_is_zero)
        ant__refuse("RAM has no room for a Linux program");
    pool.start = pool.unused = pool.start + LINUX_PAGE; /* the heap has written in the first */
    pool.unused_end = pool.start + pages * LINUX_PAGE;
    pool.use.total = pages * LINUX_PAGE;
    for (char *byte = (char *)hal_machine.tree.start; byte < (char *)hal_machine.tree.end; byte++)
        if (byte >= pool.start && byte < pool.unused_end)
            *byte = 0;
}

static size_t unused_pages(void) {
    if (pool.unused == pool.unused_end)
        LINUX_FAIL("the program is out of memory: it uses %llu MiB; raise RAM",
                   (unsigned long long)pool.use.used >> 20);
    return (size_t)(pool.unused_end - pool.unused) / LINUX_PAGE;
}

struct pages linux_pages_take(size_t wanted) {
    struct pages pages = {pool.unused, 1, !pool.given_back_count};
    if (pages.are_zero) {
        pages.count = linux_min(wanted, unused_pages());
        pool.unused += pages.count * LINUX_PAGE;
    } else {
        pages.start = pool.start + (size_t)pool.given_back[--pool.given_back_count] * LINUX_PAGE;
    }
    pool.use.used += pages.count * LINUX_PAGE;
    if (pool.use.used > pool.use.peak)
        pool.use.peak = pool.use.used;
    return pages;
}

void linux_page_give(const void *page) {
    pool.given_back[pool.given_back_count++] = ((const char *)page - pool.start) / LINUX_PAGE;
    pool.use.used -= LINUX_PAGE;
}

void *linux_page_for_table(void) {
    if (pool.unused < pool.unused_end)
        return pool.unused_end -= LINUX_PAGE;
    void *page = ant_alloc_aligned(ANT_DRAM, LINUX_PAGE, LINUX_PAGE);
    if (!page)
        LINUX_FAIL("there is no memory left for the program's page tables; raise RAM");
    return memset(page, 0, LINUX_PAGE);
}

struct linux_memory_use linux_memory_use(void) {
    ant__spin_lock(&linux_space_lock);
    struct linux_memory_use use = pool.use;
    ant__spin_unlock(&linux_space_lock);
    return use;
}
