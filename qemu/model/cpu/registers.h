/* A hart's integer registers, if it has a `register_file`. They may be read as a block starts and
 * just after a store, and written only as a block starts. */
#ifndef MODEL_CPU_REGISTERS_H
#define MODEL_CPU_REGISTERS_H

#include "sim/model.h"

enum {
    REGISTER_RA = 1,
    REGISTER_SP,
    REGISTER_GP,
    REGISTER_TP,
    REGISTER_FP = 8,
    INTEGER_REGISTERS = 32
};

static inline int64_t register_value(const struct hart *hart, unsigned reg) {
    return model.rv32 ? ((const int32_t *)hart->register_file)[reg]
                      : ((const int64_t *)hart->register_file)[reg];
}

static inline uint64_t register_address(const struct hart *hart, unsigned reg) {
    return model.rv32 ? ((const uint32_t *)hart->register_file)[reg]
                      : ((const uint64_t *)hart->register_file)[reg];
}

static inline void register_set(struct hart *hart, unsigned reg, int64_t value) {
    if (model.rv32)
        ((int32_t *)hart->register_file)[reg] = (int32_t)value;
    else
        ((int64_t *)hart->register_file)[reg] = value;
}

#endif
