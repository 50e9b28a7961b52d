/* A plugin for qemu-riscv64 that prints how many instructions all threads have run. */
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

#include "qemu/model/plugin/qemu_api.h"

void qemu_plugin_register_atexit_cb(uint64_t plugin, void (*callback)(uint64_t plugin, void *data),
                                    void *data);

int qemu_plugin_version = PLUGIN_INTERFACE;

static _Atomic uint64_t instructions;

static void count(unsigned vcpu, void *size) {
    (void)vcpu;
    instructions += (uintptr_t)size;
}

static void translate(QEMU_TRANSLATE_PARAMETERS(struct qemu_plugin_tb *block)) {
    qemu_on_execute(block, 0, count, (void *)qemu_plugin_tb_n_insns(block));
}

static void print(uint64_t plugin, void *unused) {
    (void)plugin, (void)unused;
    fprintf(stderr, "%" PRIu64 " instructions\n", instructions);
}

int qemu_plugin_install(uint64_t plugin, const struct qemu_info *info, int argc, char **argv) {
    (void)info, (void)argc, (void)argv;
    qemu_on_translate(plugin, translate);
    qemu_plugin_register_atexit_cb(plugin, print, NULL);
    return 0;
}
