/* Timers, masking, deadlines, and waits that a handler ends. */
#include "target.h"

#include <fenv.h>

/* Long enough for anything to happen in, natively too. */
#define A_WHILE (ant_cycles_per_second() / 2000)
#define SOON (ant_cycles() + A_WHILE)

static ant_timer_t timer;
static ant_semaphore_t semaphore;
static volatile size_t calls;
static volatile uint64_t called_at;

static void count(void *unused) {
    (void)unused;
    called_at = ant_cycles();
    calls = calls + 1;
}

static void post(void *unused) {
    count(unused);
    ant_semaphore_post(&semaphore, 1);
}

CASE(a_timer_ends_a_spin_and_a_sleep) {
    uint64_t due = SOON;
    calls = 0;
    CHECK(ant_timer_start(&timer, due, 0, count, NULL));
    while (!calls)
        continue;
    CHECK(called_at >= due && (hal_timing() == HAL_NATIVE || called_at < due + 1000));
    CHECK(!ant_timer_stop(&timer) && ant_timer_start(&timer, due = SOON, 0, post, NULL));
    ant_semaphore_wait(&semaphore); /* no deadlock, though every hart sleeps */
    CHECK(called_at >= due && calls == 2);
}

static void stop_at_the_fifth(void *self) {
    post(NULL);
    if (calls == 5)
        CHECK(ant_timer_stop(self));
}

CASE(periodic_timers) {
    uint64_t first = SOON;
    calls = 0;
    ant_timer_start(&timer, first, A_WHILE, stop_at_the_fifth, &timer);
    for (int i = 0; i < 5; i++)
        ant_semaphore_wait(&semaphore);
    CHECK(called_at >= first + 4 * A_WHILE);
    CHECK(hal_timing() == HAL_NATIVE || called_at < first + 4 * A_WHILE + 1000); /* no drift */
    CHECK(!ant_semaphore_wait_until(&semaphore, SOON + A_WHILE) && calls == 5);
}

static volatile uintptr_t order;

static void note(void *digit) {
    order = order * 10 + (uintptr_t)digit;
}

CASE(masked_timers_come_later_in_order) {
    ant_timer_t timers[4] = {0};
    ant_irq_state_t outer = ant_irq_mask();
    uint64_t now = ant_cycles();
    for (uintptr_t i = 0; i < 4; i++)
        ant_timer_start(&timers[i], now + (i * 3 % 4) * 100, 0, note, (void *)(i + 1));
    CHECK(ant_timer_stop(&timers[2]));
    ant_irq_restore(ant_irq_mask());
    while (ant_cycles() < now + A_WHILE)
        continue;
    CHECK_EQUAL(order, 0);
    ant_irq_restore(outer);
    while (order < 100)
        continue;
    CHECK_EQUAL(order, 142);
}

static void spoil_floats(void *unused) {
    volatile double x = 1;
    for (int i = 0; i < 4; i++)
        x = x / 3 + x * x;
    count(unused);
}

static __attribute__((noinline)) double sum_until(size_t wanted, long *turns) {
    double a = 0;
    double b = 0;
    long i = 0;
    for (; calls < wanted; i++)
        a += 1, b += 2;
    *turns = i;
    return a + b;
}

CASE(floats_survive_a_handler) {
    long turns;
    calls = 0;
    feclearexcept(FE_ALL_EXCEPT);
    ant_timer_start(&timer, 0, A_WHILE / 10, spoil_floats, NULL);
    double sum = sum_until(20, &turns);
    ant_timer_stop(&timer);
    CHECK(sum == 3.0 * (double)turns && !fetestexcept(FE_ALL_EXCEPT));
}

static ant_mutex_t mutex;
static ant_event_t event;
static ant_signal_t a_signal;

static void *hold_mutex(void *result) {
    ant_mutex_lock(&mutex);
    ant_semaphore_post(&semaphore, 1);
    ant_event_wait(&event);
    ant_mutex_unlock(&mutex);
    ant_signal_set(&a_signal);
    return result;
}

