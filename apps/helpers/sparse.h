/* Where the entries of a sparse matrix are, by compressed rows. A graph is such a pattern, with a
 * row for each node and an entry for each arc. */
#ifndef APPS_HELPERS_SPARSE_H
#define APPS_HELPERS_SPARSE_H

#include <antler/app.h>

#define SPARSE_MAX_ROWS (1 << 28) /* or columns */
#define SPARSE_MAX_ENTRIES INT32_MAX

/* A user's input starts with this many arrays; qemu/antler/formats/sparse.py is the other end. */
#define SPARSE_ARRAYS 3

struct sparse {
    int64_t rows, columns, entries;
    uint32_t *starts;  /* row i has the entries from starts[i], and before starts[i + 1] */
    uint32_t *indices; /* each entry's column */
};

/* Takes the sizes from a user's input. */
void sparse_read(struct sparse *sparse);

/* Refuses too many entries, and returns the bytes that sparse_setup() will allocate. */
uint64_t sparse_plan(const struct sparse *sparse);

/* Takes a user's arrays, once it has checked them. Without any, it allocates them and has every
 * row made by `generate`, which is to set the row's start and its indices. */
void sparse_setup(struct sparse *sparse, void (*generate)(size_t row));

#endif
