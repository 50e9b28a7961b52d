#include "boot/fdt.h"

#include <stdbool.h>

#define MAGIC 0xd00dfeedU
enum {
    TOTAL_SIZE = 4,
    STRUCTURE = 8,
    STRINGS = 12,
    RESERVATIONS = 16,
    VERSION = 20,
    HEADER_SIZE = 40
};
enum { BEGIN_NODE = 1, END_NODE, PROPERTY, NOP, END = 9 };
enum { OLDEST_VERSION = 16, MAX_DEPTH = 3 }; /* the root is at depth 1, /cpus/cpu@0 at 3 */
enum { MAX_BANKS = 128 };

static const char damaged[] = "is damaged or cut off";
static const char too_many_ranges[] = "has more than 128 separate banks of RAM, or reservations";

struct bytes {
    const uint8_t *at;
    size_t size;
};

struct node {
    struct bytes name, reg, ranges;
    uint32_t address_cells, size_cells; /* of its children */
    bool is_cpu, is_memory, disabled;
};

/* In order of address, and none touches another. */
struct range_set {
    struct hal_range *ranges;
    unsigned count, max;
};

struct reader {
    struct bytes tree;
    size_t at, strings;
    size_t depth;
    struct node path[MAX_DEPTH + 1];
    struct range_set banks, reserved;
    struct fdt_info *info;
};

static uint64_t big_endian(const uint8_t *at, size_t size) {
    uint64_t value = 0;
    while (size--)
        value = value << 8 | *at++;
    return value;
}

/* A node's name may go on with a unit address, after an @. */
static bool is(struct bytes text, const char *expected) {
    size_t i = 0;
    while (i < text.size && expected[i] && text.at[i] == (uint8_t)expected[i])
        i++;
    return i < text.size && !expected[i] && (!text.at[i] || text.at[i] == '@');
}

/* Takes `size` bytes, and the padding after them. */
static bool take(struct reader *reader, size_t size, struct bytes *taken) {
    if (reader->at > reader->tree.size || size > reader->tree.size - reader->at)
        return false;
    *taken = (struct bytes){reader->tree.at + reader->at, size};
    reader->at += (size + 3) & ~(size_t)3;
    return true;
}

static const char *begin_node(struct reader *reader) {
    size_t end = reader->at;
    while (end < reader->tree.size && reader->tree.at[end])
        end++;
    struct node node = {.address_cells = 2, .size_cells = 1};
    if (!take(reader, end + 1 - reader->at, &node.name))
        return damaged;
    if (++reader->depth <= MAX_DEPTH)
        reader->path[reader->depth] = node;
    return NULL;
}

static const char *read_arguments(struct fdt_info *info, struct bytes value) {
    if (value.size > info->arguments_max)
        return "has longer boot arguments than the board takes";
    if (value.size && value.at[value.size - 1])
        return damaged;
    for (size_t i = 0; i < value.size; i++)
        info->arguments[i] = (char)value.at[i];
    return NULL;
}

static const char *property(struct reader *reader) {
    struct bytes header;
    struct bytes value;
    if (!reader->depth || !take(reader, 8, &header) ||
        !take(reader, (size_t)big_endian(header.at, 4), &value))
        return damaged;
    uint64_t name_at = reader->strings + big_endian(header.at + 4, 4);
    if (name_at >= reader->tree.size)
        return damaged;
    if (reader->depth > MAX_DEPTH)
        return NULL;

    struct bytes name = {reader->tree.at + name_at, reader->tree.size - (size_t)name_at};
    struct node *node = &reader->path[reader->depth];
    if (is(name, "#address-cells")) {
        node->address_cells = (uint32_t)big_endian(value.at, value.size);
    } else if (is(name, "#size-cells")) {
        node->size_cells = (uint32_t)big_endian(value.at, value.size);
    } else if (is(name, "reg")) {
        node->reg = value;
    } else if (is(name, "ranges")) {
        node->ranges = value;
    } else if (is(name, "device_type")) {
        node->is_cpu = is(value, "cpu");
        node->is_memory = is(value, "memory");
    } else if (is(name, "status")) {
        node->disabled = !is(value, "okay") && !is(value, "ok");
    } else if (is(name, "timebase-frequency")) {
        reader->info->timebase_hz = big_endian(value.at, value.size);
    } else if (is(name, "bootargs") && reader->depth == 2 && is(node->name, "chosen")) {
        return read_arguments(reader->info, value);
    }
    return NULL;
}

