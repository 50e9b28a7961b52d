#include "analysis/table.h"

#include "sim/util.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

void *xrealloc(void *memory, size_t size) {
    memory = realloc(memory, size);
    if (!memory)
        die("the host has no room for the %zu bytes that an analysis needs", size);
    return memory;
}

static struct key *entry_at(const struct table *table, size_t number) {
    return (struct key *)((char *)table->entries + (number - 1) * table->entry_size);
}

/* The slot that leads to that key, or else the empty one that would. */
static uint32_t *slot_for(const struct table *table, uint64_t a, uint64_t b) {
    const uint64_t golden = 0x9e3779b97f4a7c15U;
    for (size_t at = (a + b * golden) * golden >> 32;; at++) {
        uint32_t *slot = &table->index[at & (2 * table->capacity - 1)];
        if (!*slot || (entry_at(table, *slot)->a == a && entry_at(table, *slot)->b == b))
            return slot;
    }
}

static void grow(struct table *table) {
    table->capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
    if (table->capacity > UINT32_MAX)
        die("an analysis cannot keep more than %zu entries", table->count);
    size_t index_size = 2 * table->capacity * sizeof *table->index;
    table->entries = xrealloc(table->entries, table->capacity * table->entry_size);
    table->index = memset(xrealloc(table->index, index_size), 0, index_size);
    for (size_t number = 1; number <= table->count; number++)
        *slot_for(table, entry_at(table, number)->a, entry_at(table, number)->b) = (uint32_t)number;
}

void *table_find(const struct table *table, uint64_t a, uint64_t b) {
    uint32_t number = table->count ? *slot_for(table, a, b) : 0;
    return number ? entry_at(table, number) : NULL;
}

void *table_get(struct table *table, uint64_t a, uint64_t b) {
    if (table->count == table->capacity)
        grow(table);
    uint32_t *slot = slot_for(table, a, b);
    if (!*slot) {
        *slot = (uint32_t)++table->count;
        memset(entry_at(table, *slot), 0, table->entry_size);
        *entry_at(table, *slot) = (struct key){a, b};
    }
    return entry_at(table, *slot);
}

void table_clear(struct table *table) {
    free(table->entries);
    free(table->index);
    *table = (struct table){.entry_size = table->entry_size};
}
