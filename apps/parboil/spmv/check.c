/* The order of a row's sum is defined, so a plain version must give the very same numbers. */
#include "apps/parboil/spmv/spmv.h"

#include <math.h>

#include "apps/helpers/share.h"

struct verdict {
    const struct spmv *job;
    ant_atomic_t wrong;
};

static void check_rows(void *argument) {
    struct verdict *verdict = argument;
    struct spmv job = *verdict->job;
    struct range rows = share_of((size_t)job.a.rows, ant_hart(), 1, ant_harts());
    for (size_t row = rows.first; row < rows.end; row++) {
        double sum = 0;
        for (size_t i = job.a.starts[row]; i < job.a.starts[row + 1]; i++)
            sum += job.values[i] * (1 + job.a.indices[i] % 7);
        if (!isfinite(sum))
            ant_app_refuse("row %zu of the product is too large for double precision", row + 1);
        if (job.y[row] != sum)
            ant_atomic_store(&verdict->wrong, true);
    }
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
    struct verdict verdict = {.job = job};
    ant_on_all(check_rows, &verdict);
    double sum = 0;
    for (size_t row = 0; row < (size_t)job->a.rows; row++)
        sum += job->y[row];
    ant_result_integer("rows", job->a.rows);
    ant_result_integer("cols", job->a.columns);
    ant_result_real("y_sum", sum);
    ant_result_real("y_norm", norm_of(job->y, (size_t)job->a.rows));
    return !ant_atomic_load(&verdict.wrong);
}
