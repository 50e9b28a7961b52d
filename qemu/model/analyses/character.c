/* CHARACTERIZE: the instruction mix, the working set and sharing. These are the program's own, so
 * nothing here depends on the chip's caches, and scratch counts like any other memory. */
#include "analyses.h"

#include <stdlib.h>
#include <string.h>

/* Each hart gets a row of imagined caches, each GROWTH times the size of the last. */
enum { LINE = 64, WAYS = 4, CACHES = 6, FEWEST_SETS = 4, GROWTH = 4 };

struct line {
    struct key number;
    uint64_t reads, writes;
    const struct hart *first;
    bool among_harts, among_clusters;
};

static uint64_t mix[SORTS];
static uint64_t misses[CACHES];
static uint64_t far_accesses;
static uint32_t *tags[MODEL_MAX_HARTS];
static struct table lines = TABLE_OF(struct line);

void character_segment(const struct site *site) {
    for (int i = 0; i < SORTS; i++)
        mix[i] += site->mix[i];
}

static uint32_t *empty_caches(void) {
    size_t count = 0;
    for (size_t i = 0, sets = FEWEST_SETS; i < CACHES; i++, sets *= GROWTH)
        count += sets * WAYS;
    return memset(resized(NULL, count * sizeof(uint32_t)), 0, count * sizeof(uint32_t));
}

/* A set is in order of use. A line that is first in one cache is first in all the larger ones. */
static void try_caches(uint32_t *cache, uint32_t tag) {
    for (size_t i = 0, sets = FEWEST_SETS; i < CACHES; i++, cache += sets * WAYS, sets *= GROWTH) {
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

void character_access(const struct watch *watch, const struct access *access) {
    const struct hart *hart = watch->hart;
    uint64_t number = (access->address - machine.model.layout.ram_start) / LINE + 1;
    if (!tags[hart->index])
        tags[hart->index] = empty_caches();
    try_caches(tags[hart->index], (uint32_t)number);
    far_accesses += access->place != (int)hart->cluster;

    struct line *line = table_get(&lines, number, 0);
    line->reads += access->sort == SORT_LOAD;
    line->writes += access->sort != SORT_LOAD;
    if (!line->first)
        line->first = hart;
    line->among_harts |= line->first != hart;
    line->among_clusters |= line->first->cluster != hart->cluster;
}

static void note_lines(const char *word, bool among_harts, bool among_clusters) {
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
    note(word, count * LINE, reads, writes);
}

void character_note(void) {
    note_list("mix", mix, SORTS);
    for (size_t i = 0, sets = FEWEST_SETS; i < CACHES; i++, sets *= GROWTH)
        note("misses", sets * WAYS * LINE, misses[i]);
    note_lines("touched", false, false);
    note_lines("among_harts", true, false);
    note_lines("among_clusters", true, true);
    note("far", far_accesses);
}

void character_forget(void) {
    memset(mix, 0, sizeof mix);
    memset(misses, 0, sizeof misses);
    far_accesses = 0;
    for (unsigned i = 0; i < machine.model.layout.harts; i++) {
        free(tags[i]);
        tags[i] = NULL;
    }
    table_clear(&lines);
}
