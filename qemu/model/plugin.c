/* Joins the model to QEMU. Until every hart has joined, they run free and nothing is counted.
 *
 * Arguments: every chip parameter as section.key=value; `ideal=on`; `shuffle=SEED`; `debugged=on`
 * and `release=PIPE`, which turns.h explains; and `log=FILE`, for lines of "clock CYCLES" as time
 * passes and "mark HOST_NANOSECONDS" when the counters are read. */
#include "model.h"
#include "qemu_api.h"
#include "turns.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifndef PLUGIN_INTERFACE
#define PLUGIN_INTERFACE 1
#endif
int qemu_plugin_version = PLUGIN_INTERFACE;

enum { LONGEST_BLOCK = 512, KIND_BITS = 8, CYCLES_BETWEEN_LOGS = 1 << 20 };

static struct model model;
static struct hart harts[MODEL_MAX_HARTS]; /* by QEMU's numbering, which is the harts' ids */
static uint64_t limits_before_replay[MODEL_MAX_HARTS]; /* see on_lone_access() */
static struct hal_device_chip *guest_layout;
static bool rv32, debugged, shuffled;
static int log_file = -1;

static bool has_joined(const struct hart *hart) {
    return hart->registers != NULL;
}

static void attach(const struct segment *doorbell) {
    uint64_t pointer = doorbell->start + 8;
    int32_t distance;
    memcpy(&distance, (void *)(model.guest_to_host + pointer), sizeof distance);
    guest_layout = (void *)(model.guest_to_host + pointer + (uint64_t)(int64_t)distance);
    if (guest_layout->version != HAL_DEVICE_VERSION)
        die("the image was built for another version of the model: rebuild it");
    guest_layout->clock_hz = model.chip.clock_mhz * UINT64_C(1000000);
    guest_layout->ideal = model.chip.ideal;
    model.layout = *guest_layout;
}

static void start(void) {
    static struct hart *by_index[MODEL_MAX_HARTS];
    model.layout = *guest_layout;
    const struct hal_device_hart *table = model_ram(&model, model.layout.hart_table, 0);
    for (unsigned i = 0; i < model.layout.harts; i++)
        by_index[i] = &harts[table[i].id];
    model.harts = by_index;
    model_start(&model);
}

static void log_mark(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    dprintf(log_file, "mark %lld\n", now.tv_sec * 1000000000LL + now.tv_nsec);
}

static void ring(struct hart *hart, const struct segment *doorbell) {
    if (doorbell->command == HAL_DEVICE_ATTACH) {
        attach(doorbell);
    } else if (doorbell->command == HAL_DEVICE_JOIN) {
        turns_join(hart, guest_layout->harts, start);
    } else if (doorbell->command == HAL_DEVICE_EXIT) {
        /* QEMU's own exit would wait for the threads that are held here; a debugger needs it. */
        if (has_joined(hart) && !debugged)
            _exit((int)hart->registers->argument[0]);
    } else if (has_joined(hart)) {
        if (doorbell->command == HAL_DEVICE_COUNTERS)
            log_mark();
        device_command(&model, hart, doorbell->command);
    }
}

static __attribute__((noinline)) void end_quantum(struct hart *hart, const struct segment *before) {
    static uint64_t next_log;
    uint64_t *limit = &limits_before_replay[hart - harts];
    if (*limit) {
        hart->limit = *limit;
        *limit = 0;
        return;
    }
    if (hart->clock >= next_log) {
        dprintf(log_file, "clock %" PRIu64 "\n", hart->clock);
        next_log = hart->clock + CYCLES_BETWEEN_LOGS;
    }
    /* Where straight code is cut into blocks depends on QEMU's version, so no turn ends there. */
    if (before->branches || before->end != hart->segment->start) {
        sched_end_quantum(&model, hart);
        if (shuffled)
            shuffle(&model, hart);
    }
    core_execute(hart, hart->segment);
}

static void on_plain_segment(unsigned vcpu, void *segment) {
    struct hart *hart = &harts[vcpu];
    const struct segment *before = hart->segment;
    core_arrive(hart, segment);
    if (__builtin_expect(hart->clock > hart->limit, 0))
        end_quantum(hart, before);
    else
        core_execute(hart, segment);
}

static void on_special_segment(unsigned vcpu, void *data) {
    struct hart *hart = &harts[vcpu];
    const struct segment *segment = data;
    core_arrive(hart, segment);
    if (shuffled && has_joined(hart))
        shuffle(&model, hart);
    else if (segment->synchronises && has_joined(hart))
        sched_yield_to_earlier(&model, hart);
    if (segment->command)
        ring(hart, segment);
    core_execute(hart, segment);
}

static bool is_special(const struct segment *segment) {
    return segment->synchronises || segment->command;
}

static void debug_segment(unsigned vcpu, struct segment *segment, bool new_block) {
    turns_enter(&harts[vcpu], new_block);
    (is_special(segment) ? on_special_segment : on_plain_segment)(vcpu, segment);
    turns_leave();
}

static void on_debugged_block(unsigned vcpu, void *segment) {
    debug_segment(vcpu, segment, true);
}

static void on_debugged_segment(unsigned vcpu, void *segment) {
    debug_segment(vcpu, segment, false);
}

