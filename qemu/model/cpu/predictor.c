#include "cpu/predictor.h"

#include "memory/cache.h"

#include <string.h>

struct predictor predictor_new(void) {
    const struct chip *chip = &model.chip;
    return (struct predictor){
        .counters = memset(alloc_zeroed(chip->predictor_counters + 1, 1), WEAKLY_NOT_TAKEN,
                           chip->predictor_counters + 1),
        .targets = alloc_zeroed(chip->predictor_btb + 1, sizeof(uint64_t)),
        .returns = alloc_zeroed(chip->predictor_return_stack + 1, sizeof(uint32_t)),
        .counter_mask = chip->predictor_counters ? chip->predictor_counters - 1 : 0,
        .set_mask = chip->predictor_btb ? chip->predictor_btb / chip->predictor_btb_ways - 1 : 0,
    };
}

/* gshare, which without history is a bimodal predictor. */
static inline bool predicts_taken(struct predictor *predictor, const struct instruction *insn,
                                  uint32_t pc, bool taken) {
    static const uint8_t after[2][4] = {{0, 0, 1, 2}, {1, 2, 3, 3}};
    if (!model.chip.predictor_counters)
        return insn->operands.prediction == PREDICT_TAKEN;
    uint8_t *counter = predictor_counter(predictor, pc);
    bool predicted = *counter > WEAKLY_NOT_TAKEN;
    *counter =
        model.chip.predictor_counter_bits == 1 ? taken * STRONGLY_TAKEN : after[taken][*counter];
    predictor_remember(predictor, taken);
    return predicted;
}

/* The target that the BTB has for `pc`, or 0. It then learns `target`, unless that is 0. */
static inline uint32_t exchange_target(struct predictor *predictor, uint32_t pc, uint32_t target) {
    uint32_t ways = model.chip.predictor_btb_ways;
    struct cache_set set = {&predictor->targets[predictor_set_at(predictor, pc)], ways};
    uint64_t *way = set.tags;
    if (*way == ((uint64_t)target << 32 | pc)) /* the usual case, which changes nothing */
        return target;
    while ((uint32_t)*way != pc && way < &set.tags[ways - 1])
        way++;
    uint32_t known = (uint32_t)*way == pc ? (uint32_t)(*way >> 32) : 0;
    if (target)
        cache_promote(set, way, (uint64_t)target << 32 | pc);
    return known;
}

/* For a target that the BTB lacks, but that decoding can find. */
static enum outcome without_btb(void) {
    return model.chip.predictor_btb_miss ? OUTCOME_BTB_MISS : OUTCOME_MISPREDICTED;
}

static enum outcome resolve_branch(struct predictor *predictor, const struct instruction *insn,
                                   uint32_t pc, uint32_t target) {
    bool taken = target != 0;
    bool predicted = predicts_taken(predictor, insn, pc, taken);
    bool known = !model.chip.predictor_btb || !(predicted || taken) ||
                 exchange_target(predictor, pc, target);
    if (!known && !model.chip.predictor_btb_miss)
        predicted = false;
    if (predicted != taken)
        return OUTCOME_MISPREDICTED;
    return taken && !known ? without_btb() : OUTCOME_PREDICTED;
}

static enum outcome resolve_return(struct predictor *predictor, uint32_t pc, uint32_t target) {
    predictor->top = (predictor->top ? predictor->top : model.chip.predictor_return_stack) - 1;
    bool known = !model.chip.predictor_btb_miss || exchange_target(predictor, pc, target);
    if (predictor->returns[predictor->top] != target)
        return OUTCOME_MISPREDICTED;
    return known ? OUTCOME_PREDICTED : without_btb();
}

enum outcome predictor_resolve(struct predictor *predictor, const struct instruction *insn,
                               uint64_t end, uint64_t next) {
    uint32_t pc = (uint32_t)end - insn->size;
    if (insn->kind == KIND_BRANCH)
        return resolve_branch(predictor, insn, pc, next == end ? 0 : (uint32_t)next);

    uint32_t depth = model.chip.predictor_return_stack;
    if (depth && insn->operation.flow == FLOW_RETURN)
        return resolve_return(predictor, pc, (uint32_t)next);
    if (depth && insn->operation.flow == FLOW_CALL) {
        predictor->returns[predictor->top] = (uint32_t)end;
        predictor->top = predictor->top + 1 < depth ? predictor->top + 1 : 0;
    }
    bool direct = insn->operands.prediction == PREDICT_ALWAYS_RIGHT;
    if (!model.chip.predictor_btb)
        return direct ? OUTCOME_PREDICTED : OUTCOME_MISPREDICTED;
    if (exchange_target(predictor, pc, (uint32_t)next) == (uint32_t)next)
        return OUTCOME_PREDICTED;
    return direct ? without_btb() : OUTCOME_MISPREDICTED;
}
