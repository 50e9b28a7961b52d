/* The system calls that change the address space. */
#include "runtime/linux/files/files.h"
#include "runtime/linux/memory/space.h"

enum { MAP_SHARED = 1, MAP_NORESERVE = 0x4000, MAP_FIXED_NOREPLACE = 0x100000 };
enum { MREMAP_MAYMOVE = 1, MREMAP_FIXED = 2 };
enum { MADV_DONTNEED = 4, MADV_FREE = 8, MADV_LAST_HINT = 25 };
enum { ALL_ACCESSES = LINUX_PROT_READ | LINUX_PROT_WRITE | LINUX_PROT_EXEC };

static uint64_t heap_start, heap_end, mmap_top, ram;
static bool needs_shoot_down;

extern char boot_image_start[], boot_code_end[];

void linux_mmap_start(uint64_t program_end, uint64_t top) {
    heap_start = heap_end = linux_page_up(program_end);
    mmap_top = top;
    ram = linux_memory_use().total;
}

static void lock(void) {
    ant__spin_lock(&linux_space_lock);
}

/* Pages that were given back stay unused until this is done, as the lock guards those too. */
static int64_t unlock(int64_t result) {
    if (needs_shoot_down)
        linux_shoot_down();
    needs_shoot_down = false;
    ant__spin_unlock(&linux_space_lock);
    return result;
}

/* The end of the pages that hold those bytes; or 0, unless they start a page and lie in user space.
 */
static uint64_t end_of(uint64_t address, uint64_t size) {
    bool fits = address < LINUX_USER_END && size <= LINUX_USER_END - address;
    return fits && address % LINUX_PAGE == 0 ? linux_page_up(address + size) : 0;
}

/* RISC-V has no pages that can only be written. */
static unsigned with_implied_read(unsigned protection) {
    return protection & LINUX_PROT_WRITE ? protection | LINUX_PROT_READ : protection;
}

/* The model and the backtraces tell the program's code from the kernel's by its address. */
static bool shadows_kernel(uint64_t start, uint64_t end, unsigned protection) {
    return protection & LINUX_PROT_EXEC && start < (uintptr_t)boot_code_end &&
           end > (uintptr_t)boot_image_start;
}

static int64_t write_back(const struct mapping *mapping, uint64_t start, uint64_t end) {
    if (!mapping->file || !mapping->file->is_shared)
        return 0;
    struct linux_stat status;
    int64_t result =
        LINUX_HOST(SYS_FSTAT, {mapping->file->handle}, .output = &status, .size = sizeof status);
    for (hal_word_t *entry; result >= 0 && (entry = linux_next_present(&start, end));
         start += LINUX_PAGE) {
        int64_t offset = (int64_t)(start - mapping->file_origin);
        if (*entry & PTE_DIRTY && offset < status.size)
            result = LINUX_HOST(SYS_PWRITE, {mapping->file->handle, offset},
                                .input = linux_page_of(*entry),
                                .size = linux_min(LINUX_PAGE, (uint64_t)(status.size - offset)));
    }
    return result < 0 ? result : 0;
}

static int64_t sync(uint64_t start, uint64_t end) {
    int64_t result = 0;
    each_mapping (mapping, start, end) {
        int64_t error = write_back(mapping, start > mapping->start ? start : mapping->start,
                                   linux_min(end, mapping->end));
        result = error ? error : result;
    }
    return result;
}

/* For where no call can return the error. */
static void sync_or_fail(uint64_t start, uint64_t end) {
    int64_t error = sync(start, end);
    if (error)
        ant_panic("a shared mapping could not be written to its file: errno %d", (int)-error);
}

/* The entry keeps its page's number: see HAL_DEVICE_PAGE_TABLE. */
static void invalidate(hal_word_t *entry) {
    hal_store(entry, *entry & ~(hal_word_t)PTE_FLAGS);
    needs_shoot_down = true;
}

static void drop_pages(uint64_t start, uint64_t end) {
    sync_or_fail(start, end);
    for (hal_word_t *entry; (entry = linux_next_present(&start, end)); start += LINUX_PAGE) {
        linux_page_give(linux_page_of(*entry));
        invalidate(entry);
    }
}

static void unmap(uint64_t start, uint64_t end) {
    drop_pages(start, end);
    linux_mappings_split(start, end);
    for (struct mapping *each; (each = linux_mapping_from(start)) && each->start < end;)
        linux_mapping_remove(each);
}

