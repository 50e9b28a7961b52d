/* The callbacks that QEMU makes only if an analysis was asked for. What they are given lives as
 * long as the translation. */
#include "plugin/hooks.h"

#include "analysis/analysis.h"
#include "check/check.h"
#include "cpu/registers.h"
#include "isa/encoding.h"
#include "plugin/handoff.h"
#include "plugin/machine.h"

/* Returns whether the hart is to be observed. Under a debugger, several may be running. */
static inline bool enter(unsigned vcpu) {
    if (!has_joined(&machine.harts[vcpu]))
        return false;
    if (machine.debugged)
        handoff_enter(&machine.harts[vcpu], false);
    return true;
}

static inline void leave(void) {
    if (machine.debugged)
        handoff_leave();
}

static void after_segment(unsigned vcpu, void *site) {
    if (!enter(vcpu))
        return;
    if (observe_segment(&machine.harts[vcpu], site) && request.check)
        check_segment(observer_of(machine.harts[vcpu].index));
    leave();
}

static void after_access(unsigned vcpu, uint32_t info, uint64_t address, void *known) {
    struct access access = *(const struct access *)known;
    access.address = address;
    access.size = 1U << qemu_plugin_mem_size_shift(info);
    if (!enter(vcpu))
        return;
    observe_access(&machine.harts[vcpu], &access);
    leave();
}

static void hook_accesses(struct qemu_plugin_insn *insn, const struct instruction *decoded) {
    enum op_class op_class = decoded->operation.op_class;
    if (op_class != CLASS_LOAD && op_class != CLASS_STORE && op_class != CLASS_ATOMIC)
        return;
    uint64_t pc = qemu_plugin_insn_vaddr(insn);
    if (!request.observes_accesses && !request_marker(pc))
        return;
    struct access *known = xrealloc(NULL, sizeof *known);
    *known = (struct access){
        .pc = pc, .op_class = op_class, .user = decoded->user, .marker = request_marker(pc)};
    qemu_plugin_register_vcpu_mem_cb(insn, after_access, QEMU_PLUGIN_CB_NO_REGS, QEMU_PLUGIN_MEM_RW,
                                     known);
}

static void after_checked_access(unsigned vcpu, uint32_t info, uint64_t address, void *site) {
    const struct hart *hart = &machine.harts[vcpu];
    if (!enter(vcpu))
        return;
    check_access(observer_of(hart->index), site, address, 1U << qemu_plugin_mem_size_shift(info));
    leave();
}

/* The data is the pc's low half above the instruction. */
static void at_fence(unsigned vcpu, void *data) {
    const struct hart *hart = &machine.harts[vcpu];
    uint64_t pc = hart->segment->start >> 32 << 32 | (uintptr_t)data >> 32;
    if (!enter(vcpu))
        return;
    check_fence(observer_of(hart->index), pc, (uint32_t)(uintptr_t)data);
    leave();
}

static void at_intended_race(unsigned vcpu, void *marker) {
    const struct hart *hart = &machine.harts[vcpu];
    if (!enter(vcpu))
        return;
    check_intended(observer_of(hart->index),
                   ((const struct marker *)marker)->kind == HAL_EVENT_INTENDED_BEGIN);
    leave();
}

