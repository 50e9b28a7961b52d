/* The shared-memory programs of the validation set. The harts divide a fixed amount of work, but
 * for the chase and the barriers, which each does whole. Prints each program's name and cycles. */
#include <antler.h>
#include <stdio.h>

enum { LINE = 64, MAX_HARTS = 4 };
enum { WORDS = 2048, NODES = 512, ADDS = 1024, ATOMICS = 512, LOCKS = 256, BARRIERS = 48 };
enum { CELLS = 512, SWEEPS = 4, FIB_OF = 11, FIB = 89 };

static _Alignas(LINE) long sums[WORDS], left[WORDS], right[WORDS];
static struct node { _Alignas(LINE) struct node *next; } nodes[NODES];
static _Alignas(LINE) volatile long neighbours[MAX_HARTS];
static _Alignas(LINE) ant_atomic_t counter;
static _Alignas(LINE) ant_lock_t lock;
static _Alignas(LINE) long guarded;
static _Alignas(LINE) long cells[2][CELLS];

static void add_share(void *unused) {
    (void)unused;
    size_t share = WORDS / ant_harts();
    for (size_t i = ant_hart() * share, end = i + share; i < end; i++)
        sums[i] = left[i] + right[i] + 1;
}

static bool stream(void) {
    ant_on_all(add_share, NULL);
    return sums[0] == 1 && sums[WORDS / ant_harts() * ant_harts() - 1] == 1;
}

static void go_round(void *laps) {
    const struct node *first = &nodes[ant_hart() * NODES / MAX_HARTS];
    const struct node *node = first;
    for (int i = 0; i < NODES; i++)
        node = node->next;
    ant_atomic_add(laps, node == first);
}

static bool chase(void) {
    ant_atomic_t laps = {0};
    ant_on_all(go_round, &laps);
    return ant_atomic_load(&laps) == ant_harts();
}

/* Some work of the hart's own, between two accesses to what is shared. */
static void think(void) {
    __asm__ volatile(".rept 12; nop; .endr");
}

static void add_to_own_word(void *unused) {
    (void)unused;
    volatile long *own = &neighbours[ant_hart()];
    for (unsigned i = ADDS / ant_harts(); i; i--, think())
        ++*own;
}

static bool false_sharing(void) {
    ant_on_all(add_to_own_word, NULL);
    return neighbours[ant_harts() - 1] == ADDS / ant_harts();
}

static void add_atomically(void *unused) {
    (void)unused;
    for (unsigned i = ATOMICS / ant_harts(); i; i--, think())
        ant_atomic_add(&counter, 1);
}

static bool atomic(void) {
    ant_on_all(add_atomically, NULL);
    return ant_atomic_load(&counter) == ATOMICS / ant_harts() * ant_harts();
}

static void add_under_lock(void *unused) {
    (void)unused;
    for (unsigned i = LOCKS / ant_harts(); i; i--, think()) {
        ant_lock(&lock);
        guarded++;
        ant_unlock(&lock);
    }
}

static bool locked(void) {
    ant_on_all(add_under_lock, NULL);
    return guarded == LOCKS / ant_harts() * ant_harts();
}

static void meet(void *unused) {
    (void)unused;
    for (int i = 0; i < BARRIERS; i++, think())
        ant_barrier();
}

static bool barriers(void) {
    ant_on_all(meet, NULL);
    return true;
}

/* Each sweep reads what other harts wrote in the one before. */
static bool omp_loops(void) {
    long total = 0;
#pragma omp parallel
    {
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
#pragma omp for schedule(static)
            for (int i = 0; i < CELLS; i++)
                cells[!(sweep & 1)][i] = cells[sweep & 1][CELLS - 1 - i] + 1;
        }
#pragma omp for schedule(dynamic, 16) reduction(+ : total)
        for (int i = 0; i < CELLS; i++)
            total += cells[SWEEPS & 1][i];
    }
    return total == SWEEPS * CELLS;
}

static int fib(int n) {
    if (n < 2)
        return n;
    int a;
#pragma omp task shared(a)
    a = fib(n - 1);
    int b = fib(n - 2);
#pragma omp taskwait
    return a + b;
}

static bool omp_tasks(void) {
    int result;
#pragma omp parallel
#pragma omp single
    result = fib(FIB_OF);
    return result == FIB;
}

static const struct program {
    const char *name;
    bool (*run)(void);
} programs[] = {
    {"stream", stream},       {"chase", chase},         {"false-sharing", false_sharing},
    {"atomic", atomic},       {"lock", locked},         {"barriers", barriers},
    {"omp-loops", omp_loops}, {"omp-tasks", omp_tasks},
};

enum { PROGRAMS = sizeof programs / sizeof *programs };

int main(void) {
    for (int i = 0; i < NODES; i++) /* one ring through all, by Hull and Dobell's theorem */
        nodes[i].next = &nodes[(i * 165 + 77) % NODES];

    uint64_t cycles[PROGRAMS];
    for (int i = 0; i < PROGRAMS; i++) {
        uint64_t start = ant_cycles();
        if (!programs[i].run())
            return 1 + i;
        cycles[i] = ant_cycles() - start;
    }
    for (int i = 0; i < PROGRAMS; i++)
        printf("%s %u\n", programs[i].name, (unsigned)cycles[i]);
}
