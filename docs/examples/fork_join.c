/* Fork and join, three ways: RTM, ARTM with a continuation, and recursive spawns. */
#include <antler.h>
#include <stdio.h>

enum { COUNT = 20 };

static uintptr_t values[COUNT], sum;

static uintptr_t fib(uintptr_t n) {
    if (n <= 2)
        return 1;
    ant_spawn_t child = ant_spawn(fib, n - 1);
    uintptr_t other = fib(n - 2);
    return ant_join(child) + other;
}

static void compute(void *unused, size_t index) {
    (void)unused;
    values[index] = fib(index + 1);
}

static void square(void *unused, size_t index) {
    (void)unused;
    values[index] *= values[index];
}

/* The hart that ends the last task comes here. */
static void add_up(void *done) {
    for (size_t i = 0; i < COUNT; i++)
        sum += values[i];
    ant_signal_set(done);
}

int main(void) {
    ant_signal_t done = {0};
    ant_fork(ANT_ALL_CLUSTERS, compute, NULL, COUNT);
    ant_fork_async(ANT_ALL_CLUSTERS, square, &done, COUNT, add_up);
    ant_signal_wait(&done);
    printf("the squares of %u Fibonacci numbers sum to %zu\n", COUNT, (size_t)sum);
}
