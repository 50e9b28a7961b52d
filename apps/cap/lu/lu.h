/* LU factorisation with complete pivoting. */
#ifndef APPS_CAP_LU_H
#define APPS_CAP_LU_H

#include <antler/app.h>

enum lu_variant { LU_RESIDENT, LU_STREAM };
enum lu_axis { LU_ROW, LU_COLUMN };

struct lu_place {
    uint32_t at[2]; /* by axis */
};

/* All of it is in DRAM, and matrices go row by row. */
struct lu {
    size_t n;
    int variant;
    const double *matrix;
    double *factors;         /* in pivot order: L below the diagonal, and U */
    struct lu_place *pivots; /* each step's, as a place in `matrix` */
    void *exchange;          /* the kernel's own, of lu_exchange_size() bytes */
};

uint64_t lu_exchange_size(uint64_t n, uint64_t clusters);
void lu_run(const struct lu *job);

/* Gives the results that describe the matrix, or refuses one that underflow may have changed. It
 * allocates two vectors for each of its tasks. */
enum { LU_RANK_TASKS = 8 };
void lu_report_determinant(const struct lu *job);

bool lu_check(const struct lu *job);

#endif
