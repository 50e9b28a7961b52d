/* A program without a C library that uses teams, locks, barriers, heaps, forks of both kinds,
 * spawns, DMA and mailboxes. With the argument `trap`, it traps. */
#include <antler.h>

#include <stdio.h>
#include <string.h>

enum { TASKS = 8 };

static ant_lock_t lock;
static ant_signal_t done;
static unsigned count;

static void add(void *unused, size_t index) {
    (void)unused;
    ant_lock(&lock);
    count += index;
    ant_unlock(&lock);
}

static void check_in(void *unused) {
    add(unused, 1);
    ant_barrier();
}

static void finish(void *unused) {
    (void)unused;
    ant_signal_set(&done);
}

static uintptr_t fib(uintptr_t n) {
    if (n < 2)
        return n;
    ant_spawn_t other = ant_spawn(fib, n - 1);
    uintptr_t mine = fib(n - 2);
    return mine + ant_join(other);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "trap") == 0)
        __builtin_trap();
    ant_on_all(check_in, NULL);
    ant_fork(ANT_ALL_CLUSTERS, add, NULL, TASKS);
    ant_fork_async(ANT_ALL_CLUSTERS, add, NULL, TASKS, finish);
    ant_signal_wait(&done);

    unsigned *copy = ant_alloc(ANT_CLUSTER, sizeof *copy);
    ant_mailbox_t *box = ant_mailbox_create(0, 1);
    unsigned received = 0;
    ant_dma_copy(copy, &count, sizeof count);
    ant_mailbox_send(box, copy, sizeof *copy);
    ant_mailbox_receive(box, &received, sizeof received);
    ant_free(copy);
    puts(received == ant_harts() + TASKS * (TASKS - 1) && fib(10) == 55 ? "right" : "wrong");
    return 3;
}
