/* Sorts, hashes, transposes and prints, all in DRAM: a trace with every kind of locality. */
#include <antler.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEYS = 2000, SLOTS = 1 << 14, SIDE = 72 };

static unsigned keys[KEYS], slots[SLOTS];
static double matrix[SIDE][SIDE];
static char text[KEYS / 20][40];

static int compare(const void *a, const void *b) {
    unsigned first = *(const unsigned *)a;
    unsigned second = *(const unsigned *)b;
    return (first > second) - (first < second);
}

int main(void) {
    ant_region_begin("mixed");
    for (unsigned i = 0; i < KEYS; i++)
        keys[i] = (i ^ i << 7) * 2654435761U;
    qsort(keys, KEYS, sizeof *keys, compare);
    for (unsigned i = 0; i < 3 * KEYS; i++)
        slots[(keys[i % KEYS] * 40503U >> 9) % SLOTS] += i;
    for (unsigned i = 0; i < SIDE; i++)
        for (unsigned j = 0; j < SIDE; j++)
            matrix[i][j] = matrix[j][i] + slots[i * SIDE + j];
    for (size_t i = 0; i < sizeof text / sizeof *text; i++)
        snprintf(text[i], sizeof *text, "%g %x", matrix[i % SIDE][i / 2], keys[i]);
    ant_region_end();
    return !text[0][0];
}
