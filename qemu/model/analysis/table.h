/* A hash table whose entries are structs that begin with a `struct key`. They lie in one array, in
 * the order of their making, and move when it grows. */
#ifndef MODEL_ANALYSIS_TABLE_H
#define MODEL_ANALYSIS_TABLE_H

#include <stddef.h>
#include <stdint.h>

struct key {
    uint64_t a, b;
};

struct table {
    size_t entry_size, count, capacity;
    void *entries;
    uint32_t *index; /* twice `capacity` slots, each an entry's number from 1 */
};

#define TABLE_OF(type)                                                                             \
    { .entry_size = sizeof(type) }

#define each_entry(type, entry, table)                                                             \
    for (type *entry = (table)->entries;                                                           \
         entry && entry < (type *)(table)->entries + (table)->count; entry++)

/* NULL if there is none. */
void *table_find(const struct table *table, uint64_t a, uint64_t b);
/* Makes a zeroed entry if there is none. */
void *table_get(struct table *table, uint64_t a, uint64_t b);
void table_clear(struct table *table);

/* realloc(), which ends the run if it fails. */
void *xrealloc(void *memory, size_t size);

#endif
