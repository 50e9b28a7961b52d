/* Vector clocks, and the agents that own them: threads, tasks, handlers and DMA transfers.
 *
 * A clock has a fixed number of slots, which agents take in turn. One that takes a slot seems to
 * come after those that had it before. */
#ifndef MODEL_CHECK_CLOCK_H
#define MODEL_CHECK_CLOCK_H

#include "check/shadow.h"

#include <stdbool.h>
#include <stdint.h>

struct clock {
    struct clock *next_free;
    uint64_t references, version;
    _Alignas(16) int32_t at[];
};

struct agent {
    struct clock *clock;
    unsigned slot;
    uint64_t number;
    struct clock *end; /* what waits for it, if it is a task. It holds no reference */
    bool is_task;      /* its hart may run others like it, one after another */
    bool is_bound;     /* it races with nothing on its own hart */
    bool knows_hart;   /* it has asked, whatever it is */
    bool is_dma;

    /* Its own atomics. */
    struct clock *fenced;   /* its clock at its last release fence */
    struct clock *observed; /* what its next acquire fence will bring */
    uint64_t fence_pc;      /* of a release fence that no store has followed yet */
    const struct clock *last_read;
    uint64_t last_version;
    struct cell flag; /* the last of another's atomic writes that it has read */
    uint32_t flag_read;

    /* OpenMP. */
    uint64_t team; /* 0 outside any */
    unsigned barriers;
    bool is_final;
    struct clock *children, *taskgroup;
    struct enclosing_group *enclosing;
    /* While it has a section, or a chunk that any thread might have got: its clock before the
     * first, and at the end of each. */
    struct clock *before_chunks, *after_chunks;
    uint64_t stack_top;
    const uint64_t *stack_low;
};

void clocks_start(unsigned harts);
struct clock *clock_new(void);
/* These take NULL too. */
struct clock *clock_hold(struct clock *clock);
void clock_drop(struct clock *clock);
void clock_join(struct clock *into, const struct clock *from);

/* The clock of whatever those two numbers name. The first returns NULL if there is none yet. */
const struct clock *clock_find(uint64_t object, uint64_t aspect);
struct clock *clock_of(uint64_t object, uint64_t aspect);
/* From now on, that clock is the object's too. It takes in what the object had. */
void clock_alias(uint64_t object, uint64_t aspect, struct clock *clock);

/* Aspects that are no address. */
enum aspect {
    AS_WORD,
    AS_LOCK,
    AS_READERS,
    AS_OBJECT,
    AS_STARTED,
    AS_ENDED,
    AS_ORDERED,
    AS_BARRIER, /* and the next, in turn */
    AS_OTHER_BARRIER,
};

/* Objects that are no address. */
enum { THE_CRITICAL = 1, THE_ATOMIC, THE_COLLECTIVES, THE_HANDLERS, THE_EXITS, THE_EVENTS };

struct agent *agent_new(const struct clock *start, unsigned hart);
void agent_free(struct agent *agent, unsigned hart);
void agent_tick(struct agent *agent);
/* Makes what it does next concurrent with its earlier chunks; and orders it after them all again.
 */
void agent_begin_chunk(struct agent *agent, unsigned hart);
void agent_end_chunks(struct agent *agent);

static inline void acquire(struct agent *agent, const struct clock *from) {
    clock_join(agent->clock, from);
}

static inline void release(struct agent *agent, struct clock *into) {
    clock_join(into, agent->clock);
    agent_tick(agent);
}

static inline bool happens_before(const struct cell *cell, const struct clock *clock) {
    return cell->epoch <= clock->at[cell->slot];
}

#endif
