/* PROFILE: cycles by address, waits by the line that called for them, locks, and traffic. */
#include "analyses.h"

struct tally {
    struct key key;
    uint64_t first, second;
};

static struct table code = TABLE_OF(struct tally);    /* segment: execution, stalls */
static struct table waits = TABLE_OF(struct tally);   /* line, service: cycles, waits */
static struct table locks = TABLE_OF(struct tally);   /* lock, line: cycles, waits */
static struct table traffic = TABLE_OF(struct tally); /* from, to: bytes, transfers */

static void add(struct table *table, uint64_t a, uint64_t b, uint64_t first, uint64_t second) {
    struct tally *tally = table_get(table, a, b);
    tally->first += first;
    tally->second += second;
}

void profile_charge(const struct watch *watch, enum use use, uint64_t cycles) {
    if (use == WAITING)
        add(&waits, innermost(watch)->line, innermost(watch)->service, cycles, 1);
    else
        add(&code, watch->site->segment->start, 0, use == EXECUTING ? cycles : 0,
            use == STALLED ? cycles : 0);
}

/* A call that takes a lock counts, from start to end, if it had to wait at all. The locks that it
 * takes on the way are part of it. */
void profile_locks(const struct watch *watch) {
    struct context *context = watch->context;
    enum role role = watch->site->role;
    if (context->lock.depth > context->depth) {
        uint64_t since = max_u64(context->lock.since, watch->opened);
        if (context->lock.contended && window_is_open)
            add(&locks, context->lock.address, context->lock.line, watch->now - since, 1);
        context->lock.depth = 0;
    }
    if (role != ROLE_LOCK && role != ROLE_CONTEND)
        return;
    if (!context->lock.depth) {
        context->lock.depth = context->depth;
        context->lock.address = role == ROLE_CONTEND ? watch->atomic : 0;
        context->lock.line = line_behind(watch, innermost(watch)->return_to - 1);
        context->lock.since = watch->now;
        context->lock.contended = false;
    }
    context->lock.contended |= role == ROLE_CONTEND;
}

void profile_traffic(int from, int to, uint64_t bytes) {
    add(&traffic, noted_place(from), noted_place(to), bytes, 1);
}

void profile_note(void) {
    each_entry (struct tally, each, &code)
        note("code", each->key.a, each->first, each->second);
    each_entry (struct tally, each, &waits)
        note("wait", each->key.a, each->key.b, each->first, each->second);
    each_entry (struct tally, each, &locks)
        note("lock", each->key.a, noted_place(network_place_of(&machine.model, each->key.a)),
             each->key.b, each->first, each->second);
    each_entry (struct tally, each, &traffic)
        note("traffic", each->key.a, each->key.b, each->first);
}

void profile_forget(void) {
    table_clear(&code);
    table_clear(&waits);
    table_clear(&locks);
    table_clear(&traffic);
}
