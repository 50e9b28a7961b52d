#include "plugin/callbacks.h"

#include "cpu/core.h"
#include "cpu/pipeline.h"
#include "cpu/registers.h"
#include "cpu/spin.h"
#include "cpu/vector.h"
#include "device/csr.h"
#include "device/stack.h"
#include "memory/memory.h"
#include "memory/paging.h"
#include "plugin/handoff.h"
#include "plugin/interrupts.h"
#include "plugin/machine.h"
#include "sim/sched.h"

#define unlikely(condition) __builtin_expect(!!(condition), 0)

/* A limit of 0 sends a hart's next segment to past_limit(), and spares all other segments a test.
 * The real limit waits here. */
static struct {
    uint64_t limit;
    bool active, replayed;
} diverted[MODEL_MAX_HARTS];

static void divert(unsigned vcpu) {
    struct hart *hart = &machine.harts[vcpu];
    diverted[vcpu].limit = hart->limit;
    diverted[vcpu].active = true;
    hart->limit = 0;
}

static void undivert(unsigned vcpu) {
    if (diverted[vcpu].active)
        machine.harts[vcpu].limit = diverted[vcpu].limit;
    diverted[vcpu].active = false;
}

static bool is_followed(const struct hart *hart) {
    return hart->traced || hart->watches_stack;
}

static void follow(struct hart *hart) {
    if (hart->watches_stack && hart->segment->starts_block)
        stack_on_next_block(hart, hart->segment->start);
    if (hart->traced)
        spin_trace_segment(hart);
}

/* See on_lone_access(). */
static bool is_charged_already(unsigned vcpu) {
    bool replayed = diverted[vcpu].replayed;
    diverted[vcpu].replayed = false;
    undivert(vcpu);
    return replayed;
}

/* SHUFFLE's stalls, and the waits for a bus, make no two iterations alike. */
static bool may_trace(const struct hart *hart) {
    return !hart->traced && !hart->unscheduled && !machine.shuffled && !model.bus;
}

/* QEMU's versions cut straight code into blocks differently, so nothing may happen only there. */
static bool has_jumped(const struct hart *hart, const struct segment *before) {
    return before->branches || before->end != hart->segment->start;
}

static __attribute__((noinline)) void past_limit(unsigned vcpu, const struct segment *before) {
    struct hart *hart = &machine.harts[vcpu];
    if (is_charged_already(vcpu) || !has_joined(hart))
        return;
    follow(hart);
    if (hart->clock > hart->limit && has_jumped(hart, before)) {
        machine_log_progress(hart->clock);
        sched_end_quantum(hart);
        if (machine.shuffled)
            shuffle(hart);
        if (may_trace(hart))
            spin_on_quantum_end(hart);
    }
    if (hart->clock >= hart->interrupt_at)
        interrupts_deliver(hart, has_jumped(hart, before));
    if (is_followed(hart))
        divert(vcpu);
    core_execute(hart, hart->segment);
}

static inline void on_plain_segment(unsigned vcpu, void *segment) {
    struct hart *hart = &machine.harts[vcpu];
    const struct segment *before = hart->segment;
    core_arrive(hart, segment);
    if (unlikely(hart->clock > hart->limit))
        past_limit(vcpu, before);
    else
        core_execute(hart, segment);
}

/* The same for the program's code, which is most of what runs, and has no runtime cycles to count.
 */
static void on_program_segment(unsigned vcpu, void *data) {
    struct hart *hart = &machine.harts[vcpu];
    const struct segment *before = hart->segment;
    const struct segment *segment = hart->segment = data;
    uint64_t clock = hart->clock + (segment->start == before->end ? 0 : before->taken_cycles);
    if (unlikely(clock > hart->limit)) {
        hart->clock = clock;
        past_limit(vcpu, before);
        return;
    }
    hart->clock = clock + segment->cycles;
    hart->instructions += segment->instructions;
}

static void on_special_segment(unsigned vcpu, void *data) {
    struct hart *hart = &machine.harts[vcpu];
    const struct segment *segment = data;
    const struct segment *before = hart->segment;
    core_arrive(hart, segment);
    if (is_charged_already(vcpu))
        return;
    if (has_joined(hart)) {
        bool may_start_trace = segment->synchronises && may_trace(hart);
        follow(hart);
        if (may_start_trace)
            spin_on_synchronise(hart);
        if (machine.shuffled)
            shuffle(hart);
        else if (segment->synchronises)
            sched_yield_to_earlier(hart);
        if (unlikely(hart->clock >= hart->interrupt_at))
            interrupts_deliver(hart, has_jumped(hart, before));
        if (is_followed(hart))
            divert(vcpu);
    }
    if (segment->command)
        machine_ring(hart, segment);
    core_execute(hart, segment);
}