static void *meet_deadlines(void *unused) {
    void *result = NULL;
    ant_event_clear(&event);
    ant_thread_t *thread = ant_thread_create((int)ant_harts() - 1, hold_mutex, &mutex, 0);
    CHECK(ant_semaphore_wait_until(&semaphore, ANT_FOREVER));
    uint64_t began = ant_cycles();
    CHECK(!ant_mutex_lock_until(&mutex, SOON) && !ant_event_wait_until(&event, SOON));
    CHECK(!ant_signal_wait_until(&a_signal, SOON) && !ant_thread_join_until(thread, &result, SOON));
    CHECK(!ant_semaphore_wait_until(&semaphore, 0) && ant_cycles() - began >= 4 * A_WHILE);
    ant_event_set(&event);
    CHECK(ant_event_wait_until(&event, 0) && ant_signal_wait_until(&a_signal, ANT_FOREVER));
    CHECK(!ant_signal_is_set(&a_signal) && ant_mutex_lock_until(&mutex, 0));
    ant_mutex_unlock(&mutex);
    CHECK(ant_thread_join_until(thread, &result, ANT_FOREVER) && result == &mutex);
    return unused;
}

CASE(every_wait_has_a_deadline) {
    meet_deadlines(NULL);
    ant_thread_join(ant_thread_create(ANT_THIS_HART, meet_deadlines, NULL, 0));
}

enum { BOXES = 3, MESSAGES = 40 };
static ant_mailbox_t *boxes[BOXES];

/* Some of its deadlines pass, since a mailbox has one slot. */
static void *send_all(void *number) {
    uint64_t state = (uintptr_t)number;
    for (int i = 0; i < MESSAGES; i++) {
        jitter(&state, 300);
        while (!ant_mailbox_send_until(boxes[(uintptr_t)number % BOXES], &i, sizeof i,
                                       ant_cycles() + 200))
            ant_thread_yield();
    }
    return NULL;
}

CASE(several_mailboxes) {
    ant_thread_t *senders[2 * BOXES];
    int sums[BOXES] = {0};
    int message = 0;
    size_t size;
    for (int i = 0; i < BOXES; i++)
        boxes[i] = ant_mailbox_create(ant_cluster(), 1);
    CHECK_EQUAL(ant_mailbox_receive_any(boxes, BOXES, &message, sizeof message, NULL, SOON), -1);
    CHECK(ant_mailbox_send_until(boxes[1], "", 0, 0) &&
          !ant_mailbox_send_until(boxes[1], "", 0, SOON));
    CHECK(ant_mailbox_receive_until(boxes[1], &message, 0, &size, 0) && size == 0);
    CHECK(!ant_mailbox_receive_until(boxes[1], &message, 0, &size, SOON));

    for (uintptr_t i = 0; i < 2 * BOXES; i++)
        senders[i] = ant_thread_create((int)(i % ant_harts()), send_all, (void *)i, 0);
    for (int i = 0; i < 2 * BOXES * MESSAGES; i++) {
        int box =
            ant_mailbox_receive_any(boxes, BOXES, &message, sizeof message, &size, ANT_FOREVER);
        CHECK(box >= 0 && size == sizeof message);
        sums[box] += message;
    }
    for (int i = 0; i < 2 * BOXES; i++)
        ant_thread_join(senders[i]);
    for (int i = 0; i < BOXES; i++) {
        CHECK_EQUAL(sums[i], MESSAGES * (MESSAGES - 1));
        CHECK(ant_mailbox_try_send(boxes[i], "", 0) && !ant_mailbox_try_send(boxes[i], "", 0));
        ant_mailbox_destroy(boxes[i]);
    }
}

CASE(dma_is_polled_and_calls_back) {
    enum { WORDS = 1024 };
    static uint32_t source[WORDS];
    uint32_t *copy = ant_alloc(ANT_CLUSTER, sizeof source);
    ant_dma_t dma = {0};
    ant_dma_callback_t callback;
    CHECK(ant_dma_poll(&dma));
    source[WORDS - 1] = 1;
    ant_dma_start(&dma, copy, source, sizeof source);
    size_t polls = 0;
    while (!ant_dma_poll(&dma))
        polls++;
    CHECK(copy[WORDS - 1] == 1 && (polls || (hal_timing() != HAL_CHIP && !HAL_BOARD_HAS_DMA)));
    source[WORDS - 1] = 2;
    ant_dma_start(&dma, copy, source, sizeof source);
    CHECK(ant_dma_on_end(&dma, &callback, post, NULL));
    ant_semaphore_wait(&semaphore);
    CHECK_EQUAL(copy[WORDS - 1], 2);
    ant_free(copy);
}
