#include "cpu/pipeline.h"

#include "cpu/issue.h"
#include "cpu/predictor.h"
#include "memory/bus.h"
#include "memory/l1.h"
#include "memory/memory.h"
#include "memory/paging.h"

struct pipeline {
    struct timing *timing; /* of the hart's segment */
    uint64_t loading;      /* registers that a miss in flight will fill, a bit each */
    struct cache instructions;
    struct predictor predictor;
    uint32_t checked; /* how many of the segment's instructions have waited for those registers */
    uint64_t last_arrival, arrivals[REGISTERS];
};

static unsigned fetch_shift;

void pipeline_init(void) {
    const struct chip *chip = &model.chip;
    fetch_shift = (unsigned)__builtin_ctz(chip->fetch_line);
    for (unsigned i = 0; i < model.layout.harts && chip_has_pipeline(chip); i++) {
        struct pipeline *pipeline = model.harts[i]->pipeline = alloc_zeroed(1, sizeof *pipeline);
        pipeline->timing = issue_first();
        pipeline->predictor = predictor_new();
        /* Without one, there is a line that stays empty. */
        pipeline->instructions =
            chip->fetch_size ? cache_of(chip->fetch_size, chip->fetch_line, chip->fetch_ways)
                             : cache_of(1, 1, 1);
    }
}

/* Stalls the segment's first `count` instructions for the loads that they use. The model does not
 * see most instructions run, so it catches up with them at the next miss, or the next segment. */
static void await_loads(struct hart *hart, uint32_t count) {
    struct pipeline *pipeline = hart->pipeline;
    const struct timing *timing = pipeline->timing;
    for (uint32_t i = pipeline->checked; i < count && pipeline->loading; i++) {
        const struct instruction *insn = &timing->segment->code[i];
        uint64_t uses = pipeline->loading;
        if (insn->kind != KIND_FENCE)
            uses &= registers_used(insn);
        pipeline->loading &= ~uses;
        for (; uses; uses &= uses - 1)
            model_wait_until(hart, HAL_COMMUNICATION,
                             pipeline->arrivals[__builtin_ctzll(uses)] + timing->ahead[i]);
    }
    pipeline->checked = count;
}

static void finish_segment(struct hart *hart) {
    struct pipeline *pipeline = hart->pipeline;
    await_loads(hart, pipeline->timing->segment->instructions);
    pipeline->checked = 0;
    if (pipeline->last_arrival <= hart->clock)
        pipeline->loading = 0;
}

/* core_arrive() charges what a branch costs if predicted right; this is the rest. */
static void mispredict(struct hart *hart, const struct segment *last, unsigned exit) {
    hart->mispredictions++;
    pipeline_charge(hart, issue_exit_cycles(last, exit | EXIT_MISPREDICTED) -
                              issue_exit_cycles(last, exit));
}

/* A segment lies in the line of its last byte, but its first instruction may begin in the line
 * before. That one is new only after a jump. */
static uint64_t line_of(const struct segment *segment) {
    return (segment->end - 1) >> fetch_shift;
}

static bool straddles(const struct segment *segment) {
    return model.chip.fetch_size && segment->start >> fetch_shift != line_of(segment);
}

/* Returns the cycles for which the pipeline goes on draining. */
static uint32_t fetch(struct hart *hart, const struct segment *segment, uint64_t line) {
    struct cache_set set = cache_set(&hart->pipeline->instructions, line);
    uint64_t *way = cache_way(set, line);
    bool hit = tag_holds(*way, line);
    if (!hit)
        way = l1_victim(hart, set, way);
    cache_promote(set, way, tag_of(line, TAG_VALID));
    if (hit)
        return 0;
    hart->counts[HAL_FETCH_MISSES]++;
    uint64_t address = line << fetch_shift;
    if (segment->code->user)
        address = paging_translate(address);
    if (model.bus)
        bus_request(hart, BUS_FETCH);
    else if (model.chip.l2_size || model.chip.coherence_protocol == PROTOCOL_BROADCAST)
        model_wait_until(hart, HAL_COMMUNICATION, memory_fetch(hart, address, hart->clock));
    pipeline_charge(hart, model.chip.fetch_latency);
    return model.chip.fetch_latency;
}

