/* Commits the fault that its argument names, on the last hart. */
#include <antler.h>
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#ifdef __riscv
#define ILLEGAL "csrw cycle, zero"
#else
#define ILLEGAL ""
#endif

static ant_lock_t held;
static ant_mutex_t mutex;
static int *volatile pointer;

static __attribute__((noinline)) int recurse(int depth) {
    volatile int frame[10]; /* with the return address, it leaves no word unwritten */
    for (int i = 0; i < 10; i++)
        frame[i] = depth;
    return depth ? recurse(depth - 1) + frame[0] : 0; /* recurse */
}

static void *overflow(void *unused) {
    recurse(18);
    ant_thread_yield();
    return unused;
}

static void *take_mutex(void *unused) {
    ant_mutex_lock(&mutex); /* mutex */
    return unused;
}

static void in_thread(ant_thread_fn *function, size_t stack_size) {
    ant_thread_t *thread = ant_thread_create(ANT_THIS_HART, function, NULL, stack_size);
    ant_name(thread, "helper");
    ant_thread_join(thread); /* join */
    __asm__ volatile("");    /* no tail call, so that this frame shows */
}

static __attribute__((noinline)) void commit(const char *fault) {
    if (strcmp(fault, "store") == 0)
        pointer[2] = 1; /* store */
    if (strcmp(fault, "illegal") == 0)
        __asm__ volatile(ILLEGAL); /* illegal */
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
    if (strcmp(fault, "scratch") == 0) {
        pointer = ant_alloc(ANT_CLUSTER, 3000000);
        *pointer = 1; /* scratch */
    }
    if (strcmp(fault, "recurse") == 0)
        recurse(1 << 20);
    if (strcmp(fault, "overflow") == 0)
        in_thread(overflow, 768);
    if (strcmp(fault, "threads") == 0) {
        ant_mutex_lock(&mutex);
        in_thread(take_mutex, 0);
    }
    if (strcmp(fault, "loop") == 0)
        while (!pointer) /* loop */
            continue;
}

static void work(void *fault) {
    if (ant_hart() == ant_harts() - 1)
        commit(fault); /* caller */
    ant_barrier();     /* barrier */
    __asm__ volatile("");
}

int main(int argc, char **argv) {
    ant_name(&held, "held");
    ant_name(&mutex, "queue");
    ant_lock(&held);
    ant_on_all(work, argv[argc - 1]);
}