static const char *read_cpu(struct fdt_info *info, struct bytes reg, const struct node *parent) {
    if (parent->address_cells - 1 > 1 || reg.size < (size_t)parent->address_cells * 4)
        return "has a hart without an id";
    if (info->hart_count == info->ids_max)
        return "has more harts than the board takes";
    uintptr_t id = (uintptr_t)big_endian(reg.at, (size_t)parent->address_cells * 4);
    for (unsigned i = 0; i < info->hart_count; i++)
        if (info->ids[i] == id)
            return "has two harts with one id";
    info->ids[info->hart_count++] = id;
    return NULL;
}

/* Adds a range, joining it with all that it overlaps or adjoins. Returns false if there is no room.
 * What lies beyond this processor's addresses is left out. */
static bool add_range(struct range_set *set, uint64_t start, uint64_t size) {
    if (!size || start >= UINTPTR_MAX)
        return true;
    struct hal_range added = {(uintptr_t)start, UINTPTR_MAX};
    if (size < UINTPTR_MAX - start)
        added.end = (uintptr_t)(start + size);

    unsigned kept = 0;
    for (unsigned i = 0; i < set->count; i++) {
        struct hal_range old = set->ranges[i];
        if (old.end < added.start || added.end < old.start) {
            set->ranges[kept++] = old;
        } else {
            added.start = old.start < added.start ? old.start : added.start;
            added.end = old.end > added.end ? old.end : added.end;
        }
    }
    if (kept == set->max)
        return false;
    set->count = kept + 1;
    for (; kept && set->ranges[kept - 1].start > added.start; kept--)
        set->ranges[kept] = set->ranges[kept - 1];
    set->ranges[kept] = added;
    return true;
}

/* Takes a number of one or two cells from the front of a property's value. */
static bool take_cells(struct bytes *value, uint32_t cells, uint64_t *number) {
    size_t size = (size_t)cells * 4;
    if (cells - 1 > 1 || value->size < size)
        return false;
    *number = big_endian(value->at, size);
    *value = (struct bytes){value->at + size, value->size - size};
    return true;
}

/* From the addresses of a node's children to those of its parent. An empty `ranges` maps 1 to 1. */
static bool translate(const struct node *node, uint64_t *address) {
    uint64_t child;
    uint64_t parent;
    uint64_t size;
    for (struct bytes rest = node->ranges; take_cells(&rest, node->address_cells, &child) &&
                                           take_cells(&rest, node[-1].address_cells, &parent) &&
                                           take_cells(&rest, node->size_cells, &size);) {
        if (*address - child < size) {
            *address += parent - child;
            return true;
        }
    }
    return !node->ranges.size;
}

static const char *read_reg(struct range_set *set, const struct node *node, bool translated) {
    const struct node *parent = &node[-1];
    for (struct bytes rest = node->reg; rest.size;) {
        uint64_t start;
        uint64_t size;
        if (!take_cells(&rest, parent->address_cells, &start) ||
            !take_cells(&rest, parent->size_cells, &size))
            return "has a memory `reg` that does not match its #address-cells and #size-cells";
        if (translated && !translate(parent, &start))
            return "has a reservation outside the `ranges` of /reserved-memory";
        if (!add_range(set, start, size))
            return too_many_ranges;
    }
    return NULL;
}