static bool is_special(const struct segment *segment) {
    return segment->synchronises || segment->command;
}

static bool uses_pipeline(unsigned vcpu) {
    return machine.harts[vcpu].pipeline && !diverted[vcpu].replayed && !model.fast_forward;
}

/* What a segment's own cycles have of the pipeline depends on where QEMU's version cuts blocks. */
static int64_t without_pipeline(unsigned vcpu, const struct segment *segment) {
    return diverted[vcpu].replayed ? 0 : -segment->issue_cycles;
}

static __attribute__((noinline)) void on_unusual_pipelined_segment(unsigned vcpu, void *segment) {
    struct hart *hart = &machine.harts[vcpu];
    int64_t extra =
        uses_pipeline(vcpu) ? pipeline_arrive(hart, segment) : without_pipeline(vcpu, segment);
    on_plain_segment(vcpu, segment);
    pipeline_charge(hart, extra);
}

static void on_pipelined_segment(unsigned vcpu, void *data) {
    struct hart *hart = &machine.harts[vcpu];
    const struct segment *segment = data;
    int64_t extra;
    /* A replay has a limit of 0. */
    if (hart->clock + hart->segment->taken_cycles > hart->limit || !hart->pipeline ||
        model.fast_forward || !pipeline_arrive_quickly(hart, segment, &extra)) {
        on_unusual_pipelined_segment(vcpu, data);
        return;
    }
    core_arrive(hart, segment);
    core_execute(hart, segment);
    pipeline_charge(hart, extra);
}

static void on_pipelined_special_segment(unsigned vcpu, void *segment) {
    struct hart *hart = &machine.harts[vcpu];
    int64_t extra = without_pipeline(vcpu, segment);
    if (uses_pipeline(vcpu)) {
        extra = pipeline_arrive(hart, segment);
        pipeline_drain(hart, segment);
    }
    on_special_segment(vcpu, segment);
    pipeline_charge(hart, extra);
}

static qemu_execute_fn *callback_for(const struct segment *segment) {
    if (chip_has_pipeline(&model.chip))
        return is_special(segment) ? on_pipelined_special_segment : on_pipelined_segment;
    if (is_special(segment))
        return on_special_segment;
    return segment->runtime_mask ? on_plain_segment : on_program_segment;
}

