/* Every hart uses the C library at once, and prints its lines in several calls each. */
#include <antler.h>
#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void use_libc(void *unused) {
    unsigned hart = ant_hart();
    (void)unused;
    for (unsigned line = 0; line < 5; line++) {
        size_t size = 100 + hart * line;
        unsigned char *block = malloc(size);
        assert(block);
        memset(block, (int)hart, size);
        errno = (int)hart;
        ant_barrier();
        assert(errno == (int)hart && block[0] == hart && block[size - 1] == hart);
        free(block);

        printf("%u %u", hart, line);
        printf(" %.6f", exp(sin(hart + line)));
        printf(" %llu\n", 0xfedcba9876543210ULL / (hart + 3));
    }
}

/* In the last four, a sum that was first rounded to a wider type would lie on a tie. */
static void check_fused(void) {
    double (*volatile twice)(double, double, double) = fma;
    float (*volatile once)(float, float, float) = fmaf;
    assert(twice(1 + 0x1p-52, 1 - 0x1p-52, -1) == -0x1p-104 && twice(INFINITY, 2, 1) == INFINITY);
    assert(twice(1 + 0x1p-26, 1 + 0x1p-27, 0x1p-200) == 1 + 0x3p-27 + 0x1p-52);
    assert(twice(1 + 0x3p-26, 1 + 0x1p-27, -0x1p-200) == 1 + 0x7p-27 + 0x1p-52);
    assert(once(1 + 0x1p-12F, 1 + 0x1p-12F, 0x1p-80F) == 1 + 0x1p-11F + 0x1p-23F);
    assert(once(-1 - 0x3p-12F, 1 + 0x1p-12F, 0x1p-80F) == -1 - 0x1p-10F - 0x1p-23F);
}

int main(void) {
    check_fused();
    ant_on_all(use_libc, NULL);
    printf("no newline");
}
