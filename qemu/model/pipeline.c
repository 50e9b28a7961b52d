/* What an instruction waits for before it starts: a wrong guess, its own fetch, and late results.
 * Only chips that have such costs come here, for it takes the host a call an instruction. */
#include "model.h"

enum { REGISTERS = 64 };

struct pipeline {
    /* It stands still while the hart waits for memory, as all stages do. */
    uint64_t time;
    uint64_t ready[REGISTERS], all_ready;
    uint64_t lines[]; /* the instruction cache: each line's number, from 1 */
};

void pipeline_init(struct model *model) {
    size_t lines = model->chip.fetch_size / model->chip.fetch_line;
    for (unsigned i = 0; i < model->layout.harts && chip_has_pipeline(&model->chip); i++)
        model->harts[i]->pipeline = zeroed(1, sizeof(struct pipeline) + lines * sizeof(uint64_t));
}

static void stall(struct hart *hart, uint64_t cycles) {
    hart->pipeline->time += cycles;
    hart->clock += cycles;
    hart->spent[HAL_RUNTIME] += cycles & hart->segment->runtime_mask;
}

/* core_arrive() charges what the last instruction costs if guessed right; this is the rest. */
static void leave(const struct chip *chip, struct hart *hart, const struct segment *next) {
    const struct segment *last = hart->segment;
    bool taken = next->start != last->end;
    uint32_t charged = last->cycles + (taken ? last->taken_cycles : 0);
    enum guess guess = last->operands.guess;

    hart->pipeline->time += charged;
    if (guess != GUESS_RIGHT && guess != (taken ? GUESS_TAKEN : GUESS_NOT_TAKEN) &&
        chip->core_wrong_guess > charged)
        stall(hart, chip->core_wrong_guess - charged);
}

static void fetch(struct model *model, struct hart *hart, uint64_t address) {
    const struct chip *chip = &model->chip;
    unsigned shift = (unsigned)__builtin_ctz(chip->fetch_line);
    uint64_t *line = &hart->pipeline->lines[(address & (chip->fetch_size - 1)) >> shift];
    if (*line == (address >> shift) + 1)
        return;
    *line = (address >> shift) + 1;
    if (model->bus)
        bus_request(model, hart, BUS_FETCH);
    stall(hart, chip->fetch_latency);
}

static void await_operands(struct hart *hart, const struct segment *next) {
    struct pipeline *pipeline = hart->pipeline;
    const struct operands *operands = &next->operands;
    uint64_t ready = pipeline->time;
    for (uint64_t reads = operands->reads; reads && pipeline->all_ready > ready; reads &= reads - 1)
        ready = max_u64(ready, pipeline->ready[__builtin_ctzll(reads)]);
    stall(hart, ready - pipeline->time);

    if (operands->result) {
        pipeline->ready[operands->result] = ready + next->cycles + operands->delay;
        pipeline->all_ready = max_u64(pipeline->all_ready, pipeline->ready[operands->result]);
    }
}

void pipeline_issue(struct model *model, struct hart *hart, const struct segment *next) {
    leave(&model->chip, hart, next);
    if (model->chip.fetch_size)
        fetch(model, hart, next->end - 1);
    await_operands(hart, next);
    if (model->bus && (next->synchronises || next->command))
        bus_catch_up(model, hart);
}
