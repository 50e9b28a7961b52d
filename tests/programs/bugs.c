/* Bugs that go unnoticed on most runs. The argument names one. */
#include <antler.h>
#include <limits.h>
#include <string.h>

static int shared;

static void race(void *unused) {
    (void)unused;
    shared++; /* race */
}

static ant_atomic_t ready, waiting;
static ant_semaphore_t wake_up;

/* The sleeper looks, and only then says that it waits. The waker may come in between. */
static void lose_a_wake_up(void *unused) {
    (void)unused;
    if (ant_hart() == 0 && !ant_atomic_load(&ready)) {
        ant_atomic_store(&waiting, 1);
        ant_semaphore_wait(&wake_up);
    } else if (ant_hart() == 1) {
        ant_sleep(200);
        ant_atomic_store(&ready, 1);
        if (ant_atomic_load(&waiting))
            ant_semaphore_post(&wake_up, 1);
    }
}

static ant_lock_t busy, quiet;

static void contend(void *unused) {
    (void)unused;
    ant_lock(&busy);
    ant_sleep(10000);
    ant_unlock(&busy);
}

int main(int argc, char **argv) {
    const char *bug = argv[argc - 1];
    volatile char *block = ant_alloc(ANT_CLUSTER, 20);
    if (strcmp(bug, "race") == 0)
        ant_on_all(race, NULL);
    if (strcmp(bug, "beyond") == 0)
        block[18 + argc] = 1; /* beyond */
    ant_free((void *)block);
    if (strcmp(bug, "freed") == 0)
        block[0] = 1; /* freed */
    if (strcmp(bug, "signed") == 0)
        shared = INT_MAX - 1 + argc; /* signed */
    if (strcmp(bug, "wake-up") == 0)
        ant_on_all(lose_a_wake_up, NULL);
    if (strcmp(bug, "convoy") == 0) {
        ant_name(&busy, "busy");
        ant_name(&quiet, "quiet");
        ant_region_begin("convoy");
        ant_on_all(contend, NULL);
        ant_region_end();
    }
}
