/* The last hart waits for a flag in each of several ways, and hart 0 sets it after argv[2] cycles.
 * argv[1] is `spins`, for loops that change nothing; `counts`, for some that only look like those;
 * `bounded`, for two that give up after argv[2] turns; `lock`, for all harts at one test-and-set
 * lock; or `forever`.
 *
 * A line has the loop's name, the cycles from the write to the loop's end, the loop's cycles and
 * instructions, and what it returned. */
#include <antler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH(item, array) for (const struct loop *item = array; item->name; item++)

typedef volatile long flag_t;

struct loop {
    const char *name;
    long (*wait)(flag_t *flag);
    bool by_dma;
};

static _Alignas(64) flag_t in_dram[8], other[8];
static const struct loop *current;
static flag_t *shared_flag;
static uint64_t delay, written_at, began_at, ended_at, instructions;
static long returned;

static uint64_t instret(void) {
    unsigned long count;
    __asm__ volatile("rdinstret %0" : "=r"(count));
    return count;
}

static long plain(flag_t *flag) {
    while (!*flag)
        continue;
    return 0;
}

static long fenced(flag_t *flag) {
    while (!*flag)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return 0;
}

static long two_words(flag_t *flag) {
    while (!*other && !*flag)
        continue;
    return 0;
}

static __attribute__((noinline)) long through_the_stack(flag_t *flag) {
    flag_t *volatile spilled = flag;
    return __atomic_load_n(spilled, __ATOMIC_ACQUIRE);
}

static long calling(flag_t *flag) {
    while (!through_the_stack(flag))
        continue;
    return 0;
}

static long amo(flag_t *flag) {
    while (!__atomic_exchange_n(flag, 0, __ATOMIC_RELAXED))
        continue;
    return 0;
}

static long compare_swap(flag_t *flag) {
    while (!__sync_bool_compare_and_swap(flag, 1, 2))
        continue;
    return 0;
}

#if __riscv_xlen == 64
#define LOAD "ld"
#define AMOADD "amoadd.d"
#else
#define LOAD "lw"
#define AMOADD "amoadd.w"
#endif

/* Each of these returns its iterations, or their number modulo 3, and has four instructions. */
#define COUNTING(name, body)                                                                       \
    static long name(flag_t *flag) {                                                               \
        static long ring[3] = {(long)&ring[1], (long)&ring[2], (long)ring};                        \
        long count = 0, *at = ring, seen;                                                          \
        __asm__ volatile("1: " body "; " LOAD " %2, (%3); beqz %2, 1b"                             \
                         : "+r"(count), "+r"(at), "=&r"(seen)                                      \
                         : "r"(flag), "r"(other)                                                   \
                         : "memory");                                                              \
        return count + (at - ring) + other[0];                                                     \
    }
COUNTING(in_a_register, "fence; addi %0, %0, 1")
COUNTING(in_memory, "li %2, 1; " AMOADD " zero, %2, (%4)")
COUNTING(round_a_ring, "fence; " LOAD " %1, (%1)")

static const struct loop spins[] = {{"plain", plain, false},
                                    {"fenced", fenced, false},
                                    {"two_words", two_words, false},
                                    {"calling", calling, false},
                                    {"amo", amo, false},
                                    {"compare_swap", compare_swap, false},
                                    {"by_dma", plain, true},
                                    {0}};
static const struct loop counts[] = {{"in_a_register", in_a_register, false},
                                     {"in_memory", in_memory, false},
                                     {"round_a_ring", round_a_ring, false},
                                     {0}};

static void write_or_wait(void *unused) {
    static const long one = 1;
    (void)unused;
    if (ant_hart() == 0) {
        ant_sleep(delay);
        written_at = ant_cycles();
        if (current->by_dma)
            ant_dma_copy((void *)shared_flag, &one, sizeof one);
        else
            *shared_flag = 1;
    } else if (ant_hart() == ant_harts() - 1) {
        began_at = ant_cycles();
        uint64_t before = instret();
        long result = current->wait(shared_flag);
        uint64_t after = instret();
        ended_at = ant_cycles();
        instructions = after - before;
        returned = result;
    }
}

static void try(const struct loop *loop, const char *place, flag_t *flag) {
    current = loop;
    shared_flag = flag;
    *flag = *other = 0;
    ant_on_all(write_or_wait, NULL);
    printf("%s/%s %lld %llu %llu %ld\n", loop->name, place, (long long)(ended_at - written_at),
           (unsigned long long)(ended_at - began_at), (unsigned long long)instructions, returned);
}

static void take_lock(void *unused) {
    (void)unused;
    for (int i = 0; i < 20; i++) {
        while (__atomic_exchange_n(in_dram, 1, __ATOMIC_ACQUIRE))
            continue;
        for (int j = 0; j < 100; j++)
            ++*other;
        __atomic_store_n(in_dram, 0, __ATOMIC_RELEASE);
    }
}

static __attribute__((noinline)) long count_up(long limit) {
    long up = 0;
    while (up != limit && !*in_dram)
        up++;
    return up;
}

static __attribute__((noinline)) int count_down(int down) {
    while (down > -4 && !*in_dram)
        down -= 5;
    return down;
}

static void wait_in_vain(long limit) {
    long up = 0;
    int down = 0;
    for (int round = 0; round < 20; round++) {
        up = count_up(limit);
        down = count_down((int)limit);
    }
    printf("up %ld down %d\n", up, down);
}

int main(int argc, char **argv) {
    flag_t *in_scratch = ant_alloc(ANT_CLUSTER, sizeof *in_scratch);
    delay = argc > 2 ? strtoull(argv[2], NULL, 0) : 0;
    if (strcmp(argv[1], "forever") == 0)
        return (int)fenced(in_dram);
    if (strcmp(argv[1], "bounded") == 0)
        return wait_in_vain((long)delay), 0;
    if (strcmp(argv[1], "lock") == 0) {
        ant_on_all(take_lock, NULL);
        return printf("%ld\n", *other) < 0;
    }
    ant_region_begin("all");
    EACH(loop, strcmp(argv[1], "spins") == 0 ? spins : counts) {
        try(loop, "dram", in_dram);
        try(loop, "scratch", in_scratch);
    }
    ant_region_end();
}