/* `data` packs the instruction's kind and the cycles of its segment that were charged ahead. */
static void charge(struct hart *hart, uint64_t address, void *data) {
    uintptr_t packed = (uintptr_t)data;
    memory_access(&model, hart, address, packed % (1U << KIND_BITS),
                  hart->clock - (packed >> KIND_BITS));
}

static void on_access(unsigned vcpu, uint32_t info, uint64_t address, void *data) {
    struct hart *hart = &harts[vcpu];
    (void)info;
    if (address - hart->free_start >= hart->free_size)
        charge(hart, address, data);
}

static void on_atomic(unsigned vcpu, uint32_t info, uint64_t address, void *data) {
    struct hart *hart = &harts[vcpu];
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
    struct hart *hart = &harts[vcpu];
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
    turns_enter(&harts[vcpu], false);
    (is_atomic((uintptr_t)data % (1U << KIND_BITS)) ? on_atomic : on_access)(vcpu, info, address,
                                                                             data);
    turns_leave();
}

static void watch_accesses(struct qemu_plugin_insn *insn, enum kind kind, uint32_t cycles_ahead) {
    bool atomic = is_atomic(kind);
    if (model.chip.ideal || (!atomic && kind != KIND_LOAD && kind != KIND_STORE))
        return;
    qemu_access_fn *callback = debugged ? on_debugged_access : atomic ? on_atomic : on_access;
    qemu_plugin_register_vcpu_mem_cb(insn, callback, QEMU_PLUGIN_CB_NO_REGS, QEMU_PLUGIN_MEM_RW,
                                     (void *)((uintptr_t)cycles_ahead << KIND_BITS | kind));
}

static struct instruction read_instruction(const struct qemu_plugin_insn *insn) {
    const void *host = qemu_plugin_insn_haddr(insn);
    uint32_t bits = 0;
    if (host)
        memcpy(&bits, host, min_u64(qemu_plugin_insn_size(insn), sizeof bits));
    struct instruction decoded = decode(&model.chip, bits, rv32);
    if (decoded.command == HAL_DEVICE_ATTACH)
        model.guest_to_host = (uintptr_t)host - qemu_plugin_insn_vaddr(insn);
    return decoded;
}

static void on_translate(uint64_t plugin, struct qemu_plugin_tb *block) {
    struct instruction code[LONGEST_BLOCK];
    size_t count = min_u64(qemu_plugin_tb_n_insns(block), LONGEST_BLOCK);
    (void)plugin;
    for (size_t i = 0; i < count; i++)
        code[i] = read_instruction(qemu_plugin_tb_get_insn(block, i));

    for (size_t i = 0; i < count;) {
        struct qemu_plugin_insn *first = qemu_plugin_tb_get_insn(block, i);
        struct segment *segment = malloc(sizeof *segment); /* lives as long as the translation */
        if (!segment)
            die("the host is out of memory");
        *segment = core_segment(&model, &code[i], count - i, qemu_plugin_insn_vaddr(first));
        qemu_execute_fn *callback = is_special(segment) ? on_special_segment : on_plain_segment;
        if (debugged)
            callback = i == 0 ? on_debugged_block : on_debugged_segment;
        if (i == 0)
            qemu_plugin_register_vcpu_tb_exec_cb(block, callback, QEMU_PLUGIN_CB_NO_REGS, segment);
        else
            qemu_plugin_register_vcpu_insn_exec_cb(first, callback, QEMU_PLUGIN_CB_NO_REGS,
                                                   segment);
        if (count == 1 && !debugged && (code[0].kind == KIND_LOAD || code[0].kind == KIND_STORE))
            qemu_plugin_register_vcpu_mem_cb(first, on_lone_access, QEMU_PLUGIN_CB_NO_REGS,
                                             QEMU_PLUGIN_MEM_RW, segment);

        uint32_t ahead = segment->cycles;
        for (size_t end = i + segment->instructions; i < end; ahead -= code[i++].cycles)
            watch_accesses(qemu_plugin_tb_get_insn(block, i), code[i].kind, ahead);
    }
}

int qemu_plugin_install(uint64_t plugin, const struct qemu_info *info, int argc, char **argv) {
    static const struct segment nothing;
    bool ideal = false;
    int release_pipe = -1;

    for (int i = 0; i < argc; i++) {
        if (strcmp(argv[i], "ideal=on") == 0)
            ideal = true;
        else if (strcmp(argv[i], "debugged=on") == 0)
            debugged = true;
        else if (sscanf(argv[i], "shuffle=%" SCNu64, &model.shuffle_state) == 1)
            shuffled = true;
        else if (sscanf(argv[i], "release=%d", &release_pipe) == 1)
            continue;
        else if (strncmp(argv[i], "log=", 4) == 0)
            log_file = open(argv[i] + 4, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
        else if (!chip_set(&model.chip, argv[i]))
            die("cannot use the argument %s", argv[i]);
    }
    if (chip_fault(&model.chip))
        die("%s", chip_fault(&model.chip));
    if (ideal)
        chip_make_ideal(&model.chip);

    rv32 = strcmp(info->target_name, "riscv32") == 0;
    for (unsigned i = 0; i < MODEL_MAX_HARTS; i++)
        harts[i] = (struct hart){.limit = NEVER, .segment = &nothing, .free_size = UINT64_MAX};
    turns_init(&model, harts, debugged, release_pipe);
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translate);
    return 0;
}
