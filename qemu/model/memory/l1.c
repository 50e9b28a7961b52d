#include "memory/l1.h"

#include "memory/coherence.h"
#include "memory/memory.h"
#include "memory/mshr.h"
#include "memory/prefetch.h"
#include "network/network.h"
#include "sim/sched.h"

/* Puts the line in `way`'s place, by a request that leaves at `time`. Returns when it has arrived,
 * and the line that it replaces has left. */
static inline uint64_t fill(const struct request *request, struct cache_set set, uint64_t *way,
                            unsigned flags, uint64_t time) {
    const struct directory *directory = &hierarchy.l1_directory;
    struct hart *hart = request->hart;
    flags |= TAG_VALID | (request->write ? TAG_DIRTY : 0);
    uint64_t victim = cache_promote(set, way, tag_of(request->line, flags));
    if (request->has_copy) {
        time = coherence_request(request, time);
        directory_entry(directory, request->line)->dirty = true;
        return time;
    }
    if (victim & TAG_VALID)
        directory_remove(directory, tag_line(victim), hart->index);
    uint64_t done =
        coherence_request(request, time + (victim & TAG_DIRTY ? model.chip.cache_writeback : 0));
    directory_add(directory, request->line, hart->index, request->write);
    if (!(victim & TAG_DIRTY))
        return done;
    hart->counts[HAL_WRITEBACKS]++;
    if (hierarchy.l2_is_agent) /* which has the line, and knows it to be dirty */
        return done;
    return max_u64(done, hierarchy_write_back(hart->cluster, tag_line(victim), time));
}

/* A prefetch takes no line from another cache. */
static uint64_t prefetch(struct hart *hart, uint64_t line, uint64_t time) {
    struct cache_set set = cache_set(&hierarchy.l1[hart->index], line);
    uint64_t *way = cache_way(set, line);
    if (tag_holds(*way, line) || network_place_of(line * model.chip.cache_line) != PLACE_DRAM ||
        coherence_conflicts(hart, line, false))
        return 0;
    hart->counts[HAL_PREFETCHES]++;
    if (model.chip.prefetch_level == 2)
        return coherence_prefetch_l2(hart, line, time);
    way = l1_victim(hart, set, way);
    return fill(&(struct request){hart, line, .asked_at = time}, set, way, TAG_PENDING, time);
}

/* An atomic is ordered by itself, and needs no short quantum. */
static bool is_plain(enum kind kind) {
    return kind == KIND_LOAD || kind == KIND_STORE;
}

static bool is_posted(enum kind kind) {
    return kind == KIND_STORE && model.chip.core_store_buffer;
}

/* When the hart may go on, if its miss was accepted at `accepted` and ends at `arrival`. */
static struct l1_outcome outcome(enum kind kind, uint64_t accepted, uint64_t arrival) {
    bool blocks = kind == KIND_LOAD ? !model.chip.cache_mshrs : !is_posted(kind);
    return (struct l1_outcome){blocks ? arrival : accepted, arrival};
}

/* The line is at the front of its set, but may not have arrived. */
static struct l1_outcome hit_pending(struct hart *hart, uint64_t *way, enum kind kind,
                                     uint64_t time) {
    uint64_t line = tag_line(*way);
    uint64_t arrival = mshr_arrival(hart, line);
    if (arrival > time)
        return outcome(kind, time, arrival);
    *way &= ~(uint64_t)TAG_PENDING;
    if (arrival || !model.chip.prefetch_streams || model.chip.prefetch_level != 1)
        return outcome(kind, time, time);

    sched_order_loosely(hart, time);
    arrival = max_u64(time, prefetch_observe(hart, line, false, time, prefetch));
    if (arrival == time || !mshr_is_used())
        return outcome(kind, time, arrival);
    /* From here on a late prefetch is like a miss. */
    time = is_posted(kind) ? mshr_buffer_free(hart, time) : mshr_free(hart, time);
    mshr_add(hart, line, is_posted(kind), time, arrival);
    way = cache_way(cache_set(&hierarchy.l1[hart->index], line), line);
    *way |= tag_holds(*way, line) ? TAG_PENDING : 0;
    return outcome(kind, time, max_u64(time, arrival));
}

static struct l1_outcome hit(struct hart *hart, struct cache_set set, uint64_t *way, enum kind kind,
                             uint64_t time) {
    uint64_t tag = *way;
    if (kind != KIND_LOAD && !(tag & TAG_DIRTY)) { /* the only copy, so nobody need be told */
        tag |= TAG_DIRTY;
        directory_entry(&hierarchy.l1_directory, tag_line(tag))->dirty = true;
        directory_entry(hierarchy.agents, tag_line(tag))->dirty = true;
    }
    cache_promote(set, way, tag);
    hart->counts[HAL_L1_HITS]++;
    struct l1_outcome times = {time, time};
    if (tag & TAG_PENDING)
        times = hit_pending(hart, set.tags, kind, time);
    return (struct l1_outcome){times.resume + model.chip.cache_latency, times.arrival};
}

