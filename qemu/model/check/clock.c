#include "check/clock.h"

#include "analysis/table.h"
#include "sim/model.h"

#include <stdlib.h>
#include <string.h>

enum { SPARE_SLOTS = 128, MAX_CLOCKS = 1 << 15, SHARED_CLOCKS = 1 << 12 };
_Static_assert(2 * MODEL_MAX_HARTS + SPARE_SLOTS <= 1 << SLOT_BITS, "a cell names a slot");

typedef int32_t __attribute__((vector_size(16), may_alias)) epochs_t;
enum { LANES = sizeof(epochs_t) / sizeof(int32_t) };

struct named_clock {
    struct key key;
    struct clock *clock;
};

static struct {
    int32_t epoch;
    unsigned agents;
} slots[1 << SLOT_BITS];
static unsigned slot_count, slots_used, next_slot;
static unsigned last_slot_of[MODEL_MAX_HARTS];
static struct clock *free_clocks;
static struct table named = TABLE_OF(struct named_clock);
static struct clock *shared[SHARED_CLOCKS]; /* by all that come once the table is full */

void clocks_start(unsigned harts) {
    slot_count = (2 * harts + SPARE_SLOTS) / LANES * LANES;
}

struct clock *clock_new(void) {
    struct clock *clock = free_clocks;
    if (clock) {
        free_clocks = clock->next_free;
        memset(clock->at, 0, slots_used * sizeof *clock->at);
    } else {
        clock = alloc_zeroed(1, sizeof *clock + slot_count * sizeof *clock->at);
    }
    clock->references = 1;
    return clock;
}

struct clock *clock_hold(struct clock *clock) {
    if (clock)
        clock->references++;
    return clock;
}

void clock_drop(struct clock *clock) {
    if (clock && !--clock->references) {
        clock->next_free = free_clocks;
        free_clocks = clock;
    }
}

void clock_join(struct clock *into, const struct clock *from) {
    if (!into || !from)
        return;
    into->version++;
    for (size_t i = 0, count = slots_used; i < count; i += LANES) {
        epochs_t *mine = (epochs_t *)&into->at[i];
        epochs_t theirs = *(const epochs_t *)&from->at[i];
        *mine ^= (*mine ^ theirs) & (theirs > *mine);
    }
}

static struct clock **shared_place(uint64_t object, uint64_t aspect) {
    return &shared[(hash_u64(hash_u64(object) ^ aspect) >> 32) % SHARED_CLOCKS];
}

const struct clock *clock_find(uint64_t object, uint64_t aspect) {
    const struct named_clock *entry = table_find(&named, object, aspect);
    return entry ? entry->clock : *shared_place(object, aspect);
}

struct clock *clock_of(uint64_t object, uint64_t aspect) {
    struct named_clock *entry = named.count < MAX_CLOCKS ? table_get(&named, object, aspect)
                                                         : table_find(&named, object, aspect);
    struct clock **place = entry ? &entry->clock : shared_place(object, aspect);
    if (!*place)
        *place = clock_new();
    return *place;
}

void clock_alias(uint64_t object, uint64_t aspect, struct clock *clock) {
    clock_join(clock, clock_find(object, aspect));
    ((struct named_clock *)table_get(&named, object, aspect))->clock = clock;
}

/* Nothing is lost by taking a slot whose agents all come before the new one anyway. */
static unsigned choose_slot(const struct clock *start, unsigned hart) {
    unsigned slot = last_slot_of[hart];
    if (start && slots_used && !slots[slot].agents && start->at[slot] >= slots[slot].epoch)
        return slot;
    for (unsigned tries = slot_count; tries--;)
        if (!slots[slot = next_slot++ % slot_count].agents)
            break;
    if (slots[slot].agents)
        next_slot++;
    slots_used = (unsigned)max_u64(slots_used, slot + 1);
    return slot;
}

struct agent *agent_new(const struct clock *start, unsigned hart) {
    static uint64_t count;
    struct agent *agent = xrealloc(NULL, sizeof *agent);
    *agent = (struct agent){clock_new(), choose_slot(start, hart), .number = ++count};
    slots[agent->slot].agents++;
    acquire(agent, start);
    agent_tick(agent);
    return agent;
}

void agent_free(struct agent *agent, unsigned hart) {
    slots[last_slot_of[hart] = agent->slot].agents--;
    struct clock *held[] = {agent->clock, agent->fenced, agent->observed, agent->children,
                            agent->taskgroup};
    for (size_t i = 0; i < sizeof held / sizeof(struct clock *); i++)
        clock_drop(held[i]);
    free(agent);
}

void agent_tick(struct agent *agent) {
    if (slots[agent->slot].epoch == INT32_MAX)
        die("CHECK follows at most 2^31 synchronisations of one thread: shorten the run");
    agent->clock->at[agent->slot] = ++slots[agent->slot].epoch;
}

void agent_begin_chunk(struct agent *agent, unsigned hart) {
    if (!agent->before_chunks) {
        agent->before_chunks = clock_new();
        agent->after_chunks = clock_new();
        clock_join(agent->before_chunks, agent->clock);
    }
    clock_join(agent->after_chunks, agent->clock);
    memcpy(agent->clock->at, agent->before_chunks->at, slots_used * sizeof *agent->clock->at);
    unsigned slot = choose_slot(NULL, hart);
    slots[agent->slot].agents--;
    slots[agent->slot = slot].agents++;
    agent_tick(agent);
}

void agent_end_chunks(struct agent *agent) {
    acquire(agent, agent->after_chunks);
    clock_drop(agent->before_chunks);
    clock_drop(agent->after_chunks);
    agent->before_chunks = agent->after_chunks = NULL;
}
