/* Feeds the model from QEMU's translated code. Until every hart has joined, they run free and
 * nothing is counted. */
#include "machine.h"
#include "qemu_api.h"
#include "taps.h"
#include "turns.h"

#include <stdlib.h>
#include <string.h>

#ifndef PLUGIN_INTERFACE
#define PLUGIN_INTERFACE 1
#endif
int qemu_plugin_version = PLUGIN_INTERFACE;

enum { LONGEST_BLOCK = 512, KIND_BITS = 8 };

static struct model *const model = &machine.model;
static uint64_t limits_before_replay[MODEL_MAX_HARTS]; /* see on_lone_access() */

static __attribute__((noinline)) void end_quantum(struct hart *hart, const struct segment *before) {
    uint64_t *limit = &limits_before_replay[hart - machine.harts];
    if (*limit) {
        hart->limit = *limit;
        *limit = 0;
        return;
    }
    machine_log_progress(hart->clock);
    /* Where straight code is cut into blocks depends on QEMU's version, so no turn ends there. */
    if (before->branches || before->end != hart->segment->start) {
        sched_end_quantum(model, hart);
        if (machine.shuffled)
            shuffle(model, hart);
    }
    core_execute(hart, hart->segment);
}

static void on_plain_segment(unsigned vcpu, void *segment) {
    struct hart *hart = &machine.harts[vcpu];
    const struct segment *before = hart->segment;
    core_arrive(hart, segment);
    if (__builtin_expect(hart->clock > hart->limit, 0))
        end_quantum(hart, before);
    else
        core_execute(hart, segment);
}

static void on_special_segment(unsigned vcpu, void *data) {
    struct hart *hart = &machine.harts[vcpu];
    const struct segment *segment = data;
    core_arrive(hart, segment);
    if (machine.shuffled && has_joined(hart))
        shuffle(model, hart);
    else if (segment->synchronises && has_joined(hart))
        sched_yield_to_earlier(model, hart);
    if (segment->command)
        machine_ring(hart, segment);
    core_execute(hart, segment);
}

static bool is_special(const struct segment *segment) {
    return segment->synchronises || segment->command;
}

static void on_pipelined_segment(unsigned vcpu, void *segment) {
    if (has_joined(&machine.harts[vcpu]))
        pipeline_issue(model, &machine.harts[vcpu], segment);
    (is_special(segment) ? on_special_segment : on_plain_segment)(vcpu, segment);
}

static qemu_execute_fn *callback_for(const struct segment *segment) {
    if (chip_has_pipeline(&model->chip))
        return on_pipelined_segment;
    return is_special(segment) ? on_special_segment : on_plain_segment;
}

static void debug_segment(unsigned vcpu, struct segment *segment, bool new_block) {
    turns_enter(&machine.harts[vcpu], new_block);
    callback_for(segment)(vcpu, segment);
    turns_leave();
}

static void on_debugged_block(unsigned vcpu, void *segment) {
    debug_segment(vcpu, segment, true);
}

static void on_debugged_segment(unsigned vcpu, void *segment) {
    debug_segment(vcpu, segment, false);
}

static void on_debugged_vector_block(unsigned vcpu, void *choices) {
    on_debugged_block(vcpu, vector_choose(&machine.harts[vcpu], choices));
}

static void on_vector_segment(unsigned vcpu, void *choices) {
    struct segment *segment = vector_choose(&machine.harts[vcpu], choices);
    (machine.debugged ? on_debugged_segment : callback_for(segment))(vcpu, segment);
}

/* `data` packs the instruction's kind and the cycles of its segment that were charged ahead. */
static void charge(struct hart *hart, uint64_t address, void *data) {
    uintptr_t packed = (uintptr_t)data;
    memory_access(model, hart, address, packed % (1U << KIND_BITS),
                  hart->clock - (packed >> KIND_BITS));
}

static void on_access(unsigned vcpu, uint32_t info, uint64_t address, void *data) {
    struct hart *hart = &machine.harts[vcpu];
    (void)info;
    if (address - hart->free_start >= hart->free_size)
        charge(hart, address, data);
}

/* QEMU reports each element. */
static void on_vector_access(unsigned vcpu, uint32_t info, uint64_t address, void *data) {
    struct hart *hart = &machine.harts[vcpu];
    uintptr_t packed = (uintptr_t)data;
    (void)info;
    if (address - hart->free_start < hart->free_size)
        return;
    if (machine.debugged)
        turns_enter(hart, false);
    vector_access(model, hart, address, packed % (1U << KIND_BITS), packed >> KIND_BITS);
    if (machine.debugged)
        turns_leave();
}

static void on_atomic(unsigned vcpu, uint32_t info, uint64_t address, void *data) {
    struct hart *hart = &machine.harts[vcpu];
    (void)info;
    /* QEMU may report one atomic twice, as a load and a store. */
    if (has_joined(hart) && hart->last_atomic != hart->instructions) {
        hart->last_atomic = hart->instructions;
        charge(hart, address, data);
    }
}