static void debug_segment(unsigned vcpu, struct segment *segment, bool new_block) {
    handoff_enter(&machine.harts[vcpu], new_block);
    callback_for(segment)(vcpu, segment);
    handoff_leave();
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

qemu_execute_fn *segment_callback(const struct segment *segment, bool has_choices) {
    bool starts_block = segment->starts_block;
    if (has_choices)
        return machine.debugged && starts_block ? on_debugged_vector_block : on_vector_segment;
    if (machine.debugged)
        return starts_block ? on_debugged_block : on_debugged_segment;
    return callback_for(segment);
}

static bool is_atomic(enum kind kind) {
    return kind == KIND_ATOMIC || kind == KIND_STORE_CONDITIONAL;
}

static bool is_free(const struct hart *hart, uint64_t address) {
    return address - hart->free_start < hart->free_size;
}

static inline void charge_plain(struct hart *hart, const struct instruction *insn, uint64_t address,
                                bool write) {
    if (!is_free(hart, address) && !memory_hit(hart, address, write))
        core_access(hart, insn, address);
}

/* Any access at all. The next two are short cuts. */
static __attribute__((noinline)) void on_access(unsigned vcpu, uint32_t info, uint64_t address,
                                                void *data) {
    struct hart *hart = &machine.harts[vcpu];
    const struct instruction *insn = data;
    if (!has_joined(hart))
        return;
    if (is_atomic(insn->kind)) { /* QEMU may report one twice, as a load and a store */
        if (hart->last_atomic == hart->instructions)
            return;
        hart->last_atomic = hart->instructions;
    }

    if (insn->user)
        address = paging_translate(address);
    if (hart->watches_stack && insn->kind == KIND_STORE)
        stack_on_store(hart, hart->segment->end - 1);
    undivert(vcpu);
    if (hart->traced)
        spin_trace_access(hart, address, 1U << qemu_plugin_mem_size_shift(info));
    if (spin_watched && insn->kind != KIND_LOAD)
        spin_on_write(hart, address, 1U << qemu_plugin_mem_size_shift(info),
                      hart->clock - insn->ahead);

    if (insn->vector) { /* QEMU reports each element */
        if (!is_free(hart, address))
            vector_access(hart, insn, address);
    } else if (!is_atomic(insn->kind)) {
        charge_plain(hart, insn, address, insn->kind == KIND_STORE);
    } else if (!model.fast_forward) {
        core_access(hart, insn, address);
    }
    if (is_followed(hart))
        divert(vcpu);
}

static void on_load(unsigned vcpu, uint32_t info, uint64_t address, void *insn) {
    if (unlikely(machine.harts[vcpu].traced))
        on_access(vcpu, info, address, insn);
    else
        charge_plain(&machine.harts[vcpu], insn, address, false);
}

static void on_store(unsigned vcpu, uint32_t info, uint64_t address, void *insn) {
    if (unlikely(spin_watched || machine.harts[vcpu].traced))
        on_access(vcpu, info, address, insn);
    else
        charge_plain(&machine.harts[vcpu], insn, address, true);
}

static void on_user_load(unsigned vcpu, uint32_t info, uint64_t address, void *insn) {
    const uint64_t *leaf = *paging_leaf_of(address);
    if (unlikely(!leaf || machine.harts[vcpu].traced))
        on_access(vcpu, info, address, insn);
    else
        charge_plain(&machine.harts[vcpu], insn, paging_look_up(leaf, address), false);
}

static void on_user_store(unsigned vcpu, uint32_t info, uint64_t address, void *insn) {
    const uint64_t *leaf = *paging_leaf_of(address);
    if (unlikely(!leaf || spin_watched || machine.harts[vcpu].traced))
        on_access(vcpu, info, address, insn);
    else
        charge_plain(&machine.harts[vcpu], insn, paging_look_up(leaf, address), true);
}

static void on_vector_access(unsigned vcpu, uint32_t info, uint64_t address, void *insn) {
    if (spin_watched || !is_free(&machine.harts[vcpu], address))
        on_access(vcpu, info, address, insn);
}

/* So that another hart can come between a load and the store that follows it. */
static void on_shuffled_load(unsigned vcpu, uint32_t info, uint64_t address, void *insn) {
    struct hart *hart = &machine.harts[vcpu];
    on_access(vcpu, info, address, insn);
    if (has_joined(hart) && !hart->segment->runtime_mask && !diverted[vcpu].active &&
        !model.fast_forward && (((struct instruction *)insn)->user || model_ram(address, 1)))
        shuffle(hart);
}

static void on_debugged_access(unsigned vcpu, uint32_t info, uint64_t address, void *insn) {
    handoff_enter(&machine.harts[vcpu], false);
    on_access(vcpu, info, address, insn);
    handoff_leave();
}

static void on_counter_write(unsigned vcpu, uint32_t info, uint64_t address, void *insn) {
    (void)info, (void)address, (void)insn;
    csr_take_window(&machine.harts[vcpu]);
}

void on_stack_growth(unsigned vcpu, void *growth) {
    struct hart *hart = &machine.harts[vcpu];
    /* The SBI firmware, below the image, has stacks of its own. */
    if (!has_joined(hart) || !hart->register_file ||
        hart->segment->start < model.layout.runtime_start)
        return;
    stack_on_block(hart, hart->segment->start, (intptr_t)growth);
    if (unlikely(hart->watches_stack) && !diverted[vcpu].active)
        divert(vcpu);
}

qemu_access_fn *access_callback(const struct instruction *insn, bool watches_stack) {
    if (insn->command == CSR_COMMAND && csr_is_write(insn))
        return on_counter_write;
    if (insn->kind != KIND_LOAD && insn->kind != KIND_STORE && !is_atomic(insn->kind))
        return NULL;
    if (machine.debugged)
        return on_debugged_access;
    if (watches_stack)
        return on_access;
    if (insn->vector)
        return insn->user ? on_access : on_vector_access;
    if (is_atomic(insn->kind))
        return on_access;
    if (machine.shuffled && insn->kind == KIND_LOAD && insn->operands.base != REGISTER_SP)
        return on_shuffled_load;
    if (insn->user)
        return insn->kind == KIND_LOAD ? on_user_load : on_user_store;
    return insn->kind == KIND_LOAD ? on_load : on_store;
}

/* QEMU 10 abandons a block at a device access, replays that instruction alone and unannounced, and
 * starts a new block after it. That rest of the segment has been charged already. */
void on_lone_access(unsigned vcpu, uint32_t info, uint64_t address, void *data) {
    struct hart *hart = &machine.harts[vcpu];
    const struct segment *lone = data;
    (void)info, (void)address;
    if (lone->start >= hart->segment->start && lone->end < hart->segment->end) {
        undivert(vcpu);
        divert(vcpu);
        diverted[vcpu].replayed = true;
        hart->segment = lone;
    }
}
