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

int main(void) {
    double (*volatile fused)(double, double, double) = fma;
    assert(fused(1 + 0x1p-52, 1 - 0x1p-52, -1) == -0x1p-104);
    ant_on_all(use_libc, NULL);
    printf("no newline");
}
