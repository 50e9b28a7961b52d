/* PROFILE: the memory that harts fight over. In DRAM that is a line, and the fight a coherence
 * miss. Scratch has no caches, so there it is a word, and an atomic that follows another hart's. */
#include "analysis/analysis.h"

#include <stdlib.h>

enum { MAX_RECORDED = 10, MASK_BITS = 64 };

/* A mask has a bit for each byte of the line, or for each 64th of a longer one. */
struct hotspot {
    struct key address;
    int place;
    uint64_t cycles, false_cycles, misses;
    const struct hart *user, *writer; /* the latest */
    uint64_t used, used_before;       /* by that user since it came, and by the one before it */
    uint64_t written;                 /* by that writer */
};

struct source {
    struct key address_and_line;
    uint64_t cycles;
};

static struct table hotspots = TABLE_OF(struct hotspot);
static struct table sources = TABLE_OF(struct source);

static void charge(struct hotspot *hotspot, const struct observer *observer,
                   const struct access *access) {
    struct source *source =
        table_get(&sources, hotspot->address.a, source_of(observer, access->pc));
    source->cycles += access->stall;
    hotspot->cycles += access->stall;
    hotspot->misses++;
    hotspot->place = access->place;
}

static void touch_word(const struct observer *observer, const struct access *access) {
    struct hotspot *hotspot = table_get(&hotspots, access->address, 0);
    if (hotspot->user && hotspot->user != observer->hart && access->stall)
        charge(hotspot, observer, access);
    hotspot->user = observer->hart;
}

static uint64_t mask_of(const struct access *access, uint64_t line_size) {
    uint64_t grain = divide_up(line_size, MASK_BITS);
    uint64_t bits = min_u64(divide_up(access->size, grain), MASK_BITS);
    return UINT64_MAX >> (MASK_BITS - bits) << access->address % line_size / grain;
}

/* A miss is false if the harts in its way have used other bytes than it wants. */
static void touch_line(const struct observer *observer, const struct access *access) {
    uint64_t size = model.chip.cache_line;
    uint64_t line = access->address & ~(size - 1);
    struct hotspot *hotspot =
        access->coherence_miss ? table_get(&hotspots, line, 0) : table_find(&hotspots, line, 0);
    if (!hotspot)
        return;
    bool writes = access->op_class != CLASS_LOAD;
    uint64_t wanted = mask_of(access, size);
    if (hotspot->user != observer->hart) {
        hotspot->user = observer->hart;
        hotspot->used_before = hotspot->used;
        hotspot->used = 0;
    }
    if (access->coherence_miss) {
        uint64_t theirs = hotspot->writer != observer->hart ? hotspot->written : 0;
        theirs |= writes ? hotspot->used_before : 0;
        charge(hotspot, observer, access);
        if (theirs && !(theirs & wanted))
            hotspot->false_cycles += access->stall;
    }
    hotspot->used |= wanted;
    if (writes) {
        hotspot->written = (hotspot->writer == observer->hart ? hotspot->written : 0) | wanted;
        hotspot->writer = observer->hart;
    }
}

void contention_access(const struct observer *observer, const struct access *access) {
    if (access->place == PLACE_DRAM)
        touch_line(observer, access);
    else if (access->op_class == CLASS_ATOMIC)
        touch_word(observer, access);
}

static int worst_first(const void *left, const void *right) {
    const struct hotspot *a = left;
    const struct hotspot *b = right;
    if (a->cycles != b->cycles)
        return a->cycles > b->cycles ? -1 : 1;
    return (a->address.a > b->address.a) - (a->address.a < b->address.a);
}

/* It reorders the table, which is about to be reset. */
void contention_record(void) {
    const struct hotspot *worst = hotspots.entries;
    if (hotspots.count)
        qsort(hotspots.entries, hotspots.count, sizeof *worst, worst_first);
    for (size_t i = 0; i < min_u64(hotspots.count, MAX_RECORDED) && worst[i].cycles; i++) {
        uint64_t address = worst[i].address.a;
        int place = worst[i].place;
        record("line", address, recorded_place(place),
               place == PLACE_DRAM ? model.chip.cache_line : 1, worst[i].cycles,
               worst[i].false_cycles, worst[i].misses);
        each_entry (struct source, source, &sources)
            if (source->address_and_line.a == address)
                record("source", address, source->address_and_line.b, source->cycles);
    }
}

void contention_reset(void) {
    table_clear(&hotspots);
    table_clear(&sources);
}
