/* Decides which hart runs: the earliest, and of equals the first by index. So the order depends on
 * nothing but the program. */
#include "sim/sched.h"

#include "sim/run_queue.h"

enum {
    PHASE_PER_TURN = 32, /* see sched_order_loosely() */
    MAX_TURN = 64,
    QUANTUM_GROWTH = 4,       /* for each quantum that passes without a coherence miss */
    MAX_RUN_CYCLES = 1 << 24, /* even a lone hart's quantum ends, so that progress shows */
};

/* The running hart stays in it, at the time when it began to run. */
static struct run_queue queue;

/* Queues a hart that is not running, or moves it to an earlier time. */
static void enqueue(struct hart *hart, uint64_t time) {
    hart->resume_at = time;
    run_queue_set(&queue, hart->index, time);
    model.others_at = min_u64(model.others_at, time);
}

/* `time` is where the hart is: within a segment, its clock is already at the end. */
static inline void set_limits(struct hart *hart, uint64_t time) {
    uint64_t others = min_u64(model.others_at, time + MAX_RUN_CYCLES);
    hart->limit = min_u64(others + hart->quantum, hart->interrupt_at) - 1;
}

static inline void start_turn(struct hart *hart) {
    uint64_t longest = min_u64(MAX_TURN, model.chip.model_quantum) - 1;
    hart->booking_limit = hart->bookings + min_u64(hart->bookings / PHASE_PER_TURN, longest);
}

static void start_phase(struct hart *hart) {
    hart->bookings = hart->booking_limit = 0;
}

void sched_end_turn(struct hart *hart, uint64_t time) {
    if (model.others_at < time)
        sched_switch(hart, time);
    else
        start_turn(hart);
}

static inline struct hart *resume(size_t index) {
    struct hart *hart = model.harts[index];
    model.others_at = run_queue_earliest_but(&queue, index);
    if (hart->asleep) {
        hart->asleep = false;
        model_wait_until(hart, hart->sleep_activity, hart->resume_at);
        start_phase(hart);
    }
    start_turn(hart);
    set_limits(hart, hart->resume_at);
    return hart;
}

void sched_start(void) {
    run_queue_init(&queue, model.layout.harts);
    for (unsigned i = 0; i < model.layout.harts; i++) {
        model.harts[i]->quantum = model.chip.model_quantum;
        model.harts[i]->wake_at = model.harts[i]->interrupt_at = NEVER;
        for (int source = 0; source < INTERRUPT_SOURCES; source++)
            model.harts[i]->interrupts[source] = NEVER;
        enqueue(model.harts[i], 0);
    }
}

struct hart *sched_first(void) {
    return resume(0);
}

void sched_switch(struct hart *hart, uint64_t time) {
    if (hart->unscheduled)
        return;
    hart->resume_at = time;
    struct hart *next = resume(run_queue_set(&queue, hart->index, time));
    if (next != hart)
        model.hand_off(hart, next);
}

void sched_end_quantum(struct hart *hart) {
    hart->quantum = min_u64(hart->quantum * QUANTUM_GROWTH, model.chip.model_quantum);
    if (model.others_at < hart->clock)
        sched_switch(hart, hart->clock);
    else
        set_limits(hart, hart->clock);
}

/* Harts that contend for a line need short quanta, or each would miss only once a quantum. */
void sched_shrink_quantum(struct hart *hart) {
    hart->quantum = 1;
    hart->limit = min_u64(hart->limit, model.others_at);
}

bool sched_sleep(struct hart *hart, enum hal_activity activity, uint64_t deadline) {
    if (hart->unscheduled)
        return true;
    uint64_t until = min_u64(deadline, hart->wake_at);
    for (int source = 0; hart->interrupt_at != NEVER && source < BY_TIME_SLICE; source++)
        until = min_u64(until, hart->interrupts[source]);
    if (until == hart->wake_at)
        hart->wake_at = NEVER;
    if (until <= hart->clock)
        return true;
    if (until == NEVER && model.others_at == NEVER)
        return false;

    hart->asleep = true;
    hart->sleep_activity = activity;
    sched_switch(hart, until);
    return true;
}

void sched_force_wake(struct hart *hart, uint64_t now) {
    if (!hart->asleep)
        return;
    hart->asleep = false;
    model_wait_until(hart, hart->sleep_activity, now);
    if (hart->clock < hart->resume_at)
        enqueue(hart, hart->clock);
}

void sched_wake(struct hart *waker, struct hart *sleeper, uint64_t arrival) {
    if (sleeper == waker)
        return;
    arrival = max_u64(arrival, sleeper->clock);

    if (sleeper->asleep && arrival < sleeper->resume_at) {
        enqueue(sleeper, arrival);
        start_phase(waker);
        set_limits(waker, waker->clock);
    } else if (!sleeper->asleep || arrival > sleeper->resume_at) {
        sleeper->wake_at = sleeper->wake_at == NEVER ? arrival : max_u64(sleeper->wake_at, arrival);
    }
}

void sched_set_interrupt(struct hart *hart, enum interrupt_source source, uint64_t time) {
    hart->interrupts[source] = time > MODEL_LAST_CYCLE ? NEVER : max_u64(time, 1);
    hart->interrupt_at = NEVER;
    for (int each = 0; each < INTERRUPT_SOURCES; each++)
        hart->interrupt_at = min_u64(hart->interrupt_at, hart->interrupts[each]);
    hart->interrupt_is_due &= hart->interrupt_at <= hart->clock;
    hart->limit = min_u64(hart->limit, hart->interrupt_at - 1);
}

void sched_interrupt(struct hart *sender, struct hart *target, uint64_t arrival) {
    sched_set_interrupt(target, BY_HART, min_u64(target->interrupts[BY_HART], arrival));
    if ((target->spin || target->asleep) && arrival < target->resume_at)
        enqueue(target, max_u64(arrival, target->clock));
    set_limits(sender, sender->clock);
}

void sched_spin(struct hart *hart, const struct iteration *iteration, uint64_t max_count) {
    uint64_t cycles =
        min_u64(min_u64(max_count, MAX_RUN_CYCLES) * iteration->cycles, MAX_RUN_CYCLES);
    uint64_t until = min_u64(hart->clock + cycles, hart->interrupt_at);
    if (hart->unscheduled || hart->clock > MODEL_LAST_CYCLE || until <= hart->clock)
        return;
    hart->spin = iteration;
    sched_switch(hart, until);
    if (!hart->unscheduled)
        sched_skip_iterations(hart, hart->resume_at);
    else if (hart->registers) /* a debugger has let it go on */
        enqueue(hart, min_u64(hart->clock, hart->resume_at));
    hart->spin = NULL;
    start_phase(hart);
}

void sched_skip_iterations(struct hart *hart, uint64_t time) {
    time = min_u64(time, hart->resume_at);
    if (!hart->spin || time <= hart->clock)
        return;
    uint64_t count = divide_up(time - hart->clock, hart->spin->cycles);
    hart->clock += count * hart->spin->cycles;
    hart->instructions += count * hart->spin->instructions;
    for (int i = 0; i < HAL_ACTIVITIES; i++)
        hart->spent[i] += count * hart->spin->spent[i];
    for (int i = 0; i < HART_COUNTS; i++)
        hart->counts[i] += count * hart->spin->counts[i];
}

void sched_end_spin(struct hart *writer, struct hart *spinner, uint64_t time) {
    if (time < spinner->resume_at)
        enqueue(spinner, time);
    start_phase(writer);
    writer->quantum = 1; /* it might write the word again before the spinner has looked */
    set_limits(writer, time - 1);
}
