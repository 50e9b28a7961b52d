/* The order of a row's sum is defined, so a plain version must give the very same numbers. */
#include "apps/parboil/spmv/spmv.h"

#include <math.h>

#include "apps/helpers/reduce.h"

static bool row_is_right(const void *context, size_t row) {
    const struct spmv *job = context;
    double sum = 0;
    for (size_t i = job->a.starts[row]; i < job->a.starts[row + 1]; i++)
        sum += job->values[i] * (1 + job->a.indices[i] % 7);
    if (!isfinite(sum))
        ant_app_refuse("row %zu of the product is too large for double precision", row + 1);
    return job->y[row] == sum;
}

/* Scaled, since squares may overflow or vanish. */
static double norm_of(const double *y, size_t count) {
    double largest = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        largest = fabs(y[i]) > largest ? fabs(y[i]) : largest;
    for (size_t i = 0; i < count && largest > 0; i++)
        squares += (y[i] / largest) * (y[i] / largest);
    return largest * sqrt(squares);
}

bool spmv_check(const struct spmv *job) {
    bool right = parallel_all(row_is_right, job, (size_t)job->a.rows);
    double sum = 0;
    for (size_t row = 0; row < (size_t)job->a.rows; row++)
        sum += job->y[row];
    ant_result_integer("rows", job->a.rows);
    ant_result_integer("cols", job->a.columns);
    ant_result_real("y_sum", sum);
    ant_result_real("y_norm", norm_of(job->y, (size_t)job->a.rows));
    return right;
}
