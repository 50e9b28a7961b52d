#include "boot/fdt.h"

#include <stdbool.h>

#define MAGIC 0xd00dfeedU
enum { TOTAL_SIZE = 4, STRUCTURE = 8, STRINGS = 12, VERSION = 20, HEADER_SIZE = 40 };
enum { BEGIN_NODE = 1, END_NODE, PROPERTY, NOP, END = 9 };
enum { OLDEST_VERSION = 16, DEEPEST = 3 }; /* the root is at depth 1, /cpus/cpu@0 at 3 */

static const char damaged[] = "is damaged or cut off";

struct bytes {
    const uint8_t *at;
    size_t size;
};

struct node {
    struct bytes name, reg;
    uint32_t address_cells, size_cells; /* of its children */
    bool is_cpu, is_memory, disabled;
};

struct reader {
    struct bytes tree;
    size_t at, strings;
    size_t depth;
    struct node path[DEEPEST + 1];
    struct fdt_facts *facts;
};

static uint64_t big_endian(const uint8_t *at, size_t size) {
    uint64_t value = 0;
    while (size--)
        value = value << 8 | *at++;
    return value;
}

static bool is(struct bytes text, const char *expected) {
    for (size_t i = 0; i < text.size && text.at[i] == (uint8_t)expected[i]; i++)
        if (!expected[i])
            return true;
    return false;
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
    if (++reader->depth <= DEEPEST)
        reader->path[reader->depth] = node;
    return NULL;
}

static const char *note_arguments(struct fdt_facts *facts, struct bytes value) {
    if (value.size > facts->arguments_max)
        return "has longer boot arguments than the board takes";
    if (value.size && value.at[value.size - 1])
        return damaged;
    for (size_t i = 0; i < value.size; i++)
        facts->arguments[i] = (char)value.at[i];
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
    if (reader->depth > DEEPEST)
        return NULL;

    struct bytes name = {reader->tree.at + name_at, reader->tree.size - (size_t)name_at};
    struct node *node = &reader->path[reader->depth];
    if (is(name, "#address-cells")) {
        node->address_cells = (uint32_t)big_endian(value.at, value.size);
    } else if (is(name, "#size-cells")) {
        node->size_cells = (uint32_t)big_endian(value.at, value.size);
    } else if (is(name, "reg")) {
        node->reg = value;
    } else if (is(name, "device_type")) {
        node->is_cpu = is(value, "cpu");
        node->is_memory = is(value, "memory");
    } else if (is(name, "status")) {
        node->disabled = !is(value, "okay") && !is(value, "ok");
    } else if (is(name, "timebase-frequency")) {
        reader->facts->timebase_hz = big_endian(value.at, value.size);
    } else if (is(name, "bootargs") && reader->depth == 2 && is(node->name, "chosen")) {
        return note_arguments(reader->facts, value);
    }
    return NULL;
}

static const char *note_cpu(struct fdt_facts *facts, struct bytes reg, const struct node *parent) {
    if (parent->address_cells - 1 > 1 || reg.size < (size_t)parent->address_cells * 4)
        return "has a hart without an id";
    if (facts->hart_count == facts->ids_max)
        return "has more harts than the board takes";
    uintptr_t id = (uintptr_t)big_endian(reg.at, (size_t)parent->address_cells * 4);
    for (unsigned i = 0; i < facts->hart_count; i++)
        if (facts->ids[i] == id)
            return "has two harts with one id";
    facts->ids[facts->hart_count++] = id;
    return NULL;
}

static const char *note_ram(struct fdt_facts *facts, struct bytes reg, const struct node *parent) {
    if (parent->address_cells - 1 > 1 || parent->size_cells - 1 > 1)
        return damaged;
    size_t address_size = (size_t)parent->address_cells * 4;
    size_t bank_size = address_size + (size_t)parent->size_cells * 4;
    for (size_t at = 0; at + bank_size <= reg.size; at += bank_size) {
        uint64_t start = big_endian(reg.at + at, address_size);
        uint64_t end = start + big_endian(reg.at + at + address_size, bank_size - address_size);
        if (start <= facts->address && facts->address < end) {
            facts->ram_start = start;
            facts->ram_end = end;
        }
    }
    return NULL;
}

static const char *end_node(struct reader *reader) {
    if (!reader->depth)
        return damaged;
    size_t depth = reader->depth--;
    if (depth > DEEPEST || reader->path[depth].disabled)
        return NULL;
    const struct node *node = &reader->path[depth];
    if (depth == 3 && node->is_cpu && is(node[-1].name, "cpus"))
        return note_cpu(reader->facts, node->reg, &node[-1]);
    if (depth == 2 && node->is_memory)
        return note_ram(reader->facts, node->reg, &node[-1]);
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

const char *boot_fdt_read(const void *tree, size_t limit, struct fdt_facts *facts) {
    const uint8_t *header = tree;
    if (!header || limit < HEADER_SIZE || big_endian(header, 4) != MAGIC)
        return "is not there";
    if (big_endian(header + VERSION, 4) < OLDEST_VERSION)
        return "is of too old a version";
    struct reader reader = {
        .tree = {header, (size_t)big_endian(header + TOTAL_SIZE, 4)},
        .at = (size_t)big_endian(header + STRUCTURE, 4),
        .strings = (size_t)big_endian(header + STRINGS, 4),
        .facts = facts,
    };
    if (reader.tree.size > limit)
        return damaged;

    const char *fault = walk(&reader);
    if (fault)
        return fault;
    if (!facts->hart_count)
        return "has no enabled hart";
    if (!facts->ram_end)
        return "has no RAM where the image is";
    return facts->timebase_hz ? NULL : "has no timebase-frequency";
}