static void hook_for_check(struct qemu_plugin_tb *block, size_t index,
                           const struct instruction *decoded, enum origin origin) {
    enum { LOAD_RESERVED = 2, STORE_CONDITIONAL };
    struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(block, index);
    uint64_t pc = qemu_plugin_insn_vaddr(insn);
    uint32_t bits = qemu_opcode(insn);
    const struct marker *marker = request_marker(pc);
    bool synchronises = decoded->user || check_code_synchronises(pc, origin);
    if (marker && marker->kind >= HAL_EVENT_INTENDED_BEGIN)
        qemu_on_execute(block, index, at_intended_race, (void *)marker);
    if (field(bits, 6, 0) == OP_MISC_MEM && !field(bits, 14, 12) && synchronises)
        qemu_on_execute(block, index, at_fence, (void *)(uintptr_t)(pc << 32 | bits));

    enum op_class op_class = decoded->operation.op_class;
    if (op_class != CLASS_LOAD && op_class != CLASS_STORE && op_class != CLASS_ATOMIC)
        return;
    struct check_site *site = xrealloc(NULL, sizeof *site);
    *site = (struct check_site){pc,
                                marker,
                                op_class == CLASS_STORE ? CHECK_STORE : CHECK_LOAD,
                                origin,
                                decoded->user,
                                .by_sp = decoded->operands.base == REGISTER_SP,
                                .synchronises = synchronises};
    if (field(bits, 6, 0) == OP_AMO) {
        site->kind =
            field(bits, 31, 27) == LOAD_RESERVED ? CHECK_LOAD_RESERVED : CHECK_READ_MODIFY_WRITE;
        site->acquires = field(bits, 26, 26);
        /* GCC 12 leaves the fence out of a compare-and-swap that releases only if it succeeds. */
        site->releases = field(bits, 25, 25) || field(bits, 31, 27) == STORE_CONDITIONAL;
    }
    qemu_plugin_register_vcpu_mem_cb(insn, after_checked_access, QEMU_PLUGIN_CB_NO_REGS,
                                     QEMU_PLUGIN_MEM_RW, site);
}

void hooks_attach(struct qemu_plugin_tb *block, size_t first, const struct segment *segment) {
    struct site *site = xrealloc(NULL, sizeof *site);
    *site = request_site(segment);
    site->hook = check_hook_at(segment->start);
    for (size_t i = first; i < first + segment->instructions; i++) {
        const struct instruction *decoded = &segment->code[i - first];
        site->mix[decoded->operation.op_class]++;
        hook_accesses(qemu_plugin_tb_get_insn(block, i), decoded);
    }
    qemu_on_execute(block, first, after_segment, site);
    for (size_t i = 0; request.check && i < segment->instructions; i++)
        hook_for_check(block, first + i, &segment->code[i], site->origin);
}

static void after_marker(unsigned vcpu, uint32_t info, uint64_t address, void *marker) {
    if (!has_joined(&machine.harts[vcpu]))
        return;
    struct event event = event_of(&(struct access){
        .marker = marker, .address = address, .size = 1U << qemu_plugin_mem_size_shift(info)});
    phases_event(&machine.harts[vcpu], &event);
}

void hooks_attach_to_markers(struct qemu_plugin_tb *block, size_t first,
                             const struct segment *segment) {
    for (size_t i = first; i < first + segment->instructions; i++) {
        struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(block, i);
        const struct marker *marker = request_marker(qemu_plugin_insn_vaddr(insn));
        if (marker && phases_need(marker->kind))
            qemu_plugin_register_vcpu_mem_cb(insn, after_marker, QEMU_PLUGIN_CB_NO_REGS,
                                             QEMU_PLUGIN_MEM_RW, (void *)marker);
    }
}

static void after_libgomp_event(unsigned vcpu, void *kind) {
    if (has_joined(&machine.harts[vcpu]))
        phases_event(&machine.harts[vcpu],
                     &(struct event){.kind = (enum hal_event)(uintptr_t)kind});
}

void hooks_attach_to_libgomp(struct qemu_plugin_tb *block, size_t first,
                             const struct segment *segment) {
    struct qemu_plugin_insn *last =
        qemu_plugin_tb_get_insn(block, first + segment->instructions - 1);
    int32_t offset = branch_offset(qemu_opcode(last));
    enum hal_event kind = request_libgomp_event(
        segment, offset ? qemu_plugin_insn_vaddr(last) + (uint64_t)offset : 0);
    if (kind != HAL_EVENT_NONE)
        qemu_on_execute(block, first, after_libgomp_event, (void *)(uintptr_t)kind);
}
