/* A plugin for qemu-riscv64 that prints how many instructions all threads have run. */
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

#include "qemu/model/qemu_api.h"

void qemu_plugin_register_atexit_cb(uint64_t plugin, void (*callback)(uint64_t plugin, void *data),
                                    void *data);

#ifndef PLUGIN_INTERFACE
#define PLUGIN_INTERFACE 1
#endif
int qemu_plugin_version = PLUGIN_INTERFACE;

static _Atomic uint64_t instructions;

static void count(unsigned vcpu, void *size) {
    (void)vcpu;
    instructions += (uintptr_t)size;
}

static void translate(uint64_t plugin, struct qemu_plugin_tb *block) {
    (void)plugin;
    qemu_on_execute(block, 0, count, (void *)qemu_plugin_tb_n_insns(block));
}

static void print(uint64_t plugin, void *unused) {
    (void)plugin, (void)unused;
    fprintf(stderr, "%" PRIu64 " instructions\n", instructions);
}

int qemu_plugin_install(uint64_t plugin, const struct qemu_info *info, int argc, char **argv) {
    (void)info, (void)argc, (void)argv;
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, translate);
    qemu_plugin_register_atexit_cb(plugin, print, NULL);
    return 0;
}