/* QEMU 10 abandons a block at a device access, replays that instruction alone and unannounced, and
 * starts a new block after it. That rest of the segment has been charged already: a limit of 0
 * sends it to end_quantum(), which lets it pass, and spares every other segment a test. */
static void on_lone_access(unsigned vcpu, uint32_t info, uint64_t address, void *data) {
    struct hart *hart = &machine.harts[vcpu];
    const struct segment *lone = data;
    (void)info, (void)address;
    if (lone->start >= hart->segment->start && lone->end < hart->segment->end) {
        limits_before_replay[vcpu] = hart->limit;
        hart->limit = 0;
        hart->segment = lone;
    }
}

static bool is_atomic(enum kind kind) {
    return kind == KIND_ATOMIC || kind == KIND_STORE_CONDITIONAL;
}

static void on_debugged_access(unsigned vcpu, uint32_t info, uint64_t address, void *data) {
    turns_enter(&machine.harts[vcpu], false);
    (is_atomic((uintptr_t)data % (1U << KIND_BITS)) ? on_atomic : on_access)(vcpu, info, address,
                                                                             data);
    turns_leave();
}

static void watch_accesses(struct qemu_plugin_insn *insn, const struct instruction *code,
                           uint32_t cycles_ahead) {
    enum kind kind = code->kind;
    bool atomic = is_atomic(kind);
    if (model->chip.ideal || (!atomic && kind != KIND_LOAD && kind != KIND_STORE))
        return;
    qemu_access_fn *callback = code->vector       ? on_vector_access
                               : machine.debugged ? on_debugged_access
                               : atomic           ? on_atomic
                                                  : on_access;
    qemu_plugin_register_vcpu_mem_cb(insn, callback, QEMU_PLUGIN_CB_NO_REGS, QEMU_PLUGIN_MEM_RW,
                                     (void *)((uintptr_t)cycles_ahead << KIND_BITS | kind));
}

static void watch_execution(struct qemu_plugin_tb *block, size_t first, struct segment *segment,
                            struct vector_segment *choices) {
    bool debugged_block = machine.debugged && first == 0;
    if (choices)
        qemu_on_execute(block, first, debugged_block ? on_debugged_vector_block : on_vector_segment,
                        choices);
    else if (machine.debugged)
        qemu_on_execute(block, first, debugged_block ? on_debugged_block : on_debugged_segment,
                        segment);
    else
        qemu_on_execute(block, first, callback_for(segment), segment);
}

static struct instruction read_instruction(const struct qemu_plugin_insn *insn) {
    struct instruction decoded = decode(&model->chip, qemu_opcode(insn), machine.rv32);
    if (decoded.command == HAL_DEVICE_ATTACH)
        model->guest_to_host =
            (uintptr_t)qemu_plugin_insn_haddr(insn) - qemu_plugin_insn_vaddr(insn);
    return decoded;
}

static void on_translate(uint64_t plugin, struct qemu_plugin_tb *block) {
    struct instruction code[LONGEST_BLOCK];
    size_t count = min_u64(qemu_plugin_tb_n_insns(block), LONGEST_BLOCK);
    (void)plugin;
    for (size_t i = 0; i < count; i++)
        code[i] = read_instruction(qemu_plugin_tb_get_insn(block, i));

    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a segment is never freed */
    for (size_t i = 0; i < count;) {
        struct qemu_plugin_insn *first = qemu_plugin_tb_get_insn(block, i);
        struct segment *segment = malloc(sizeof *segment); /* lives as long as the translation */
        if (!segment)
            die("the host is out of memory");
        *segment = core_segment(model, &code[i], count - i, qemu_plugin_insn_vaddr(first));
        watch_execution(block, i, segment, vector_segment(&model->chip, segment, &code[i]));
        if (count == 1 && !machine.debugged && !code[0].vector &&
            (code[0].kind == KIND_LOAD || code[0].kind == KIND_STORE))
            qemu_plugin_register_vcpu_mem_cb(first, on_lone_access, QEMU_PLUGIN_CB_NO_REGS,
                                             QEMU_PLUGIN_MEM_RW, segment);

        uint32_t ahead = segment->cycles;
        for (size_t end = i + segment->instructions; i < end; ahead -= code[i++].cycles)
            watch_accesses(qemu_plugin_tb_get_insn(block, i), &code[i], ahead);
        if (machine.analysed)
            taps_attach(block, i - segment->instructions, segment);
    }
}

int qemu_plugin_install(uint64_t plugin, const struct qemu_info *info, int argc, char **argv) {
    machine_init(strcmp(info->target_name, "riscv32") == 0, argc, argv);
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translate);
    return 0;
}
