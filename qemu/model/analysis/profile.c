/* PROFILE: cycles and misses by address, waits by the line that called for them, locks, traffic and
 * events. */
#include "analysis/analysis.h"

#include <string.h>

struct tally {
    struct key key;
    uint64_t first, second;
};

struct missed {
    struct key key;
    struct misses sum;
};

static struct table missed = TABLE_OF(struct missed); /* instruction, line */
static struct table code = TABLE_OF(struct tally);    /* segment: execution, stalls */
static struct table waits = TABLE_OF(struct tally);   /* line, callee: cycles, waits */
static struct table locks = TABLE_OF(struct tally);   /* lock, line: cycles, waits */
static struct table traffic = TABLE_OF(struct tally); /* from, to: bytes, transfers */
static uint64_t events[HAL_EVENTS];

static void add(struct table *table, uint64_t a, uint64_t b, uint64_t first, uint64_t second) {
    struct tally *tally = table_get(table, a, b);
    tally->first += first;
    tally->second += second;
}

void profile_charge(const struct observer *observer, enum use use, uint64_t cycles) {
    if (use == WAITING)
        add(&waits, threads_waiter(observer)->line, threads_waiter(observer)->callee, cycles, 1);
    else
        add(&code, observer->site->segment->start, 0, use != STALLED ? cycles : 0,
            use == STALLED ? cycles : 0);
}

/* Waits for other locks on the way to a lock are part of the wait for that one. */
void profile_event(const struct observer *observer, const struct event *event) {
    struct thread *thread = observer->thread;
    events[event->kind] += window_is_open;
    if (event->kind != HAL_EVENT_CONTEND || thread->lock.depth)
        return;
    thread->lock.depth = thread->depth;
    thread->lock.address = event->object;
    thread->lock.line = source_of(observer, innermost(thread)->return_to - 1);
    thread->lock.since = observer->now;
}

void profile_segment(const struct observer *observer) {
    struct thread *thread = observer->thread;
    if (thread->lock.depth <= thread->depth)
        return;
    uint64_t since = max_u64(thread->lock.since, observer->opened);
    if (window_is_open)
        add(&locks, thread->lock.address, thread->lock.line, observer->now - since, 1);
    thread->lock.depth = 0;
}

void profile_misses(const struct observer *observer, uint64_t pc, struct misses misses) {
    struct missed *tally = table_get(&missed, pc, source_of(observer, pc));
    tally->sum.l1 += misses.l1;
    tally->sum.l2 += misses.l2;
    tally->sum.coherence += misses.coherence;
    tally->sum.fetch += misses.fetch;
}

void profile_traffic(int from, int to, uint64_t bytes) {
    add(&traffic, recorded_place(from), recorded_place(to), bytes, 1);
}

void profile_record(void) {
    each_entry (struct tally, each, &code)
        record("code", each->key.a, each->first, each->second);
    each_entry (struct missed, each, &missed)
        record("miss", each->key.a, each->key.b, each->sum.l1, each->sum.l2, each->sum.coherence,
               each->sum.fetch);
    each_entry (struct tally, each, &waits)
        record("wait", each->key.a, each->key.b, each->first, each->second);
    each_entry (struct tally, each, &locks)
        record("lock", each->key.a, recorded_place(network_place_of(each->key.a)), each->key.b,
               each->first, each->second);
    each_entry (struct tally, each, &traffic)
        record("traffic", each->key.a, each->key.b, each->first);
    record_list("events", events, HAL_EVENTS);
}

void profile_reset(void) {
    table_clear(&code);
    table_clear(&missed);
    table_clear(&waits);
    table_clear(&locks);
    table_clear(&traffic);
    memset(events, 0, sizeof events);
}