static const char *end_node(struct reader *reader) {
    if (!reader->depth)
        return damaged;
    size_t depth = reader->depth--;
    if (depth > MAX_DEPTH || reader->path[depth].disabled)
        return NULL;
    const struct node *node = &reader->path[depth];
    if (depth == 3 && node->is_cpu && is(node[-1].name, "cpus"))
        return read_cpu(reader->info, node->reg, &node[-1]);
    if (depth == 2 && node->is_memory)
        return read_reg(&reader->banks, node, false);
    /* One with a `size` and no `reg` only asks an operating system to allocate: it has no place. */
    if (depth == 3 && is(node[-1].name, "reserved-memory"))
        return read_reg(&reader->reserved, node, true);
    return NULL;
}

static const char *walk(struct reader *reader) {
    const char *fault = NULL;
    struct bytes token;
    while (!fault && take(reader, 4, &token)) {
        switch (big_endian(token.at, 4)) {
        case BEGIN_NODE:
            fault = begin_node(reader);
            break;
        case END_NODE:
            fault = end_node(reader);
            break;
        case PROPERTY:
            fault = property(reader);
            break;
        case NOP:
            break;
        case END:
            return reader->depth ? damaged : NULL;
        default:
            return damaged;
        }
    }
    return fault ? fault : damaged;
}

/* The memory reservation block: addresses and sizes of 8 bytes each, up to a pair of zeros.
 * libfdt ends it at any size of 0, and may put the structure block right after that entry. */
static const char *read_reservations(struct reader *reader, size_t structure) {
    for (struct bytes entry; take(reader, 16, &entry);) {
        uint64_t start = big_endian(entry.at, 8);
        uint64_t size = big_endian(entry.at + 8, 8);
        if (!size && (!start || reader->at == structure))
            return NULL;
        if (!add_range(&reader->reserved, start, size))
            return too_many_ranges;
    }
    return damaged;
}

static void choose_ram(const struct reader *reader, struct fdt_info *info) {
    for (unsigned i = 0; i < reader->banks.count; i++) {
        struct hal_range bank = reader->banks.ranges[i];
        if (bank.start <= info->address && info->address < bank.end)
            info->ram = bank;
    }
    for (unsigned i = 0; i < reader->reserved.count; i++) {
        struct hal_range part = reader->reserved.ranges[i];
        part.start = part.start > info->ram.start ? part.start : info->ram.start;
        part.end = part.end < info->ram.end ? part.end : info->ram.end;
        if (part.start < part.end)
            info->reserved[info->reserved_count++] = part;
    }
}

const char *boot_fdt_read(const void *tree, size_t limit, struct fdt_info *info) {
    const uint8_t *header = tree;
    if (!header || limit < HEADER_SIZE || big_endian(header, 4) != MAGIC)
        return "is not there";
    if (big_endian(header + VERSION, 4) < OLDEST_VERSION)
        return "is of too old a version";
    struct hal_range banks[MAX_BANKS];
    struct reader reader = {
        .tree = {header, (size_t)big_endian(header + TOTAL_SIZE, 4)},
        .at = (size_t)big_endian(header + RESERVATIONS, 4),
        .strings = (size_t)big_endian(header + STRINGS, 4),
        .banks = {banks, 0, MAX_BANKS},
        .reserved = {info->reserved, 0, info->reserved_max},
        .info = info,
    };
    if (reader.tree.size > limit)
        return damaged;

    size_t structure = (size_t)big_endian(header + STRUCTURE, 4);
    const char *fault = read_reservations(&reader, structure);
    reader.at = structure;
    fault = fault ? fault : walk(&reader);
    if (fault)
        return fault;
    choose_ram(&reader, info);
    if (!info->hart_count)
        return "has no enabled hart";
    if (!info->ram.end)
        return "has no RAM where the image is";
    return info->timebase_hz ? NULL : "has no timebase-frequency";
}
