/* Decides which hart runs. Those that could run wait in a heap ordered by (time, index), so the
 * order depends on nothing but the program. */
#include "model.h"

enum {
    QUANTUM_GROWTH = 4,     /* for each quantum that passes without a coherence miss */
    LONGEST_TURN = 1 << 24, /* even a lone hart looks up now and then, so that progress shows */
};

static bool earlier(const struct hart *a, const struct hart *b) {
    return a->resume_at != b->resume_at ? a->resume_at < b->resume_at : a->index < b->index;
}

static void place(struct model *model, struct hart *hart, unsigned at) {
    model->queue[at] = hart;
    hart->queue_place = at;
}

/* Queues a hart, or moves a queued one to an earlier time. */
static void enqueue(struct model *model, struct hart *hart, uint64_t time) {
    unsigned at = hart->queue_place ? hart->queue_place : ++model->queued;
    hart->resume_at = time;
    for (; at > 1 && earlier(hart, model->queue[at / 2]); at /= 2)
        place(model, model->queue[at / 2], at);
    place(model, hart, at);
}

static struct hart *dequeue(struct model *model) {
    struct hart *first = model->queue[1];
    struct hart *last = model->queue[model->queued--];
    unsigned at = 1;
    for (unsigned child = 2; child <= model->queued; at = child, child *= 2) {
        if (child < model->queued && earlier(model->queue[child + 1], model->queue[child]))
            child++;
        if (!earlier(model->queue[child], last))
            break;
        place(model, model->queue[child], at);
    }
    place(model, last, at);
    first->queue_place = 0;
    return first;
}

static void set_limit(const struct model *model, struct hart *hart) {
    hart->limit = hart->clock + LONGEST_TURN;
    if (model->queued)
        hart->limit = min_u64(hart->limit, model->queue[1]->resume_at + hart->quantum - 1);
}

void sched_start(struct model *model) {
    for (unsigned i = 0; i < model->layout.harts; i++) {
        model->harts[i]->quantum = model->chip.model_quantum;
        model->harts[i]->wake_at = NEVER;
        enqueue(model, model->harts[i], 0);
    }
}

struct hart *sched_next(struct model *model) {
    struct hart *hart = dequeue(model);
    if (hart->asleep) {
        hart->asleep = false;
        hart->spent[hart->sleep_activity] += hart->resume_at - hart->clock;
        hart->clock = hart->resume_at;
    }
    set_limit(model, hart);
    return hart;
}

static void run_next(struct model *model, struct hart *hart) {
    struct hart *next = sched_next(model);
    if (next != hart)
        model->hand_over(hart, next);
}

void sched_yield_to_earlier(struct model *model, struct hart *hart) {
    if (model->queued && model->queue[1]->resume_at < hart->clock && !hart->out_of_turn) {
        enqueue(model, hart, hart->clock);
        run_next(model, hart);
    }
}

void sched_end_quantum(struct model *model, struct hart *hart) {
    hart->quantum = min_u64(hart->quantum * QUANTUM_GROWTH, model->chip.model_quantum);
    sched_yield_to_earlier(model, hart);
    set_limit(model, hart);
}

/* Harts that fight over a line must take short turns, or each would miss only once a quantum. */
void sched_shrink_quantum(struct model *model, struct hart *hart) {
    hart->quantum = 1;
    set_limit(model, hart);
}

bool sched_sleep(struct model *model, struct hart *hart, enum hal_activity activity,
                 uint64_t deadline) {
    if (hart->out_of_turn)
        return true;
    uint64_t until = min_u64(deadline, hart->wake_at);
    if (until == hart->wake_at)
        hart->wake_at = NEVER;
    if (until <= hart->clock)
        return true;
    if (until == NEVER && !model->queued)
        return false;

    hart->asleep = true;
    hart->sleep_activity = activity;
    if (until != NEVER)
        enqueue(model, hart, until);
    run_next(model, hart);
    return true;
}

void sched_rouse(struct model *model, struct hart *hart, uint64_t now) {
    if (!hart->asleep)
        return;
    uint64_t time = max_u64(hart->clock, now);
    hart->asleep = false;
    hart->spent[hart->sleep_activity] += time - hart->clock;
    hart->clock = time;
    if (!hart->queue_place || time < hart->resume_at)
        enqueue(model, hart, time);
}

void sched_wake(struct model *model, struct hart *waker, struct hart *sleeper) {
    if (sleeper == waker)
        return;
    uint64_t arrival = waker->clock + model->chip.wake_latency;
    if (sleeper->cluster != waker->cluster)
        arrival += network_one_way(model, waker->cluster, sleeper->cluster);
    arrival = max_u64(arrival, sleeper->clock);

    if (sleeper->asleep && (!sleeper->queue_place || arrival < sleeper->resume_at)) {
        enqueue(model, sleeper, arrival);
        set_limit(model, waker);
    } else if (!sleeper->asleep || arrival > sleeper->resume_at) {
        sleeper->wake_at = sleeper->wake_at == NEVER ? arrival : max_u64(sleeper->wake_at, arrival);
    }
}
