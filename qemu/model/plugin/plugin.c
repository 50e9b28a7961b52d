/* Cuts each block that QEMU translates into segments, and attaches the callbacks to them. */
#include "cpu/core.h"
#include "cpu/spin.h"
#include "cpu/vector.h"
#include "device/csr.h"
#include "device/stack.h"
#include "memory/paging.h"
#include "plugin/callbacks.h"
#include "plugin/hooks.h"
#include "plugin/machine.h"
#include "plugin/registers.h"

#include <string.h>

int qemu_plugin_version = PLUGIN_INTERFACE;

enum { PAGE_SIZE = 4096 };

/* User mode has no access to the device. */
static struct instruction read_user_instruction(const struct qemu_plugin_insn *insn) {
    struct instruction decoded = decode(&model.chip, qemu_opcode(insn), model.rv32);
    decoded.kind = decoded.kind == KIND_DOORBELL ? KIND_PLAIN : decoded.kind;
    decoded.command = 0;
    decoded.user = true;
    return decoded;
}

static struct instruction read_instruction(const struct qemu_plugin_insn *insn) {
    if (paging_is_user(qemu_plugin_insn_vaddr(insn)))
        return read_user_instruction(insn);
    struct instruction decoded = csr_decode(qemu_opcode(insn), qemu_plugin_insn_vaddr(insn));
    if (decoded.command == HAL_DEVICE_ATTACH)
        model.guest_to_host =
            (uintptr_t)qemu_plugin_insn_haddr(insn) - qemu_plugin_insn_vaddr(insn);
    return decoded;
}

static bool closes_polling_loop(const struct qemu_plugin_insn *insn) {
    int32_t offset = branch_offset(qemu_opcode(insn));
    if (offset >= 0 || -offset > SPIN_MAX_INSTRUCTIONS * 2 ||
        (uint64_t)-offset > qemu_plugin_insn_vaddr(insn) % PAGE_SIZE)
        return false;
    return spin_is_polling_loop((const char *)qemu_plugin_insn_haddr(insn) + offset,
                                (size_t)-offset + qemu_plugin_insn_size(insn));
}

static void on_access(struct qemu_plugin_insn *insn, qemu_access_fn *callback, void *data) {
    if (callback)
        qemu_plugin_register_vcpu_mem_cb(insn, callback, QEMU_PLUGIN_CB_NO_REGS, QEMU_PLUGIN_MEM_RW,
                                         data);
}

/* Makes the segment that starts at code[first], and returns where the next one does. */
static size_t attach_segment(struct qemu_plugin_tb *block, const struct instruction *code,
                             size_t first, int64_t growth) {
    size_t count = qemu_plugin_tb_n_insns(block);
    struct qemu_plugin_insn *head = qemu_plugin_tb_get_insn(block, first);
    struct segment *segment = alloc_forever(sizeof *segment);
    *segment = core_segment(&code[first], count - first, qemu_plugin_insn_vaddr(head));
    size_t end = first + segment->instructions;
    segment->starts_block = first == 0;
    if (segment->command == HAL_DEVICE_JOIN)
        qemu_on_execute(block, first, registers_find, NULL);
    /* A poll has to see the others' stores on time. */
    if (!model.chip.bus_word && closes_polling_loop(qemu_plugin_tb_get_insn(block, end - 1)))
        segment->synchronises = true;

    struct vector_segment *choices = vector_segment(&model.chip, segment, &code[first]);
    qemu_on_execute(block, first, segment_callback(segment, choices),
                    choices ? (void *)choices : segment);
    for (size_t i = 0; i < segment->instructions; i++)
        on_access(qemu_plugin_tb_get_insn(block, first + i),
                  access_callback(&segment->code[i], growth == STACK_GROWS_BY_A_REGISTER),
                  (void *)&segment->code[i]);
    if (count == 1 && !machine.debugged && !code->vector &&
        (code->kind == KIND_LOAD || code->kind == KIND_STORE))
        on_access(head, on_lone_access, segment);
    if (machine.analysed)
        hooks_attach(block, first, segment);
    else if (machine.tracked)
        hooks_attach_to_markers(block, first, segment);
    if (machine.tracked && code->user)
        hooks_attach_to_libgomp(block, first, segment);
    return end;
}

static void on_translate(QEMU_TRANSLATE_PARAMETERS(struct qemu_plugin_tb *block)) {
    size_t count = qemu_plugin_tb_n_insns(block);
    struct instruction code[count];
    for (size_t i = 0; i < count; i++)
        code[i] = read_instruction(qemu_plugin_tb_get_insn(block, i));
    int64_t growth = stack_growth(code, count);
    for (size_t i = 0; i < count;)
        i = attach_segment(block, code, i, growth);
    if (growth)
        qemu_on_execute(block, 0, on_stack_growth, (void *)(intptr_t)growth);
}

int qemu_plugin_install(uint64_t plugin, const struct qemu_info *info, int argc, char **argv) {
    machine_init(strcmp(info->target_name, "riscv32") == 0, argc, argv);
    qemu_on_translate(plugin, on_translate);
    return 0;
}
