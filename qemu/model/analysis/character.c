/* CHARACTERIZE: the instruction mix, the working set and sharing. These are the program's own, so
 * nothing here depends on the chip's caches, and scratch counts like any other memory. */
#include "analysis/analysis.h"

#include <stdlib.h>
#include <string.h>

/* Each hart gets a row of imagined caches, each GROWTH times the size of the last. */
enum { LINE = 64, WAYS = 4, CACHES = 6, MIN_SETS = 4, GROWTH = 4 };

struct line {
    struct key number;
    uint64_t reads, writes;
    const struct hart *first;
    bool among_harts, among_clusters;
};

static uint64_t mix[CLASSES];
static uint64_t misses[CACHES];
static uint64_t far_accesses;
static uint32_t *tags[MODEL_MAX_HARTS];
static struct table lines = TABLE_OF(struct line);

void character_segment(const struct site *site) {
    for (int i = 0; i < CLASSES; i++)
        mix[i] += site->mix[i];
}

static uint32_t *empty_caches(void) {
    size_t count = 0;
    for (size_t i = 0, sets = MIN_SETS; i < CACHES; i++, sets *= GROWTH)
        count += sets * WAYS;
    return memset(xrealloc(NULL, count * sizeof(uint32_t)), 0, count * sizeof(uint32_t));
}

/* A set is in order of use. A line that is first in one cache is first in all the larger ones. */
static void try_caches(uint32_t *cache, uint32_t tag) {
    for (size_t i = 0, sets = MIN_SETS; i < CACHES; i++, cache += sets * WAYS, sets *= GROWTH) {
        uint32_t *set = &cache[(tag & (sets - 1)) * WAYS];
        if (set[0] == tag)
            return;
        size_t way = 1;
        while (way < WAYS - 1 && set[way] != tag)
            way++;
        misses[i] += set[way] != tag;
        for (; way; way--)
            set[way] = set[way - 1];
        set[0] = tag;
    }
}

void character_access(const struct observer *observer, const struct access *access) {
    const struct hart *hart = observer->hart;
    uint64_t number = (access->address - model.layout.ram_start) / LINE + 1;
    if (!tags[hart->index])
        tags[hart->index] = empty_caches();
    try_caches(tags[hart->index], (uint32_t)number);
    far_accesses += access->place != (int)hart->cluster;

    struct line *line = table_get(&lines, number, 0);
    line->reads += access->op_class == CLASS_LOAD;
    line->writes += access->op_class != CLASS_LOAD;
    if (!line->first)
        line->first = hart;
    line->among_harts |= line->first != hart;
    line->among_clusters |= line->first->cluster != hart->cluster;
}

static void record_lines(const char *word, bool among_harts, bool among_clusters) {
    uint64_t count = 0;
    uint64_t reads = 0;
    uint64_t writes = 0;
    each_entry (struct line, line, &lines) {
        if (line->among_harts >= among_harts && line->among_clusters >= among_clusters) {
            count++;
            reads += line->reads;
            writes += line->writes;
        }
    }
    record(word, count * LINE, reads, writes);
}

void character_record(void) {
    record_list("mix", mix, CLASSES);
    for (size_t i = 0, sets = MIN_SETS; i < CACHES; i++, sets *= GROWTH)
        record("misses", sets * WAYS * LINE, misses[i]);
    record_lines("touched", false, false);
    record_lines("among_harts", true, false);
    record_lines("among_clusters", true, true);
    record("far", far_accesses);
}

void character_reset(void) {
    memset(mix, 0, sizeof mix);
    memset(misses, 0, sizeof misses);
    far_accesses = 0;
    for (unsigned i = 0; i < model.layout.harts; i++) {
        free(tags[i]);
        tags[i] = NULL;
    }
    table_clear(&lines);
}
