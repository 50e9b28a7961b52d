/* The callbacks that QEMU makes only if an analysis was asked for. */
#include "../taps.h"

#include "analyses.h"

/* An access's `data` packs its instruction's address, whether it loads tp, and its sort. */
enum { LOADS_TP = 1 << 7, PC_SHIFT = 8 };

static void after_segment(unsigned vcpu, void *site) {
    if (has_joined(&machine.harts[vcpu]))
        watch_segment(&machine.harts[vcpu], site);
}

static void after_access(unsigned vcpu, uint32_t info, uint64_t address, void *data) {
    uintptr_t packed = (uintptr_t)data;
    struct access access = {
        .pc = packed >> PC_SHIFT,
        .address = address,
        .size = 1U << qemu_plugin_mem_size_shift(info),
        .sort = packed % LOADS_TP,
    };
    if (has_joined(&machine.harts[vcpu]))
        watch_access(&machine.harts[vcpu], &access, packed & LOADS_TP);
}

static void tap_accesses(struct qemu_plugin_insn *insn, struct operation operation) {
    uintptr_t packed = qemu_plugin_insn_vaddr(insn) << PC_SHIFT | operation.sort;
    if (operation.loads_tp)
        packed |= LOADS_TP;
    if (operation.sort == SORT_LOAD || operation.sort == SORT_STORE ||
        operation.sort == SORT_ATOMIC)
        qemu_plugin_register_vcpu_mem_cb(insn, after_access, QEMU_PLUGIN_CB_NO_REGS,
                                         QEMU_PLUGIN_MEM_RW, (void *)packed);
}

void taps_attach(struct qemu_plugin_tb *block, size_t first, const struct segment *segment) {
    struct site *site = resized(NULL, sizeof *site); /* lives as long as the translation */
    *site = (struct site){
        .segment = segment,
        .origin = request_origin(segment->start),
        .role = request_role(segment->start),
    };
    for (size_t i = first; i < first + segment->instructions; i++) {
        struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(block, i);
        struct operation operation = operation_of(qemu_opcode(insn), machine.rv32);
        site->mix[operation.sort]++;
        site->exit = operation.exit;
        tap_accesses(insn, operation);
    }
    qemu_on_execute(block, first, after_segment, site);
}
