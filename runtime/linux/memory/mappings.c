/* The mappings, in a red-black tree by their ends. */
#include "runtime/linux/fault_report.h"
#include "runtime/linux/files/files.h"
#include "runtime/linux/memory/space.h"

enum { MAX_MAPPINGS = 65530, LOWEST_ADDRESS = 0x10000 }; /* Linux's defaults */

static RB_HEAD(mappings, mapping) mappings;
static size_t count;
static uint64_t search_from = UINT64_MAX; /* above it, only small holes are left */

static int compare(const struct mapping *a, const struct mapping *b) {
    return (a->end > b->end) - (a->end < b->end);
}

RB_GENERATE_STATIC(mappings, mapping, link, compare) /* NOLINT: the library's code */

struct mapping *linux_mapping_from(uint64_t address) {
    return RB_NFIND(mappings, &mappings, &(struct mapping){.end = address + 1});
}

struct mapping *linux_mapping_after(struct mapping *mapping) {
    return RB_NEXT(mappings, &mappings, mapping);
}

bool linux_is_free(uint64_t start, uint64_t end) {
    const struct mapping *next = linux_mapping_from(start);
    return !next || next->start >= end;
}

bool linux_is_mapped(uint64_t start, uint64_t end) {
    each_mapping (mapping, start, end)
        if (mapping->start <= start)
            start = mapping->end;
    return start >= end;
}

static uint64_t room_below(uint64_t size, uint64_t top) {
    struct mapping *mapping = linux_mapping_from(top);
    mapping = mapping ? mapping : RB_MAX(mappings, &mappings);
    for (; mapping && top >= size && mapping->end > top - size;
         mapping = RB_PREV(mappings, &mappings, mapping))
        top = linux_min(top, mapping->start);
    return top >= size + LOWEST_ADDRESS ? top - size : 0;
}

uint64_t linux_find_room(uint64_t size, uint64_t top) {
    uint64_t start = room_below(size, linux_min(top, search_from));
    return search_from = start ? start : room_below(size, top);
}

bool linux_may_add_mappings(void) {
    return count < MAX_MAPPINGS;
}

static void insert(struct mapping mapping) {
    struct mapping *copy = ant_alloc(ANT_DRAM, sizeof *copy);
    if (!copy)
        LINUX_FAIL("there is no memory left for the program's %zu mappings; raise RAM", count);
    *copy = mapping;
    RB_INSERT(mappings, &mappings, copy);
    count++;
    if (mapping.file)
        mapping.file->mappings++;
}

static void erase(struct mapping *mapping) {
    RB_REMOVE(mappings, &mappings, mapping);
    count--;
    if (mapping->file && !--mapping->file->mappings) {
        LINUX_HOST(SYS_CLOSE, {mapping->file->handle});
        ant_free(mapping->file);
    }
    ant_free(mapping);
}

void linux_mapping_add(struct mapping mapping) {
    insert(mapping);
    linux_mappings_merge(mapping.start, mapping.end);
}

void linux_mapping_remove(struct mapping *mapping) {
    if (mapping->end > search_from)
        search_from = mapping->end;
    erase(mapping);
}

static void split_at(uint64_t address) {
    struct mapping *upper = linux_mapping_from(address);
    if (!upper || upper->start >= address)
        return;
    struct mapping lower = *upper;
    lower.end = upper->start = address;
    insert(lower);
}

void linux_mappings_split(uint64_t start, uint64_t end) {
    split_at(start);
    split_at(end);
}

static bool continues(const struct mapping *lower, const struct mapping *upper) {
    return lower->end == upper->start && lower->protection == upper->protection &&
           lower->file == upper->file && (!lower->file || lower->file_origin == upper->file_origin);
}

void linux_mappings_merge(uint64_t start, uint64_t end) {
    struct mapping *lower = linux_mapping_from(start - (start != 0));
    for (struct mapping *upper; lower && lower->end <= end && (upper = linux_mapping_after(lower));
         lower = upper) {
        if (continues(lower, upper)) {
            upper->start = lower->start;
            erase(lower);
        }
    }
}
