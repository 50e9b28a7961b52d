/* Random accesses on each chip of the file `chips`, which has a chip's settings on each line. */
#include "memory/hierarchy.h"
#include "tests/host/rig.h"

enum { CLUSTERS = 3, HARTS_EACH = 2, HARTS = CLUSTERS * HARTS_EACH, LINES = 96, ACCESSES = 400 };

static uint64_t tag_in(struct cache_set set, uint64_t line) {
    uint64_t tag = *cache_way(set, line);
    return tag_holds(tag, line) ? tag : 0;
}

static void check_directory(const struct directory *directory, uint64_t line, uint64_t holders) {
    uint64_t listed[DIRECTORY_MAX_WORDS] = {0};
    const struct directory_entry *entry = directory_entry(directory, line);
    directory_holders(directory, line, listed);
    CHECK_EQUAL(listed[0], holders);
    CHECK_EQUAL(entry->copies, __builtin_popcountll(holders));
    CHECK(!entry->dirty || entry->copies == 1);
}

/* The directories match the tags, a dirty copy is the only one, and an L2 includes its L1s. */
static void check_line(uint64_t line) {
    uint64_t l1s = 0;
    uint64_t l2s = 0;
    bool dirty = false;
    for (unsigned i = 0; i < HARTS; i++) {
        uint64_t tag = tag_in(cache_set(&hierarchy.l1[i], line), line);
        l1s |= (uint64_t)(tag != 0) << i;
        dirty |= (tag & TAG_DIRTY) != 0;
        if (hierarchy.l2_is_agent) {
            bool included = tag_in(l2_set(agent_of(&harts[i]), line), line);
            CHECK(included || !tag);
            l2s |= (uint64_t)included << agent_of(&harts[i]);
        }
    }
    check_directory(&hierarchy.l1_directory, line, l1s);
    CHECK_EQUAL(directory_entry(&hierarchy.l1_directory, line)->dirty, dirty);
    if (hierarchy.l2_is_agent) {
        check_directory(&hierarchy.l2_directory, line, l2s);
        CHECK(!dirty || directory_entry(&hierarchy.l2_directory, line)->dirty);
    }
}

/* Mostly on to the next line, which starts streams. */
static void wander(struct hart *hart) {
    static const enum kind kinds[] = {KIND_LOAD, KIND_LOAD, KIND_STORE, KIND_ATOMIC};
    uint64_t state = hart->index;
    uint32_t at = 0;
    for (int i = 0; i < ACCESSES; i++) {
        at = random_below(&state, 3) ? (at + 1) % LINES : random_below(&state, LINES);
        uint64_t stall = touch(hart, kinds[random_below(&state, 4)], line_at(at));
        CHECK(stall < UINT64_C(1) << 32);
        if (!random_below(&state, 50))
            memory_invalidate(line_at(at), 1);
        check_line(line_at(random_below(&state, LINES)) / model.chip.cache_line);
        check_line(line_at(at) / model.chip.cache_line);
    }
    CHECK_EQUAL(hart->counts[HAL_L1_HITS] + hart->counts[HAL_L1_MISSES], ACCESSES);
}

CASE(the_caches_stay_coherent) {
    char settings[1024];
    FILE *chips = fopen("chips", "r");
    CHECK(chips);
    while (fscanf(chips, "%1023[^\n]\n", settings) == 1) {
        fprintf(stderr, "%s\n", settings);
        build(CLUSTERS, HARTS_EACH, settings);
        run(wander);
    }
    CHECK(model.dram_read_bytes > 0 && !fclose(chips));
}