static inline struct l1_outcome miss(struct hart *hart, struct cache_set set, uint64_t *way,
                                     uint64_t line, enum kind kind, uint64_t time) {
    struct request request = {hart, line, time, kind != KIND_LOAD, tag_holds(*way, line)};
    hart->counts[HAL_L1_MISSES]++;
    if (tag_line(*way) == line) {
        hart->counts[HAL_COHERENCE_MISSES]++;
        if (is_plain(kind))
            sched_shrink_quantum(hart);
    }
    uint64_t accepted = time;
    uint64_t leaves = time;
    if (mshr_is_used()) {
        leaves = mshr_free(hart, time);
        accepted = is_posted(kind) ? mshr_buffer_free(hart, time) : leaves;
        leaves = max_u64(leaves, accepted);
    }
    if (!request.has_copy)
        way = l1_victim(hart, set, way);
    uint64_t arrival = fill(&request, set, way, mshr_is_used() ? TAG_PENDING : 0, leaves);
    if (model.chip.prefetch_streams)
        arrival = max_u64(arrival, prefetch_observe(hart, line, true, time, prefetch));
    if (mshr_is_used())
        mshr_add(hart, line, is_posted(kind), accepted, arrival);
    return outcome(kind, accepted, arrival);
}

/* Harts that fight over a line must take short turns, or each would miss only once a quantum. A
 * line that changed hands a moment ago is the first sign of that. */
static void notice_fight(struct hart *hart, uint64_t line, uint64_t time) {
    const struct directory_entry *entry = directory_entry(&hierarchy.l1_directory, line);
    if (directory_entry(hierarchy.agents, line)->free_at + model.chip.model_quantum < time)
        return;
    sched_shrink_quantum(hart);
    if (entry->copies == 1)
        sched_shrink_quantum(model.harts[entry->holders]);
}

struct l1_outcome l1_access(struct hart *hart, uint64_t address, enum kind kind, uint64_t time) {
    uint64_t line = address >> memory_geometry.line_shift;
    bool write = kind != KIND_LOAD;
    struct cache_set set = cache_set(&hierarchy.l1[hart->index], line);
    uint64_t *way = cache_way(set, line);
    if (tag_holds(*way, line) &&
        (!write || *way & TAG_DIRTY || !coherence_conflicts(hart, line, true))) {
        if (kind == KIND_STORE_CONDITIONAL)
            probe_note_write(hart, address, kind, time);
        return hit(hart, set, way, kind, time);
    }
    if (tag_line(*way) == line) { /* another cache has asked for it */
        uint64_t arrival = mshr_is_used() ? max_u64(time, mshr_arrival(hart, line)) : time;
        if (probe_is_late(hart, address, kind, arrival)) {
            struct l1_outcome times = outcome(kind, time, arrival);
            hart->counts[HAL_L1_HITS]++;
            return (struct l1_outcome){times.resume + model.chip.cache_latency, arrival};
        }
    }

    /* A miss visits several large tables, and the host can wait for them all at once. */
    if (hierarchy.l2_is_sliced)
        __builtin_prefetch(l2_set(home_of(line), line).tags);
    directory_prefetch(&hierarchy.l1_directory, line);
    directory_prefetch(&hierarchy.l1_directory, tag_line(*way));

    /* Other harts may run meanwhile, and take lines from this set. */
    sched_order_loosely(hart, time);
    bool conflicts = coherence_conflicts(hart, line, write);
    if (conflicts || model.chip.coherence_protocol == PROTOCOL_BROADCAST)
        sched_order_strictly(hart, time);
    if (conflicts && is_plain(kind))
        notice_fight(hart, line, time);
    struct l1_outcome times = miss(hart, set, cache_way(set, line), line, kind, time);
    if (conflicts && write)
        probe_note_write(hart, address, kind, times.arrival);
    const struct instruction *atomic = kind == KIND_ATOMIC ? hart->segment->code : NULL;
    if (atomic && atomic->acquires)
        times.resume += model.chip.atomic_acquire;
    /* Those who ask meanwhile get the line when the hold ends, even within this segment. QEMU would
     * let them break a reservation, which the model's times do not. */
    if (conflicts && model.chip.coherence_hold && !(atomic && atomic->reserves))
        sched_order_strictly(hart, times.resume);
    return times;
}
