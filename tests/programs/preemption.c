/* Threads that spin, and what an interrupt costs. The first argument says which. */
#include <antler.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 12, ROUNDS = 3 };

static volatile long turn;
static volatile uint64_t before, entered_at;

/* Every second one keeps a sum in a register, and a rounding mode, while it spins. */
static void *take_turns(void *argument) {
    long me = (long)argument;
    fesetround(me % 4 == 1 ? FE_UPWARD : FE_TONEAREST); /* soft floating point refuses */
    int mode = fegetround();
    for (long mine = me; mine < (long)ROUNDS * THREADS; mine += THREADS) {
        double sum = 0;
        long count = 0;
        while (me % 2 && turn != mine && count < 200000)
            sum += 1, count++;
        while (turn != mine)
            continue;
        if (sum != (double)count || fegetround() != mode)
            abort();
        turn = mine + 1;
    }
    return NULL;
}

static void *do_nothing(void *unused) {
    turn = -1;
    return unused;
}

static void on_pthreads(void *(*function)(void *), long count) {
    pthread_t threads[THREADS];
    for (long i = 1; i < count; i++)
        pthread_create(&threads[i], NULL, function, (void *)i);
    function(NULL);
    for (long i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
}

/* Two threads take the same turns of a loop, with and without being pre-empted. Counting a switch
 * takes no instruction of its own. */
static void *count_switches(void *me) {
    static void *volatile last;
    long switches = 0;
    for (long turns = 500000; turns; turns--) {
        switches += last != me;
        last = me;
    }
    __atomic_fetch_add(&turn, switches, __ATOMIC_RELAXED);
    return NULL;
}

static __attribute__((noinline)) void time_entry(void *unused) {
    (void)unused;
    entered_at = ant_cycles();
    for (char byte; ant_uart_try_get(&byte);)
        continue;
}

static void wait_in_handler(void *unused) {
    (void)unused;
    ant_sleep(1000); /* handler */
    turn = 1;
}

int main(int argc, char **argv) {
    static ant_timer_t timer;
    const char *what = argv[argc - 1];
    if (strcmp(what, "pthreads") == 0)
        on_pthreads(take_turns, THREADS);
    if (strcmp(what, "openmp") == 0) {
#pragma omp parallel for num_threads(THREADS)
        for (long i = 0; i < THREADS; i++)
            take_turns((void *)i);
    }
    if (strcmp(what, "cooperative") == 0) {
        ant_thread_t *thread = ant_thread_create(ANT_THIS_HART, do_nothing, NULL, 0);
        for (uint64_t end = ant_cycles() + 2000000; ant_cycles() < end;)
            continue;
        printf("%ld\n", turn);
        ant_thread_join(thread);
    }
    if (strcmp(what, "switches") == 0)
        on_pthreads(count_switches, 2);
    if (strcmp(what, "timer") == 0 || strcmp(what, "uart") == 0) {
        ant_irq_state_t state = ant_irq_mask();
        if (*what == 't')
            ant_timer_start(&timer, 0, 0, time_entry, NULL);
        else
            ant_irq_attach(ANT_UART_IRQ, 0, time_entry, NULL);
        for (uint64_t end = ant_cycles() + 100000; ant_cycles() < end;)
            continue;
        before = ant_cycles();
        ant_irq_restore(state);
        while (!entered_at)
            continue;
        uint64_t by_interrupt = entered_at - before;
        before = ant_cycles();
        time_entry(NULL); /* this call stands for the instruction that unmasks */
        printf("%d\n", (int)(by_interrupt - (entered_at - before)));
    }
    if (strcmp(what, "wait") == 0) {
        ant_timer_start(&timer, ant_cycles() + 10000, 0, wait_in_handler, NULL);
        while (!turn) /* interrupted */
            continue;
    }
    printf("%ld\n", turn);
}
