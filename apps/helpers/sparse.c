#include "apps/helpers/sparse.h"

#include "apps/helpers/share.h"

enum { STARTS, INDICES, WIDTH };

struct generator {
    const struct sparse *sparse;
    void (*generate)(size_t row);
};

void sparse_read(struct sparse *sparse) {
    const ant_array_t *starts = ant_app_input(STARTS, ANT_U32);
    const ant_array_t *indices = ant_app_input(INDICES, ANT_U32);
    size_t columns = ant_app_input(WIDTH, ANT_U8)->columns;
    if (starts->columns != 1 || indices->columns != 1 || starts->rows < 2 ||
        starts->rows - 1 > SPARSE_MAX_ROWS || !columns || columns > SPARSE_MAX_ROWS)
        ant_app_refuse("the input must have 1 to %d rows and columns", SPARSE_MAX_ROWS);
    sparse->rows = (int64_t)starts->rows - 1;
    sparse->columns = (int64_t)columns;
    sparse->entries = (int64_t)indices->rows;
}

uint64_t sparse_plan(const struct sparse *sparse) {
    if (sparse->entries > SPARSE_MAX_ENTRIES)
        ant_app_refuse("that makes %lld entries, and the limit is %ld", (long long)sparse->entries,
                       (long)SPARSE_MAX_ENTRIES);
    if (ant_app_input(STARTS, ANT_U32))
        return 0;
    return (uint64_t)(sparse->rows + 1 + sparse->entries) * sizeof(uint32_t);
}

static void validate_row(const struct sparse *sparse, size_t row) {
    uint32_t end = sparse->starts[row + 1];
    if (sparse->starts[row] > end || end > sparse->entries)
        ant_app_refuse("the input's row %zu ends before it starts, or beyond the entries", row);
    for (size_t entry = sparse->starts[row]; entry < end; entry++)
        if (sparse->indices[entry] >= sparse->columns)
            ant_app_refuse("the input's row %zu has an index out of range", row);
}

static void make_rows(void *argument) {
    const struct generator *generator = argument;
    struct range rows = share_of((size_t)generator->sparse->rows, ant_hart(), 1, ant_harts());
    for (size_t row = rows.first; row < rows.end; row++)
        if (generator->generate)
            generator->generate(row);
        else
            validate_row(generator->sparse, row);
}

void sparse_setup(struct sparse *sparse, void (*generate)(size_t row)) {
    const ant_array_t *given = ant_app_input(STARTS, ANT_U32);
    if (given) {
        sparse->starts = given->data;
        sparse->indices = ant_app_input(INDICES, ANT_U32)->data;
    } else {
        sparse->starts = ant_app_alloc((size_t)sparse->rows + 1, sizeof(uint32_t));
        sparse->indices = ant_app_alloc((size_t)sparse->entries, sizeof(uint32_t));
        sparse->starts[sparse->rows] = (uint32_t)sparse->entries;
    }
    ant_on_all(make_rows, &(struct generator){sparse, given ? NULL : generate});
}