int64_t linux_brk(uint64_t wanted) {
    lock();
    uint64_t before = linux_page_up(heap_end);
    uint64_t after = linux_page_up(wanted);
    if (wanted < heap_start || wanted - heap_start > ram)
        return unlock((int64_t)heap_end);
    if (after < before)
        unmap(after, before);
    else if (after > before && linux_is_free(before, after))
        linux_mapping_add((struct mapping){
            .start = before, .end = after, .protection = LINUX_PROT_READ | LINUX_PROT_WRITE});
    else if (after > before)
        wanted = heap_end;
    return unlock((int64_t)(heap_end = wanted));
}

/* Returns a free range's start, or an error. */
static int64_t make_room(uint64_t address, uint64_t size, unsigned flags) {
    uint64_t end = end_of(address, size);
    if (!linux_may_add_mappings())
        return -LINUX_ENOMEM;
    if (address && end && linux_is_free(address, end))
        return (int64_t)address;
    if (!(flags & (LINUX_MAP_FIXED | MAP_FIXED_NOREPLACE)))
        return (address = linux_find_room(size, mmap_top)) ? (int64_t)address : -LINUX_ENOMEM;
    if (!address || !end)
        return !address ? -LINUX_EPERM : address % LINUX_PAGE ? -LINUX_EINVAL : -LINUX_ENOMEM;
    if (flags & MAP_FIXED_NOREPLACE)
        return -LINUX_EEXIST;
    unmap(address, end);
    return (int64_t)address;
}

static int64_t open_file(int descriptor, unsigned protection, bool is_shared,
                         struct mapped_file **file) {
    bool may_write;
    int64_t handle = linux_handle_to_map(descriptor, &may_write);
    may_write |= !is_shared;
    if (handle < 0)
        return handle;
    bool is_allowed = may_write || !(protection & LINUX_PROT_WRITE);
    if (is_allowed && (*file = ant_alloc(ANT_DRAM, sizeof **file))) {
        **file = (struct mapped_file){handle, 0, is_shared, may_write};
        return 0;
    }
    LINUX_HOST(SYS_CLOSE, {handle});
    return is_allowed ? -LINUX_ENOMEM : -LINUX_EACCES;
}

int64_t linux_mmap(uint64_t address, uint64_t size, unsigned protection, unsigned flags,
                   int descriptor, uint64_t offset) {
    if (!size || offset % LINUX_PAGE || (int64_t)offset < 0 ||
        !(flags & (MAP_SHARED | LINUX_MAP_PRIVATE)))
        return -LINUX_EINVAL;
    bool is_anonymous = flags & LINUX_MAP_ANONYMOUS;
    bool needs_ram = is_anonymous && protection & LINUX_PROT_WRITE && !(flags & MAP_NORESERVE);
    if (!(size = end_of(0, size)) || (needs_ram && size > ram))
        return -LINUX_ENOMEM;
    struct mapped_file *file = NULL;
    int64_t error = is_anonymous ? 0 : open_file(descriptor, protection, flags & MAP_SHARED, &file);
    if (error)
        return error;

    lock();
    int64_t start = shadows_kernel(address, address + size, address ? protection : 0)
                        ? -LINUX_EACCES
                        : make_room(address, size, flags);
    if (start > 0) {
        linux_mapping_add(
            (struct mapping){.start = start,
                             .end = start + size,
                             .protection = with_implied_read(protection & ALL_ACCESSES),
                             .file = file,
                             .file_origin = start - offset});
    } else if (file) {
        LINUX_HOST(SYS_CLOSE, {file->handle});
        ant_free(file);
    }
    return unlock(start);
}

int64_t linux_munmap(uint64_t address, uint64_t size) {
    uint64_t end = end_of(address, size);
    if (!end || !size)
        return -LINUX_EINVAL;
    lock();
    unmap(address, end);
    return unlock(0);
}

/* Moves the pages themselves, and copies none. */
static void move(uint64_t start, uint64_t end, uint64_t to, uint64_t new_size) {
    struct mapping moved = *linux_mapping_from(start);
    moved.file_origin += to - start;
    moved.start = to;
    moved.end = to + new_size;
    linux_mapping_add(moved);
    uint64_t kept = linux_min(end, start + new_size);
    uint64_t page = start;
    for (hal_word_t *entry; (entry = linux_next_present(&page, kept)); page += LINUX_PAGE) {
        hal_store(linux_entry(page - start + to, true), *entry);
        invalidate(entry);
    }
    unmap(start, end);
}

