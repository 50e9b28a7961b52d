/* Gives a page its memory when it is first touched. */
#include <string.h>

#include "hal/riscv/user.h"
#include "runtime/linux/files/files.h"
#include "runtime/linux/memory/space.h"

/* A fault also fills the pages after its own, up to the next multiple of this. */
enum { FAULT_AROUND = 16 * LINUX_PAGE };

/* A shared file's page is read-only until it is written, so that the rest are not written back. */
hal_word_t linux_entry_flags(const struct mapping *mapping, bool is_dirty) {
    unsigned allowed = mapping->protection;
    is_dirty |= !mapping->file || !mapping->file->is_shared;
    if (!is_dirty)
        allowed &= ~LINUX_PROT_WRITE;
    return PTE_PRESENT | PTE_USER | PTE_ACCESSED | (is_dirty ? PTE_DIRTY : 0) |
           (allowed ? PTE_VALID | allowed << 1 : 0);
}

static size_t pages_missing(const struct mapping *mapping, uint64_t page, const hal_word_t *entry) {
    size_t most = (linux_min(mapping->end, (page | (FAULT_AROUND - 1)) + 1) - page) / LINUX_PAGE;
    size_t count = 1;
    while (count < most && !(entry[count] & PTE_PRESENT))
        count++;
    return count;
}

static void install(const struct mapping *mapping, uint64_t page, hal_word_t *entry,
                    struct pages pages) {
    if (mapping->file) /* what lies past its end stays zero */
        LINUX_HOST(SYS_PREAD, {mapping->file->handle, (int64_t)(page - mapping->file_origin)},
                   .output = pages.start, .size = pages.count * LINUX_PAGE);
    hal_word_t flags = linux_entry_flags(mapping, false);
    for (size_t i = 0; i < pages.count; i++) /* release: the page's bytes */
        hal_store_release(&entry[i], linux_entry_for(pages.start + i * LINUX_PAGE) | flags);
}

/* It uses *spare if that has a page. It may instead leave a page there, which the caller must clear
 * before it tries again. */
static enum linux_fault serve(uint64_t page, unsigned access, struct pages *spare) {
    static __thread uint64_t last_needless;
    const struct mapping *mapping = linux_mapping_from(page);
    if (!mapping || mapping->start > page)
        return LINUX_FAULT_UNMAPPED;
    if (!(mapping->protection & access))
        return LINUX_FAULT_FORBIDDEN;

    hal_word_t *entry = linux_entry(page, true);
    if (*entry & PTE_PRESENT) {
        /* Mostly another hart has just filled it. If not, ours has cached the entry as it was. */
        if (page == last_needless)
            hal_user_flush();
        last_needless = page;
    } else {
        if (!spare->count)
            *spare = linux_pages_take(pages_missing(mapping, page, entry));
        if (!spare->are_zero)
            return LINUX_FAULT_SERVED;
        install(mapping, page, entry, *spare);
        spare->count = 0;
    }
    if (!linux_entry_allows(*entry, access))
        hal_store(entry, (*entry & ~(hal_word_t)PTE_FLAGS) | linux_entry_flags(mapping, true));
    return LINUX_FAULT_SERVED;
}

enum linux_fault linux_page_fault(uint64_t address, unsigned access) {
    if (address >= LINUX_USER_END)
        return LINUX_FAULT_UNMAPPED;
    struct pages spare = {.are_zero = true};
    ant__spin_lock(&linux_space_lock);
    enum linux_fault outcome = serve(linux_page_down(address), access, &spare);
    if (!spare.are_zero) { /* other harts' faults need not wait for this */
        ant__spin_unlock(&linux_space_lock);
        memset(spare.start, 0, LINUX_PAGE);
        spare.are_zero = true;
        ant__spin_lock(&linux_space_lock);
        outcome = serve(linux_page_down(address), access, &spare);
    }
    if (spare.count)
        linux_page_give(spare.start);
    ant__spin_unlock(&linux_space_lock);
    return outcome;
}
