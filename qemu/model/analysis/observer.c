/* Accounts for each hart's time, and tells the analyses that are on. */
#include "analysis/analysis.h"

static struct observer observers[MODEL_MAX_HARTS]; /* by index */

const struct observer *observer_of(unsigned index) {
    return &observers[index];
}

static bool waits(const struct segment *segment) {
    return is_sleep(segment->command) || segment->command == HAL_DEVICE_DMA_WAIT;
}

static uint64_t cycles_away(const struct hart *hart) {
    return hart->spent[HAL_IDLE] + hart->spent[HAL_COMMUNICATION];
}

static inline void advance(struct observer *observer, enum use use, uint64_t until,
                           const struct access *access) {
    if (until <= observer->now)
        return;
    if (window_is_open && request.profile)
        profile_charge(observer, use, until - observer->now);
    if (window_is_open && request.scaling)
        scaling_charge(observer, use, until - observer->now, access);
    if (use == WAITING)
        timeline_wait(observer, until);
    observer->now = until;
}

static void on_traffic(int from, int to, uint64_t bytes) {
    if (request.profile)
        profile_traffic(from, to, bytes);
    if (request.stats)
        stats_traffic(from, to, bytes);
}

void observers_start(void) {
    static const struct segment nothing;
    static const struct site nowhere = {.segment = &nothing};
    const struct hal_device_hart *table = model_ram(model.layout.hart_table, 0);
    for (unsigned i = 0; i < model.layout.harts; i++)
        observers[i] = (struct observer){.hart = model.harts[i],
                                         .entry = &table[i],
                                         .site = &nowhere,
                                         .departed = &nowhere,
                                         .thread = thread_of(table[i].tls)};
}

void observers_open(uint64_t time) {
    model.on_traffic = request.profile || request.stats ? on_traffic : NULL;
    if (request.stats)
        stats_open();
    for (unsigned i = 0; i < model.layout.harts; i++) {
        observers[i].opened = observers[i].now = max_u64(observers[i].now, time);
        scaling_open(&observers[i]);
    }
}

void observers_close(uint64_t time) {
    for (unsigned i = 0; i < model.layout.harts; i++) {
        const struct hart *hart = observers[i].hart;
        advance(&observers[i],
                waits(hart->segment) ? WAITING
                : hart->spin         ? SPINNING
                                     : EXECUTING,
                time, NULL);
        timeline_open_tasks(&observers[i]);
    }
    if (request.stats)
        stats_close();
    model.on_traffic = NULL;
}

void observers_record(uint64_t cycles) {
    if (request.profile && cycles > UINT64_MAX / model.layout.harts)
        die("PROFILE counts at most 2^64 cycles, summed over the harts: shorten the sleep");
    if (request.profile) {
        profile_record();
        contention_record();
    }
    if (request.characterize)
        character_record();
    if (request.stats)
        stats_record();
    if (request.scaling)
        scaling_record();
}

void observers_reset(void) {
    model.on_traffic = NULL;
    timeline_reset();
    profile_reset();
    contention_reset();
    character_reset();
    stats_reset();
    scaling_reset();
    isolate_reset();
}

/* Charges the instruction at `pc` with the hart's misses since the last call, and returns them. */
static struct misses take_misses(struct observer *observer, uint64_t pc) {
    const uint64_t *counts = observer->hart->counts;
    struct misses seen = observer->misses;
    struct misses now = {counts[HAL_L1_MISSES], counts[HAL_L2_MISSES], counts[HAL_COHERENCE_MISSES],
                         counts[HAL_FETCH_MISSES]};
    struct misses added = {now.l1 - seen.l1, now.l2 - seen.l2, now.coherence - seen.coherence,
                           now.fetch - seen.fetch};
    observer->misses = now;
    if (window_is_open && request.profile && (added.l1 || added.l2 || added.fetch))
        profile_misses(observer, pc, added);
    return added;
}

bool observe_segment(const struct hart *hart, const struct site *site) {
    struct observer *observer = &observers[hart->index];
    const struct segment *segment = site->segment;
    if (observer->instructions == hart->instructions) /* a replay: see plugin.c */
        return false;
    uint64_t away = cycles_away(hart) - observer->away;
    bool has_spun = hart->instructions - observer->instructions > segment->instructions;
    observer->instructions = hart->instructions;
    observer->away = cycles_away(hart);
    observer->began = hart->clock - hart->segment->cycles; /* as priced for this vtype */
    observer->atomic_seen = false;

    /* The branch that led here, and any iterations of a spin loop that the model has skipped. */
    advance(observer, has_spun ? SPINNING : EXECUTING, observer->began - away, NULL);
    threads_step(observer, site);
    observer->site = site;
    take_misses(observer, segment->start);
    if (request.profile)
        profile_segment(observer);
    advance(observer, waits(segment) ? WAITING : STALLED, observer->began, NULL);
    if (segment->command == HAL_DEVICE_DMA_START)
        timeline_dma(observer);
    advance(observer, EXECUTING, hart->clock, NULL);
    if (window_is_open && request.characterize)
        character_segment(site);
    return true;
}

void observe_access(const struct hart *hart, struct access *access) {
    struct observer *observer = &observers[hart->index];
    access->place = access->user ? PLACE_DRAM : network_place_of(access->address);
    access->stall = hart->clock - min_u64(observer->now, hart->clock);
    access->coherence_miss = take_misses(observer, access->pc).coherence;
    observer->away = cycles_away(hart);
    advance(observer, STALLED, hart->clock, access);

    if (access->op_class == CLASS_ATOMIC) {
        if (observer->atomic_seen) /* QEMU may report one twice */
            return;
        observer->atomic_seen = true;
    }
    if (access->marker && access->marker->kind != HAL_EVENT_NONE)
        event_emit(observer, event_of(access));
    if (!window_is_open || access->place == PLACE_DEVICE)
        return;
    if (request.profile)
        contention_access(observer, access);
    if (request.characterize)
        character_access(observer, access);
    if (request.isolate && request.region != REGION_MARKED_OR_ALL)
        isolate_access(observer, access);
}
