/* PROFILE: the memory that harts fight over. In DRAM that is a line, and the fight a coherence
 * miss. Scratch has no caches, so there it is a word, and an atomic that follows another hart's. */
#include "analyses.h"

#include <stdlib.h>

enum { MOST_NOTED = 10, MASK_BITS = 64 };

/* A mask has a bit for each byte of the line, or for each 64th of a longer one. */
struct spot {
    struct key address;
    uint64_t cycles, false_cycles, misses;
    const struct hart *user, *writer; /* the latest */
    uint64_t used, used_before;       /* by that user since it came, and by the one before it */
    uint64_t written;                 /* by that writer */
};

struct source {
    struct key address_and_line;
    uint64_t cycles;
};

static struct table spots = TABLE_OF(struct spot);
static struct table sources = TABLE_OF(struct source);

static void charge(struct spot *spot, const struct watch *watch, const struct access *access) {
    struct source *source = table_get(&sources, spot->address.a, line_behind(watch, access->pc));
    source->cycles += access->stall;
    spot->cycles += access->stall;
    spot->misses++;
}

static void touch_word(const struct watch *watch, const struct access *access) {
    struct spot *spot = table_get(&spots, access->address, 0);
    if (spot->user && spot->user != watch->hart && access->stall)
        charge(spot, watch, access);
    spot->user = watch->hart;
}

static uint64_t mask_of(const struct access *access, uint64_t line_size) {
    uint64_t grain = divide_up(line_size, MASK_BITS);
    uint64_t bits = min_u64(divide_up(access->size, grain), MASK_BITS);
    return UINT64_MAX >> (MASK_BITS - bits) << access->address % line_size / grain;
}

/* A miss is false if the harts in its way have used other bytes than it wants. */
static void touch_line(const struct watch *watch, const struct access *access) {
    uint64_t size = machine.model.chip.cache_line;
    uint64_t line = access->address & ~(size - 1);
    struct spot *spot =
        access->coherence_miss ? table_get(&spots, line, 0) : table_find(&spots, line, 0);
    if (!spot)
        return;
    bool writes = access->sort != SORT_LOAD;
    uint64_t wanted = mask_of(access, size);
    if (spot->user != watch->hart) {
        spot->user = watch->hart;
        spot->used_before = spot->used;
        spot->used = 0;
    }
    if (access->coherence_miss) {
        uint64_t theirs = spot->writer != watch->hart ? spot->written : 0;
        theirs |= writes ? spot->used_before : 0;
        charge(spot, watch, access);
        if (theirs && !(theirs & wanted))
            spot->false_cycles += access->stall;
    }
    spot->used |= wanted;
    if (writes) {
        spot->written = (spot->writer == watch->hart ? spot->written : 0) | wanted;
        spot->writer = watch->hart;
    }
}

void contention_access(const struct watch *watch, const struct access *access) {
    if (access->place == PLACE_DRAM)
        touch_line(watch, access);
    else if (access->sort == SORT_ATOMIC)
        touch_word(watch, access);
}

static int worst_first(const void *left, const void *right) {
    const struct spot *a = left;
    const struct spot *b = right;
    if (a->cycles != b->cycles)
        return a->cycles > b->cycles ? -1 : 1;
    return (a->address.a > b->address.a) - (a->address.a < b->address.a);
}

/* It spoils the table, which is about to be forgotten. */
void contention_note(void) {
    const struct spot *worst = spots.entries;
    if (spots.count)
        qsort(spots.entries, spots.count, sizeof *worst, worst_first);
    for (size_t i = 0; i < min_u64(spots.count, MOST_NOTED) && worst[i].cycles; i++) {
        uint64_t address = worst[i].address.a;
        int place = network_place_of(&machine.model, address);
        note("line", address, noted_place(place),
             place == PLACE_DRAM ? machine.model.chip.cache_line : 1, worst[i].cycles,
             worst[i].false_cycles, worst[i].misses);
        each_entry (struct source, source, &sources)
            if (source->address_and_line.a == address)
                note("source", address, source->address_and_line.b, source->cycles);
    }
}

void contention_forget(void) {
    table_clear(&spots);
    table_clear(&sources);
}
