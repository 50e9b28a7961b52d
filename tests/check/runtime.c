/* Faults in the use of <antler.h>. */
#include <antler.h>

#include "corpus.h"

static volatile long shared, cells[ANT_MAX_HARTS];
static ant_lock_t lock, other;
static ant_signal_t done;

static void on_second_hart(ant_thread_fn *function, void (*meanwhile)(void)) {
    ant_thread_t *thread = ant_thread_create(1, function, NULL, 0);
    meanwhile();
    ant_thread_join(thread);
}

static void nothing(void) {}

static void count(void *unused) {
    (void)unused;
    if (!faulty)
        ant_lock(&lock);
    shared++; /* race: unlocked_counter */
    if (!faulty)
        ant_unlock(&lock);
}

PROGRAM(unlocked_counter) {
    ant_on_all(count, NULL);
}

static void count_under(void *unused) {
    (void)unused;
    ant_lock_t *mine = faulty && ant_hart() % 2 ? &other : &lock;
    ant_lock(mine);
    shared++; /* race: wrong_lock */
    ant_unlock(mine);
}

PROGRAM(wrong_lock) {
    ant_on_all(count_under, NULL);
}

static void exchange(void *unused) {
    (void)unused;
    cells[ant_hart()] = 1;
    if (faulty)
        ant_cluster_barrier();
    else
        ant_barrier();
    USE(cells[ant_harts() - 1 - ant_hart()]); /* race: barrier_too_narrow */
}

PROGRAM(barrier_too_narrow) {
    ant_on_all(exchange, NULL);
}

static void relax(void *unused) {
    (void)unused;
    for (int step = 0; step < 3; step++) {
        cells[ant_hart()] = step; /* race: second_barrier_missing */
        ant_barrier();
        USE(cells[(ant_hart() + 1) % ant_harts()]);
        if (!faulty)
            ant_barrier();
    }
}

PROGRAM(second_barrier_missing) {
    ant_on_all(relax, NULL);
}

static void set_byte(void *bytes) {
    ((volatile char *)bytes)[faulty ? ant_hart() / 2 : ant_hart()] = 1; /* race: one_byte */
}

PROGRAM(one_byte) {
    char *bytes = ant_alloc(ANT_CLUSTER, ant_harts());
    ant_on_all(set_byte, bytes);
    ant_free(bytes);
}

static void write_cell(void *unused, size_t index) {
    (void)unused;
    volatile long local[4] = {0};                 /* each task uses the same stack again */
    cells[faulty ? 0 : index] = local[index % 4]; /* race: tasks_on_one_hart */
}

/* The cluster's other harts are busy, so one hart runs all the tasks. */
static void fork_alone(void *unused) {
    if (ant_hart() == 0)
        ant_fork(ANT_THIS_CLUSTER, write_cell, unused, 8);
    ant_barrier();
}

PROGRAM(tasks_on_one_hart) {
    ant_on_all(fork_alone, NULL);
}

static void add_for_hart(void *unused, size_t index) {
    (void)unused;
    cells[faulty ? ant_cluster() : ant_hart()] += (long)index; /* race: sums_by_cluster */
    ant_sleep(1000);
}

PROGRAM(sums_by_cluster) {
    ant_fork(ANT_ALL_CLUSTERS, add_for_hart, NULL, 100);
}

static void produce(void *unused, size_t index) {
    (void)unused;
    cells[index] = 2;
}

static void finish(void *unused) {
    (void)unused;
    ant_signal_set(&done);
}

PROGRAM(result_before_continuation) {
    ant_fork_async(ANT_THIS_CLUSTER, produce, NULL, 2, finish);
    if (!faulty)
        ant_signal_wait(&done);
    USE(cells[1]); /* race: result_before_continuation */
    if (faulty)
        ant_signal_wait(&done);
}

static void read_shared(void *unused) {
    (void)unused;
    USE(shared);
}

PROGRAM(input_changed_after_start) {
    ant_cluster_start(1, read_shared, NULL, &done);
    if (!faulty)
        ant_cluster_wait(&done);
    shared = 5; /* race: input_changed_after_start */
    if (faulty)
        ant_cluster_wait(&done);
}

static uintptr_t leaves(uintptr_t node) {
    if (node >= 16) {
        ant_sleep(3000);
        return cells[faulty ? 0 : node]++; /* race: spawns */
    }
    ant_spawn_t child = ant_spawn(leaves, 2 * node);
    uintptr_t right = leaves(2 * node + 1);
    return ant_join(child) + right;
}

PROGRAM(spawns) {
    USE(leaves(1));
}

static ant_mailbox_t *box;

