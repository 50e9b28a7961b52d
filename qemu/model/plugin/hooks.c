/* The callbacks that QEMU makes only if an analysis was asked for. What they are given lives as
 * long as the translation. */
#include "plugin/hooks.h"

#include "analysis/analysis.h"
#include "plugin/machine.h"

static void after_segment(unsigned vcpu, void *site) {
    if (has_joined(&machine.harts[vcpu]))
        observe_segment(&machine.harts[vcpu], site);
}

static void after_access(unsigned vcpu, uint32_t info, uint64_t address, void *known) {
    struct access access = *(const struct access *)known;
    access.address = address;
    access.size = 1U << qemu_plugin_mem_size_shift(info);
    if (has_joined(&machine.harts[vcpu]))
        observe_access(&machine.harts[vcpu], &access);
}

static void hook_accesses(struct qemu_plugin_insn *insn, const struct instruction *decoded) {
    enum op_class op_class = decoded->operation.op_class;
    if (op_class != CLASS_LOAD && op_class != CLASS_STORE && op_class != CLASS_ATOMIC)
        return;
    uint64_t pc = qemu_plugin_insn_vaddr(insn);
    struct access *known = xrealloc(NULL, sizeof *known);
    *known = (struct access){
        .pc = pc, .op_class = op_class, .user = decoded->user, .marker = request_marker(pc)};
    qemu_plugin_register_vcpu_mem_cb(insn, after_access, QEMU_PLUGIN_CB_NO_REGS, QEMU_PLUGIN_MEM_RW,
                                     known);
}

void hooks_attach(struct qemu_plugin_tb *block, size_t first, const struct segment *segment) {
    struct site *site = xrealloc(NULL, sizeof *site);
    *site = request_site(segment);
    for (size_t i = first; i < first + segment->instructions; i++) {
        const struct instruction *decoded = &segment->code[i - first];
        site->mix[decoded->operation.op_class]++;
        hook_accesses(qemu_plugin_tb_get_insn(block, i), decoded);
    }
    qemu_on_execute(block, first, after_segment, site);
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
