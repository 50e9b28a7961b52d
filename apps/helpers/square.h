/* A user's square matrix of doubles. */
#ifndef APPS_HELPERS_SQUARE_H
#define APPS_HELPERS_SQUARE_H

#include <antler/app.h>

/* For an app's `read`: the rows of the input, which is refused unless it is square. */
static inline int64_t square_input_order(size_t largest) {
    const ant_array_t *given = ant_app_input(0, ANT_F64);
    if (given->rows != given->columns)
        ant_app_refuse("the matrix must be square, but has %zu rows and %zu columns", given->rows,
                       given->columns);
    if (given->rows < 1 || given->rows > largest)
        ant_app_refuse("the matrix must have 1 to %zu rows, not %zu", largest, given->rows);
    return (int64_t)given->rows;
}

#endif
