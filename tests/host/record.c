/* A plugin that records one hart's accesses to DRAM, its fetches and the ends of its timed spans,
 * from the start of time. It shares no code with the model. Each record is two 64-bit words. */
#include <stdio.h>

#include "hal/device.h"
#include "qemu/model/plugin/qemu_api.h"

enum record { LOAD, STORE, FETCH, BEGIN, END };
enum { SHORTEST_LINE = 16 };

bool qemu_plugin_mem_is_store(uint32_t info);

int qemu_plugin_version = PLUGIN_INTERFACE;

static FILE *file;
static const struct hal_device_chip *chip;
static bool joined, accessed;

static void put(enum record record, uint64_t address) {
    if (joined)
        fwrite((uint64_t[]){record, address}, sizeof(uint64_t), 2, file);
}

/* An atomic is one write, though QEMU may report it as two accesses. */
static void on_access(unsigned vcpu, uint32_t info, uint64_t address, void *is_atomic) {
    (void)vcpu;
    if (joined && !accessed && address >= chip->ram_start && address < chip->ram_end &&
        address - chip->scratch_start >= chip->scratch_stride)
        put(is_atomic || qemu_plugin_mem_is_store(info) ? STORE : LOAD, address);
    accessed = true;
}

static void on_fetch(unsigned vcpu, void *byte) {
    static uint64_t last;
    (void)vcpu;
    accessed = false;
    if ((uintptr_t)byte / SHORTEST_LINE != last / SHORTEST_LINE)
        put(FETCH, last = (uintptr_t)byte);
}

static void on_doorbell(unsigned vcpu, void *data) {
    uintptr_t command = (uintptr_t)data;
    (void)vcpu;
    joined |= command == HAL_DEVICE_JOIN;
    if (command == HAL_DEVICE_BEGIN_SPAN || command == HAL_DEVICE_COUNTERS)
        put(command == HAL_DEVICE_BEGIN_SPAN ? BEGIN : END, 0);
    fflush(file);
}

static void before(struct qemu_plugin_insn *insn, qemu_execute_fn *callback, uintptr_t data) {
    qemu_plugin_register_vcpu_insn_exec_cb(insn, callback, QEMU_PLUGIN_CB_NO_REGS, (void *)data);
}

static void watch(struct qemu_plugin_insn *insn) {
    uint64_t pc = qemu_plugin_insn_vaddr(insn);
    uint32_t command = (qemu_opcode(insn) & 0xfffff) == 0x2013 ? qemu_opcode(insn) >> 20 : 0;
    before(insn, on_fetch, pc);
    before(insn, on_fetch, pc + qemu_plugin_insn_size(insn) - 1);
    qemu_plugin_register_vcpu_mem_cb(insn, on_access, QEMU_PLUGIN_CB_NO_REGS, QEMU_PLUGIN_MEM_RW,
                                     (qemu_opcode(insn) & 0x7f) == 0x2f ? insn : NULL);
    if (command)
        before(insn, on_doorbell, command);
    if (command == HAL_DEVICE_ATTACH) {
        const char *word = (const char *)qemu_plugin_insn_haddr(insn) + 8;
        int32_t distance;
        memcpy(&distance, word, sizeof distance);
        chip = (const void *)(word + distance);
    }
}

static void translate(QEMU_TRANSLATE_PARAMETERS(struct qemu_plugin_tb *block)) {
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++)
        watch(qemu_plugin_tb_get_insn(block, i));
}

int qemu_plugin_install(uint64_t plugin, const struct qemu_info *info, int argc, char **argv) {
    (void)info;
    file = argc == 1 ? fopen(argv[0] + strlen("to="), "wb") : NULL;
    qemu_on_translate(plugin, translate);
    return !file;
}