static struct lookups lookups_of(const struct pipeline *pipeline, const struct segment *segment) {
    const struct cache *instructions = &pipeline->instructions;
    uint64_t line = line_of(segment);
    uint32_t jump_pc = segment->jump ? (uint32_t)segment->end - segment->jump->size : 0;
    return (struct lookups){
        .end = segment->end,
        .fetch_tag = model.chip.fetch_size ? tag_of(line, TAG_VALID) : 0,
        .fetch_at = (uint32_t)(cache_set(instructions, line).tags - instructions->tags),
        .target_at = predictor_set_at(&pipeline->predictor, jump_pc),
        .jump_pc = jump_pc,
        .branches = segment->branches,
        .jumps = segment->jump != NULL,
    };
}

int64_t pipeline_arrive(struct hart *hart, struct segment *next) {
    struct pipeline *pipeline = hart->pipeline;
    struct timing *last = pipeline->timing;
    const struct segment *left = last->segment;
    unsigned exit = next->start != left->end ? EXIT_TAKEN : 0;
    if (pipeline->loading)
        finish_segment(hart);
    enum outcome outcome =
        left->jump ? predictor_resolve(&pipeline->predictor, left->jump, left->end, next->start)
                   : OUTCOME_PREDICTED;
    if (outcome == OUTCOME_MISPREDICTED) {
        mispredict(hart, left, exit);
        exit |= EXIT_MISPREDICTED;
    } else if (outcome == OUTCOME_BTB_MISS) {
        exit |= EXIT_BTB_MISS;
    }
    uint32_t stall =
        exit & EXIT_TAKEN && straddles(next) ? fetch(hart, next, line_of(next) - 1) : 0;
    stall += model.chip.fetch_size ? fetch(hart, next, line_of(next)) : 0;
    struct timing *timing = last->next[exit];
    if (stall || !timing || timing->segment != next)
        timing = issue_find(last, exit, stall, next);
    if (exit & EXIT_TAKEN && straddles(next)) /* the short cut looks at one line only */
        last->next[exit] = NULL;
    if (!timing->lookups.end)
        timing->lookups = lookups_of(pipeline, next);
    pipeline->timing = timing;
    return timing->extra;
}

__attribute__((always_inline)) inline bool
pipeline_arrive_quickly(struct hart *hart, const struct segment *next, int64_t *extra) {
    struct pipeline *pipeline = hart->pipeline;
    const struct lookups *left = &pipeline->timing->lookups;
    bool taken = next->start != left->end;
    struct timing *timing = pipeline->timing->next[taken ? EXIT_TAKEN : 0];
    if (!timing || timing->segment != next || pipeline->loading ||
        pipeline->instructions.tags[timing->lookups.fetch_at] != timing->lookups.fetch_tag)
        return false;
    if (left->jumps && !(left->branches && predictor_knew(&pipeline->predictor, left->jump_pc,
                                                          left->target_at, taken)))
        return false;
    pipeline->timing = timing;
    *extra = timing->extra;
    return true;
}

void pipeline_drain(struct hart *hart, const struct segment *next) {
    if (model.bus)
        bus_catch_up(hart);
    else if (next->code->kind != KIND_LOAD) /* an acquiring load need not wait for stores */
        memory_drain(hart);
}

void pipeline_access(struct hart *hart, const struct instruction *insn, uint64_t address) {
    struct pipeline *pipeline = hart->pipeline;
    /* Counted from the end, since QEMU may replay the rest of a segment as one of its own. */
    uint32_t count = pipeline->timing->segment->instructions;
    uint32_t i = insn->following < count ? count - 1 - insn->following : 0;
    uint32_t ahead = pipeline->timing->ahead[i];
    if (pipeline->loading)
        await_loads(hart, i + 1);
    uint64_t arrival = memory_access(hart, address, insn->kind, hart->clock - ahead);
    if (insn->kind != KIND_LOAD || arrival + ahead <= hart->clock)
        return;

    unsigned writes = insn->operands.writes;
    if (!writes) { /* a vector's, whose registers are not followed */
        model_wait_until(hart, HAL_COMMUNICATION, arrival + ahead);
        return;
    }
    pipeline->checked = i + 1;
    pipeline->loading |= UINT64_C(1) << writes;
    pipeline->arrivals[writes] = arrival + insn->cycles + insn->operands.delay;
    pipeline->last_arrival = max_u64(pipeline->last_arrival, pipeline->arrivals[writes]);
}
