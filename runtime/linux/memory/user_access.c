/* The kernel's accesses to the program's memory, each checked against the page table.
 *
 * They take no lock. If another thread unmaps a buffer meanwhile, the bytes land in a page that is
 * free or the program's, and never in the kernel's. */
#include <string.h>

#include "runtime/linux/memory/space.h"

enum { MAX_RUN = 1 << 16 }; /* what the proxy moves in one call */

void *linux_user_pointer(uint64_t address, unsigned access) {
    do {
        const hal_word_t *slot = linux_entry(address, false);
        hal_word_t entry = slot ? hal_load(slot) : 0; /* the access's address depends on it */
        if (linux_entry_allows(entry, access))
            return linux_page_of(entry) + address % LINUX_PAGE;
    } while (linux_page_fault(address, access) == LINUX_FAULT_SERVED);
    return NULL;
}

void *linux_user_run(uint64_t address, uint64_t *size, unsigned access) {
    char *start = linux_user_pointer(address, access);
    uint64_t length = LINUX_PAGE - address % LINUX_PAGE;
    *size = linux_min(*size, MAX_RUN);
    while (start && length < *size &&
           linux_user_pointer(address + length, access) == start + length)
        length += LINUX_PAGE;
    *size = linux_min(*size, length);
    return start;
}

static int copy(char *kernel, uint64_t user, size_t size, unsigned access) {
    for (uint64_t done = 0, part; done < size; done += part) {
        part = size - done;
        char *run = linux_user_run(user + done, &part, access);
        if (!run)
            return -LINUX_EFAULT;
        if (access == LINUX_PROT_WRITE)
            memcpy(run, kernel + done, part);
        else
            memcpy(kernel + done, run, part);
    }
    return 0;
}

int linux_copy_in(void *to, uint64_t from, size_t size) {
    return copy(to, from, size, LINUX_PROT_READ);
}

int linux_copy_out(uint64_t to, const void *from, size_t size) {
    return copy((char *)from, to, size, LINUX_PROT_WRITE);
}

int linux_copy_path(char path[LINUX_PATH_MAX], uint64_t from) {
    const char *byte = NULL;
    for (size_t i = 0; i < LINUX_PATH_MAX; i++) {
        byte = byte && (from + i) % LINUX_PAGE ? byte + 1
                                               : linux_user_pointer(from + i, LINUX_PROT_READ);
        if (!byte)
            return -LINUX_EFAULT;
        if (!(path[i] = *byte))
            return 0;
    }
    return -LINUX_ENAMETOOLONG;
}