int64_t linux_mremap(uint64_t address, uint64_t size, uint64_t new_size, unsigned flags,
                     uint64_t new_address) {
    uint64_t end = end_of(address, size);
    bool is_fixed = flags & MREMAP_FIXED;
    if (end <= address || !new_size || flags > (MREMAP_MAYMOVE | MREMAP_FIXED) ||
        flags == MREMAP_FIXED ||
        (is_fixed && new_address < end && address < new_address + new_size))
        return -LINUX_EINVAL;
    if (!(new_size = end_of(0, new_size)) || new_size > ram + (end - address))
        return -LINUX_ENOMEM;

    lock();
    struct mapping *mapping = linux_mapping_from(address);
    uint64_t new_end = address + new_size;
    if (!mapping || mapping->start > address || mapping->end < linux_min(end, new_end))
        return unlock(-LINUX_EFAULT);
    if (!is_fixed && new_end <= end) {
        if (new_end < end)
            unmap(new_end, end);
        return unlock((int64_t)address);
    }
    if (!is_fixed && new_end <= LINUX_USER_END && linux_is_free(end, new_end)) {
        mapping->end = new_end;
        return unlock((int64_t)address);
    }
    int64_t to = is_fixed ? make_room(new_address, new_size, LINUX_MAP_FIXED)
                 : flags  ? make_room(0, new_size, 0)
                          : -LINUX_ENOMEM;
    if (to > 0)
        move(address, end, (uint64_t)to, new_size);
    return unlock(to);
}

static void protect(struct mapping *mapping, unsigned protection) {
    bool restricts = mapping->protection & ~protection || protection & LINUX_PROT_EXEC;
    mapping->protection = protection;
    uint64_t page = mapping->start;
    for (hal_word_t *entry; (entry = linux_next_present(&page, mapping->end)); page += LINUX_PAGE) {
        hal_word_t flags = linux_entry_flags(mapping, *entry & PTE_DIRTY);
        hal_store(entry, (*entry & ~(hal_word_t)PTE_FLAGS) | flags);
        needs_shoot_down |= restricts;
    }
}

/* Takes the lock, and returns the error that a call on those bytes gets, if any. */
static int lock_range(uint64_t address, uint64_t size, uint64_t *end) {
    *end = end_of(address, size);
    lock();
    if (address % LINUX_PAGE)
        return -LINUX_EINVAL;
    return !size || (*end && linux_is_mapped(address, *end)) ? 0 : -LINUX_ENOMEM;
}

int64_t linux_mprotect(uint64_t address, uint64_t size, unsigned protection) {
    if (protection > ALL_ACCESSES)
        return -LINUX_EINVAL;
    uint64_t end;
    int error = lock_range(address, size, &end);
    if (error || !size || !linux_may_add_mappings())
        return unlock(error || !size ? error : -LINUX_ENOMEM);
    if (shadows_kernel(address, end, protection))
        return unlock(-LINUX_EACCES);
    each_mapping (mapping, address, end)
        if (mapping->file && !mapping->file->may_write && protection & LINUX_PROT_WRITE)
            return unlock(-LINUX_EACCES);

    linux_mappings_split(address, end);
    each_mapping (mapping, address, end)
        protect(mapping, with_implied_read(protection));
    linux_mappings_merge(address, end);
    return unlock(0);
}

int64_t linux_madvise(uint64_t address, uint64_t size, int advice) {
    if (advice < 0 || advice > MADV_LAST_HINT)
        return -LINUX_EINVAL;
    uint64_t end;
    int error = lock_range(address, size, &end);
    if (!error && size && (advice == MADV_DONTNEED || advice == MADV_FREE))
        drop_pages(address, end);
    return unlock(error);
}

int64_t linux_msync(uint64_t address, uint64_t size) {
    uint64_t end;
    int error = lock_range(address, size, &end);
    return unlock(error || !size ? error : sync(address, end));
}

void linux_sync_all(void) {
    lock();
    sync_or_fail(0, LINUX_USER_END);
    unlock(0);
}
