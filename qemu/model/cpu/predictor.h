/* Branch prediction: counters, a branch target buffer and a return stack. Each part that a
 * chip lacks is replaced by what the instruction's own bits tell. */
#ifndef MODEL_CPU_PREDICTOR_H
#define MODEL_CPU_PREDICTOR_H

#include "isa/decode.h"
#include "sim/model.h"

enum { STRONGLY_NOT_TAKEN, WEAKLY_NOT_TAKEN, WEAKLY_TAKEN, STRONGLY_TAKEN };
#define HISTORY_FACTOR 0xddb3d742U /* the fraction sqrt(3) / 2, as in Rocket */

struct predictor {
    uint8_t *counters;
    uint64_t *targets; /* a jump's address in the low half, and its target in the high */
    uint32_t *returns; /* a ring */
    uint32_t history;  /* the newest branch is its highest bit */
    uint32_t hashed;   /* what the history adds to a counter's index */
    uint32_t top, counter_mask, set_mask;
};

enum outcome { OUTCOME_PREDICTED, OUTCOME_MISPREDICTED, OUTCOME_BTB_MISS /* found by decoding */ };

struct predictor predictor_new(void);
/* This branch or jump, which ends at `end`, has led to `next`. Trains the predictor on that. */
enum outcome predictor_resolve(struct predictor *predictor, const struct instruction *insn,
                               uint64_t end, uint64_t next);

static inline uint32_t predictor_set_at(const struct predictor *predictor, uint32_t pc) {
    return (pc / 2 & predictor->set_mask) * model.chip.predictor_btb_ways;
}

static inline uint8_t *predictor_counter(const struct predictor *predictor, uint32_t pc) {
    return &predictor->counters[(pc / 2 ^ predictor->hashed) & predictor->counter_mask];
}

static inline void predictor_remember(struct predictor *predictor, bool taken) {
    uint32_t length = model.chip.predictor_history;
    uint32_t bits = model.chip.predictor_hash_bits;
    predictor->hashed = predictor->history = (predictor->history | (uint32_t)taken << length) >> 1;
    if (__builtin_expect(bits, 0)) { /* the product's top bits become the index's */
        uint32_t product = (HISTORY_FACTOR >> (32 - length)) * predictor->history << (32 - length);
        predictor->hashed = (product >> (32 - bits)) * ((predictor->counter_mask + 1) >> bits);
    }
}

/* A short cut for a conditional branch that it is sure of, and whose target is the newest of the
 * BTB's set at `set_at`. If this returns false, it has changed nothing. */
static inline bool predictor_knew(struct predictor *predictor, uint32_t pc, uint32_t set_at,
                                  bool taken) {
    if (*predictor_counter(predictor, pc) != (taken ? STRONGLY_TAKEN : STRONGLY_NOT_TAKEN) ||
        (taken && model.chip.predictor_btb && (uint32_t)predictor->targets[set_at] != pc))
        return false;
    predictor_remember(predictor, taken);
    return true;
}

#endif
