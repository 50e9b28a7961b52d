/* The harts' data caches, for DRAM only: write-back, write-allocate, write-invalidate, LRU.
 *
 * A directory gives each line of RAM a version, and a cached copy is valid while its version is
 * the directory's. So a write invalidates every other copy in one step, however many there are. */
#include "model.h"

struct cache_line {
    uint32_t version;
    uint16_t copies : 15;
    uint16_t dirty : 1;
    uint16_t holder; /* the index of the last hart to take a copy */
};

struct cache_way {
    uint64_t line; /* its number, from 1; 0 if the way is empty */
    uint32_t version;
};

static uint64_t line_of(const struct model *model, uint64_t address) {
    return ((address - model->layout.ram_start) >> model->line_shift) + 1;
}

void cache_init(struct model *model) {
    const struct chip *chip = &model->chip;
    size_t lines = chip->cache_size / chip->cache_line;
    model->line_shift = (unsigned)__builtin_ctz(chip->cache_line);
    model->set_mask = (unsigned)(lines / chip->cache_ways - 1);
    model->directory = zeroed(line_of(model, model->layout.ram_end) + 1, sizeof *model->directory);
    struct cache_way *ways = zeroed(lines * model->layout.harts, sizeof *ways);
    for (unsigned i = 0; i < model->layout.harts; i++)
        model->harts[i]->cache = ways + i * lines;
}

static bool is_valid(const struct model *model, const struct cache_way *way) {
    return way->line && way->version == model->directory[way->line].version;
}

static void evict(struct model *model, const struct hart *hart, const struct cache_way *way,
                  uint64_t time) {
    if (!is_valid(model, way))
        return;
    struct cache_line *line = &model->directory[way->line];
    line->copies--;
    if (line->dirty) /* written back behind the hart's back: it takes bandwidth, but no stall */
        network_access(model, (int)hart->cluster, PLACE_DRAM, time, model->chip.cache_line);
    line->dirty = false;
}

/* Moves the way that holds `number` to the front of its set, and returns it. If there is none,
 * an invalid way or else the oldest is emptied for it. */
static struct cache_way *touch(struct model *model, struct hart *hart, uint64_t number,
                               uint64_t time) {
    size_t ways = model->chip.cache_ways;
    struct cache_way *set = &hart->cache[(number & model->set_mask) * ways];
    size_t at = 0;
    while (at < ways && set[at].line != number)
        at++;
    if (at == ways) {
        for (at = 0; at < ways - 1 && is_valid(model, &set[at]);)
            at++;
        evict(model, hart, &set[at], time);
        set[at].line = 0;
    }
    struct cache_way found = set[at];
    for (; at > 0; at--)
        set[at] = set[at - 1];
    set[0] = found;
    return set;
}

static uint64_t round_trip_to_holder(const struct model *model, const struct hart *hart,
                                     const struct cache_line *line) {
    return 2 * network_one_way(model, hart->cluster, model->harts[line->holder]->cluster);
}

static uint64_t fetch(struct model *model, const struct hart *hart, const struct cache_line *line,
                      uint64_t time) {
    if (line->dirty) {
        energy_count_traffic(model, (int)model->harts[line->holder]->cluster, (int)hart->cluster,
                             model->chip.cache_line);
        return round_trip_to_holder(model, hart, line);
    }
    return model->chip.dram_latency +
           network_access(model, PLACE_DRAM, (int)hart->cluster, time, model->chip.cache_line);
}

uint64_t cache_access(struct model *model, struct hart *hart, uint64_t address, bool write,
                      uint64_t time) {
    uint64_t number = line_of(model, address);
    struct cache_line *line = &model->directory[number];
    struct cache_way *way = touch(model, hart, number, time);
    bool hit = is_valid(model, way);
    if (hit && (!write || line->copies == 1)) {
        line->dirty |= write;
        if (write)
            line->holder = (uint16_t)hart->index;
        return model->chip.cache_latency;
    }

    if (way->line && line->copies) { /* it had a copy, and another hart is in its way */
        hart->coherence_misses++;
        sched_shrink_quantum(model, hart);
    }
    uint64_t stall = hit ? round_trip_to_holder(model, hart, line) : fetch(model, hart, line, time);
    if (write) {
        line->version++;
        line->copies = 0;
    }
    line->copies++;
    line->dirty = write;
    line->holder = (uint16_t)hart->index;
    *way = (struct cache_way){.line = number, .version = line->version};
    return stall;
}

void cache_invalidate(struct model *model, uint64_t address, uint64_t size) {
    for (uint64_t n = line_of(model, address); n <= line_of(model, address + size - 1); n++) {
        struct cache_line *line = &model->directory[n];
        if (line->copies)
            *line = (struct cache_line){.version = line->version + 1};
    }
}
