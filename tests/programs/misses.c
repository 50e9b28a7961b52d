/* Regions whose misses and traffic are known. It needs four clusters, unless it has an argument. */
#include <antler.h>
#include <string.h>

enum { LINES = 4096, BYTES = 1 << 16, ROUNDS = 100 };

/* Every other line, so that no prefetcher sees a stream. */
static volatile char lines[LINES][128] __attribute__((aligned(64)));
static unsigned counter __attribute__((aligned(64)));
char cleared[4 * BYTES];

static __attribute__((noinline)) void walk(void) {
    for (int i = 0; i < LINES; i++) {
        (void)lines[i][0]; /* every load misses */
        (void)lines[i][8];
    }
}

static void share(void *unused) {
    (void)unused;
    for (int i = 0; i < ROUNDS; i++) {
        __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED); /* the line changes hands */
        ant_sleep(300);
    }
}

int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1) {
        walk();
        return 0;
    }
    ant_region_begin("walk");
    walk();
    ant_region_end();

    ant_region_begin("clear");
    for (size_t at = 0; at < sizeof cleared; at += 256)
        memset(&cleared[at], argc, (size_t)argc * 32); /* in the library */
    ant_region_end();

    ant_region_begin("share");
    ant_on_all(share, NULL);
    ant_region_end();

    char *from = ant_alloc_in(0, BYTES);
    char *to = ant_alloc_in(3, BYTES);
    ant_region_begin("copy");
    ant_dma_copy(to, from, BYTES);
    ant_region_end();
    return 0;
}
