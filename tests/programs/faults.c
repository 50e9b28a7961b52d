/* Commits the fault that its argument names, on the last hart. */
#include <antler.h>
#include <assert.h>
#include <stdlib.h>
#include <string.h>

static ant_lock_t held;

static __attribute__((noinline)) void commit(const char *fault) {
    if (strcmp(fault, "store") == 0)
        *(volatile int *)8 = 1; /* store */
    if (strcmp(fault, "illegal") == 0)
        __asm__ volatile("unimp"); /* illegal */
    if (strcmp(fault, "assert") == 0)
        assert(!*fault); /* assert */
    if (strcmp(fault, "stranger") == 0)
        ant_unlock(&held); /* stranger */
    if (strcmp(fault, "deadlock") == 0)
        ant_lock(&held); /* deadlock */
    if (strcmp(fault, "free") == 0) {
        void *block = ant_alloc(ANT_CLUSTER, 8);
        ant_free(block);
        ant_free(block); /* free */
    }
    while (strcmp(fault, "loop") == 0)
        __asm__ volatile("" : : : "memory"); /* loop */
}

static void work(void *fault) {
    if (ant_hart() == ant_harts() - 1)
        commit(fault); /* caller */
    ant_barrier();
}

int main(int argc, char **argv) {
    ant_lock(&held);
    ant_on_all(work, argv[argc - 1]);
}
