/* The cores: cuts translated code into segments, and prices them. */
#include "cpu/core.h"

#include "cpu/issue.h"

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

/* Whether code[i], at `pc`, must begin a segment. A bus has to see each instruction's own time, and
 * so do a vector instruction and a doorbell on any chip with a pipeline. */
static bool begins_segment(const struct instruction *code, size_t count, size_t i, uint64_t pc) {
    const struct chip *chip = &model.chip;
    return code[i].kind == KIND_DOORBELL || synchronises(code, count, i) ||
           (chip_has_pipeline(chip) && (chip->bus_word || code[i].vector || code[i - 1].vector ||
                                        code[i - 1].command || issue_starts_line(pc, &code[i])));
}

struct segment core_segment(const struct instruction *code, size_t count, uint64_t pc) {
    const struct chip *chip = &model.chip;
    bool in_runtime = pc >= model.layout.runtime_start && pc < model.layout.runtime_end;
    struct segment segment = {
        .start = pc,
        .end = pc,
        .runtime_mask = in_runtime ? UINT32_MAX : 0,
        .command = code[0].command,
        .synchronises = synchronises(code, count, 0),
    };
    size_t length = 0;
    do {
        segment.end += code[length].size;
        segment.cycles += code[length].cycles;
    } while (++length < count && !begins_segment(code, count, length, segment.end));
    segment.instructions = (uint32_t)length;

    struct instruction *kept = alloc_forever(length * sizeof *kept);
    segment.code = kept;
    for (uint32_t i = 0, ahead = segment.cycles; i < length; ahead -= code[i++].cycles) {
        kept[i] = code[i];
        kept[i].ahead = ahead;
        kept[i].following = segment.instructions - 1 - i;
    }
    const struct instruction *last = &kept[length - 1];
    segment.jump = is_branch_or_jump(last) ? last : NULL;
    segment.branches = last->kind == KIND_BRANCH;
    if (segment.branches && chip->core_taken_branch > last->cycles)
        segment.taken_cycles = chip->core_taken_branch - last->cycles;
    if (chip_has_pipeline(chip))
        issue_plan(&segment, kept);
    return segment;
}
