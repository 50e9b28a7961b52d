/* Fault injection: SPOIL and SPOIL_SEED damage one element of the output before the check. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "apps/harness/harness.h"

/* The top bit of a real number's fraction, or the lowest of an integer. */
static void flip_bit(const ant_array_t *array, size_t index) {
    size_t bit = array->type == ANT_F64 ? 51 : array->type == ANT_F32 ? 22 : 0;
    ((uint8_t *)array->data)[index * element_size(array->type) + bit / 8] ^= 1U << bit % 8;
}

static double real_at(const ant_array_t *array, size_t index) {
    return array->type == ANT_F32 ? ((float *)array->data)[index] : ((double *)array->data)[index];
}

/* A flipped bit of a real number near 0 is no more than a rounding error. So this adds a quarter of
 * the number, and at least 1/1024 of the mean magnitude in its row. */
static void perturb(const ant_array_t *array, size_t row, size_t index) {
    double mean = 0;
    for (size_t i = row * array->columns; i < (row + 1) * array->columns; i++)
        mean += fabs(real_at(array, i)) / (double)array->columns;
    double value = real_at(array, index);
    value += fmax(fabs(value) / 4, mean > 0 ? mean / 1024 : FLT_EPSILON);
    if (array->type == ANT_F32)
        ((float *)array->data)[index] = (float)value;
    else
        ((double *)array->data)[index] = value;
}

/* A random place between the ends, the first or the last. */
static size_t pick(size_t length, uint64_t kind, uint64_t draw) {
    if (kind == 0)
        return length > 2 ? 1 + (size_t)(draw % (length - 2)) : (size_t)(draw % length);
    return kind == 1 ? 0 : length - 1;
}

void harness_inject_fault(void) {
    static unsigned earlier_apps;
    const ant_array_t *array = harness_first_output();
    if (!array)
        ant_app_refuse("it has no output for SPOIL to damage");
    if (!harness.fault_seed) {
        flip_bit(array, array->rows / 2 * array->columns + array->columns / 2);
        return;
    }

    /* Any nine seeds in a row hit the four corners, the four edges and the inside. */
    unsigned long seed = (unsigned long)strtoll(harness.fault_seed, NULL, 10) + earlier_apps++;
    size_t row = pick(array->rows, seed % 3, ant_random(seed, 0));
    size_t column = pick(array->columns, seed / 3 % 3, ant_random(seed, 1));
    fprintf(stderr, "antler: %s: seed %lu damages row %zu, column %zu\n", harness.app->name, seed,
            row, column);
    if (array->type == ANT_F32 || array->type == ANT_F64)
        perturb(array, row, row * array->columns + column);
    else
        flip_bit(array, row * array->columns + column);
}