static void *send_early(void *unused) {
    if (faulty)
        ant_mailbox_send(box, "", 1);
    shared = 1; /* race: written_after_send */
    if (!faulty)
        ant_mailbox_send(box, "", 1);
    return unused;
}

static void receive(void) {
    char message;
    ant_mailbox_receive(box, &message, 1);
    USE(shared);
}

PROGRAM(written_after_send) {
    box = ant_mailbox_create(0, 4);
    on_second_hart(send_early, receive);
}

static ant_semaphore_t semaphore;

static void *post(void *unused) {
    shared = 1;
    ant_semaphore_post(&semaphore, 1);
    return unused;
}

static void sleep_for_it(void) {
    if (faulty)
        ant_sleep(100000);
    else
        ant_semaphore_wait(&semaphore);
    USE(shared); /* race: sleep_is_no_wait */
}

PROGRAM(sleep_is_no_wait) {
    on_second_hart(post, sleep_for_it);
}

static void tick(void *unused) {
    (void)unused;
    cells[0]++;
}

static void *read_ticks(void *unused) {
    ant_sleep(20000);
    USE(cells[faulty ? 0 : 1]); /* race: handler_and_another_hart */
    return unused;
}

static void take_ticks(void) {
    static ant_timer_t timer;
    ant_timer_start(&timer, 0, 5000, tick, NULL);
    while (cells[0] < 10)
        continue;
    ant_timer_stop(&timer);
}

PROGRAM(handler_and_another_hart) {
    cells[0] = 0;
    on_second_hart(read_ticks, take_ticks);
}

static void peek(void *unused) {
    (void)unused;
    if (faulty)
        shared = 1; /* race: not_marked_as_intended */
    ANT_INTENDED_RACE(shared = shared + 1);
}

PROGRAM(not_marked_as_intended) {
    ant_on_all(peek, NULL);
}

static void *lock_both(void *unused) {
    ant_lock(&other);
    if (faulty)
        ant_lock(&lock); /* lock_order: opposite_orders */
    if (faulty || ant_try_lock(&lock))
        ant_unlock(&lock);
    ant_unlock(&other);
    return unused;
}

PROGRAM(opposite_orders) {
    ant_lock(&lock);
    ant_lock(&other);
    ant_unlock(&other);
    ant_unlock(&lock);
    on_second_hart(lock_both, nothing);
}

/* ---- DMA ---- */

static long source[32];

PROGRAM(read_before_dma_wait) {
    volatile long *buffer = ant_alloc(ANT_CLUSTER, sizeof source);
    ant_dma_t dma;
    ant_dma_start(&dma, (void *)buffer, source, sizeof source);
    if (!faulty)
        ant_dma_wait(&dma);
    USE(buffer[3]); /* race: read_before_dma_wait */
    ant_dma_wait(&dma);
    ant_free((void *)buffer);
}

PROGRAM(source_changed_in_flight) {
    long buffer[16];
    ant_dma_t dma;
    ant_dma_start_strided(&dma, buffer, sizeof(long), source, 2 * sizeof(long), sizeof(long), 16);
    ((volatile long *)source)[faulty ? 4 : 5] = 1; /* race: source_changed_in_flight */
    ant_dma_wait(&dma);
}

PROGRAM(dma_never_awaited) {
    static long buffer[32];
    static ant_dma_t dma;
    ant_dma_start(&dma, buffer, source, sizeof source); /* unawaited_dma: dma_never_awaited */
    if (!faulty)
        ant_dma_wait(&dma);
}

/* ---- The heaps ---- */

PROGRAM(scratch_after_free) {
    volatile long *block = ant_alloc(ANT_CLUSTER, 64);
    if (faulty)
        ant_free((void *)block);
    block[5] = 1; /* use_after_free: scratch_after_free */
    if (!faulty)
        ant_free((void *)block);
}

PROGRAM(hart_heap_overrun) {
    volatile char *block = ant_alloc(ANT_HART, 21);
    USE(block[faulty ? 21 : 20]); /* overrun: hart_heap_overrun */
    ant_free((void *)block);
}

PROGRAM(dram_underrun) {
    volatile long *block = ant_alloc(ANT_DRAM, 64);
    USE(block[faulty ? -1 : 0]); /* overrun: dram_underrun */
    ant_free((void *)block);
}

PROGRAM(dma_overrun) {
    void *block = ant_alloc(ANT_CLUSTER, 100);
    ant_dma_copy(block, source, faulty ? 104 : 100); /* overrun: dma_overrun */
    ant_free(block);
}

PROGRAM(scratch_freed_twice) {
    void *volatile block = ant_alloc(ANT_CLUSTER, 64);
    ant_free(block);
    ant_free(faulty ? block : NULL); /* double_free: scratch_freed_twice */
}
