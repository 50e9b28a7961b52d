#include "device/stack.h"

#include "cpu/registers.h"

enum { NOWHERE = -0x80000 }; /* no memory is near it, on rv32 either */

int64_t stack_growth(const struct instruction *code, size_t count) {
    int64_t depth = 0;
    int64_t deepest = 0;
    for (const struct instruction *insn = code; insn < code + count; insn++) {
        if (insn->operands.writes != REGISTER_SP || insn->user)
            continue;
        if (!insn->operands.increment) /* it adds a register, or goes to another stack */
            return insn->kind == KIND_PLAIN && insn->operands.reads >> REGISTER_SP & 1
                       ? STACK_GROWS_BY_A_REGISTER
                       : deepest;
        depth -= insn->operands.increment;
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

static uint64_t limit_of(const struct hart *hart) {
    uint64_t address = register_address(hart, REGISTER_TP) + model.layout.stack_limit_offset;
    const void *word = model_ram(address, sizeof address);
    return !word ? 0 : model.rv32 ? *(const uint32_t *)word : *(const uint64_t *)word;
}

static struct hal_device_overflow *overflow(void) {
    return &model.guest_layout->overflow;
}

static void record(const struct hart *hart, uint64_t pc) {
    if (!overflow()->pc)
        *overflow() = (struct hal_device_overflow){
            pc, register_address(hart, REGISTER_RA), register_address(hart, REGISTER_SP),
            register_address(hart, REGISTER_FP), hart->index};
}

/* Makes the hart's next access trap, through its stack pointer or a copy. */
static void stop(struct hart *hart) {
    uint64_t sp = register_address(hart, REGISTER_SP);
    uint64_t limit = limit_of(hart);
    for (unsigned reg = REGISTER_RA; reg < INTEGER_REGISTERS; reg++) {
        uint64_t value = register_address(hart, reg);
        if (reg <= REGISTER_TP || reg == REGISTER_FP || (value >= sp && value < limit))
            register_set(hart, reg, NOWHERE);
    }
}

void stack_on_block(struct hart *hart, uint64_t pc, int64_t growth) {
    uint64_t room = register_address(hart, REGISTER_SP) - limit_of(hart);
    if (growth == STACK_GROWS_BY_A_REGISTER) {
        hart->watches_stack = (int64_t)room >= 0;
    } else if (room < (uint64_t)growth) {
        record(hart, pc);
        stop(hart);
    }
}

void stack_on_store(struct hart *hart, uint64_t pc) {
    if (register_address(hart, REGISTER_SP) < limit_of(hart))
        record(hart, pc);
}

void stack_on_next_block(struct hart *hart, uint64_t pc) {
    hart->watches_stack = false;
    stack_on_store(hart, pc);
    if (overflow()->pc && overflow()->hart == hart->index)
        stop(hart);
}
