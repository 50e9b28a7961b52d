/* Regions whose profile, character and timeline are known. It needs two clusters. */
#include <antler.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 200, LINE = 64, MESSAGES = 12, TASKS = 40, BYTES = 32 << 10, PASSES = 8 };

#define ON_ITS_OWN_LINE __attribute__((aligned(LINE)))
#define APART __attribute__((noinline))

static volatile int packed[LINE / sizeof(int)] ON_ITS_OWN_LINE;
static volatile int padded[ANT_MAX_HARTS][LINE / sizeof(int)] ON_ITS_OWN_LINE;
static volatile int common[LINE / sizeof(int)] ON_ITS_OWN_LINE;

static void count(void *unused) {
    (void)unused;
    unsigned hart = ant_hart();
    for (int i = 0; i < ROUNDS; i++) {
        packed[hart]++; /* falsely shared */
        padded[hart][0]++;
        if (i % 4 == 0)
            common[0]++;
    }
}

static ant_lock_t busy_lock, quiet_lock;
static ant_fair_lock_t fair_lock;
static ant_mutex_t mutex;

static void take_locks(void *unused) {
    (void)unused;
    ant_lock(&busy_lock); /* much wanted */
    ant_sleep(20000);
    ant_unlock(&busy_lock);
    ant_barrier(); /* after the lock */
    ant_fair_lock(&fair_lock);
    ant_sleep(10000);
    ant_fair_unlock(&fair_lock);
    if (ant_hart() == 0) {
        ant_lock(&quiet_lock);
        ant_unlock(&quiet_lock);
    }
}

static void *in_thread(void *unused) {
    ant_mutex_lock(&mutex);
    ant_sleep(5000);
    ant_mutex_unlock(&mutex);
    return unused;
}

static void locks(void) {
    ant_on_all(take_locks, NULL);
    ant_thread_t *first = ant_thread_create(1, in_thread, NULL, 0);
    ant_thread_t *second = ant_thread_create(1, in_thread, NULL, 0);
    ant_thread_join(first);
    ant_thread_join(second);
}

static char *buffers[2];

static void talk(void *box) {
    size_t word = 0;
    for (int i = 0; i < MESSAGES && ant_cluster() == 0; i++) {
        if (i % 2 || !ant_mailbox_try_send(box, &word, sizeof word))
            ant_mailbox_send(box, &word, sizeof word);
    }
    for (int i = 0; i < MESSAGES && ant_cluster() == 1; i++) {
        if (i % 2 || !ant_mailbox_try_receive(box, &word, sizeof word, NULL))
            ant_mailbox_receive(box, &word, sizeof word);
    }
    if (ant_cluster() == 0)
        ant_dma_copy(buffers[1], buffers[0], BYTES);
}

static void task(void *unused, size_t index) {
    (void)unused;
    ant_sleep(100 + index);
}

/* A load, a multiply, a divide, an add and a branch for each line. */
static APART void walk(const char *start) {
    for (int pass = 0; pass < PASSES; pass++) {
        const char *at = start;
        __asm__ volatile(
            "1: lb t0, (%0); mul t0, t0, t0; div t0, t0, t0; addi %0, %0, 64; bne %0, %1, 1b"
            : "+r"(at)
            : "r"(start + BYTES)
            : "t0");
    }
}

static jmp_buf back;

static APART void leap(void) {
    longjmp(back, 1);
}

#define REGION(name, call)                                                                         \
    do {                                                                                           \
        ant_region_begin(name);                                                                    \
        call;                                                                                      \
        ant_region_end();                                                                          \
    } while (0)

int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1) { /* no region at all */
        ant_on_all(count, NULL);
        return 0;
    }
    ant_mailbox_t *box = ant_mailbox_create(1, 4);
    for (unsigned i = 0; i < 2; i++)
        buffers[i] = ant_alloc_in(i, BYTES);

    REGION("sharing", ant_on_all(count, NULL));
    REGION("locks", locks());
    REGION("talk", ant_on_clusters(talk, box));
    REGION("\"tasks\"", REGION("nested", ant_fork(ANT_ALL_CLUSTERS, task, NULL, TASKS)));
    if (!setjmp(back))
        leap();
    REGION("walk", walk(buffers[0]));
    return 0;
}
