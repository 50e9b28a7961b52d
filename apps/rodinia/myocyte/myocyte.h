/* Many ventricular cells, each on its own, by the model of Beeler and Reuter: "Reconstruction of
 * the action potential of ventricular myocardial fibres", J. Physiol. 268, 1977.
 *
 * Time is in ms, voltage in mV, current in uA/cm^2, and calcium in umol/l. */
#ifndef APPS_RODINIA_MYOCYTE_MYOCYTE_H
#define APPS_RODINIA_MYOCYTE_MYOCYTE_H

#include <antler/app.h>

/* A cell's state: the voltage, the calcium inside, and six gates. */
enum { MYO_V, MYO_CA, MYO_M, MYO_H, MYO_J, MYO_D, MYO_F, MYO_X1, MYOCYTE_STATES };

#define MYOCYTE_AT_REST                                                                            \
    { -84.622, 0.2, 0.01, 0.99, 0.98, 0.003, 0.99, 0.0004 }

/* Cells differ by a factor on each of the model's four currents. */
struct myocyte_cell {
    double sodium, slow, k1, x1;
};

struct myocyte {
    int64_t cells, ms, seed;
    struct myocyte_cell *factors; /* in DRAM, like the arrays below */

    /* For each cell, ms + 1 samples: one at every whole millisecond. */
    float *voltages;
    float (*others)[MYOCYTE_STATES - 1];
    uint32_t *steps; /* that each cell has tried */
};

void myocyte_slopes(const struct myocyte_cell *cell, double stimulus, const double *restrict state,
                    double *restrict slopes);
void myocyte_run(const struct myocyte *job);
bool myocyte_check(const struct myocyte *job);

#endif
