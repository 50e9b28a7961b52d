/* Every hart counts in a byte of one cache line. */
#include <antler.h>

enum { LINE = 64, ROUNDS = 500 };

static volatile char line[LINE] __attribute__((aligned(LINE)));

static void count(void *unused) {
    (void)unused;
    volatile char *mine = &line[ant_hart() % LINE];
    for (int i = 0; i < ROUNDS; i++)
        ++*mine;
}

int main(void) {
    ant_region_begin("count");
    ant_on_all(count, NULL);
    ant_region_end();
    return 0;
}
