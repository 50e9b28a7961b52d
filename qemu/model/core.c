/* The cores: cuts translated code into segments, and prices them. */
#include "model.h"

/* Whether other harts must have caught up before code[i] runs. */
static bool synchronises(const struct instruction *code, size_t count, size_t i) {
    switch (code[i].kind) {
    case KIND_ATOMIC:
        return true;
    case KIND_LOAD: /* an acquiring load: it is the load that has to see the others' stores */
        return i + 1 < count && code[i + 1].kind == KIND_FENCE;
    case KIND_FENCE:
        return i == 0 || code[i - 1].kind != KIND_LOAD;
    case KIND_DOORBELL: /* sleeping and waking give the same times in either order */
        return code[i].command == HAL_DEVICE_DMA_START || code[i].command >= HAL_DEVICE_COUNTERS;
    default:
        return false;
    }
}

struct segment core_segment(const struct model *model, const struct instruction *code, size_t count,
                            uint64_t pc) {
    const struct chip *chip = &model->chip;
    bool in_runtime = pc >= model->layout.runtime_start && pc < model->layout.runtime_end;
    struct segment segment = {
        .start = pc,
        .end = pc,
        .runtime_mask = in_runtime ? UINT32_MAX : 0,
        .command = code[0].command,
        .synchronises = synchronises(code, count, 0),
        .operands = code[0].operands,
    };

    for (size_t i = 0; i < count; i++) {
        if (i > 0 && (chip_has_pipeline(chip) || code[i].kind == KIND_DOORBELL ||
                      synchronises(code, count, i)))
            break;
        segment.end += code[i].size;
        segment.instructions++;
        segment.cycles += code[i].cycles;
        segment.branches = code[i].kind == KIND_BRANCH;
        if (segment.branches && chip->core_taken_branch > code[i].cycles)
            segment.taken_cycles = chip->core_taken_branch - code[i].cycles;
    }
    return segment;
}
