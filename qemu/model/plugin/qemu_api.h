/* The part of QEMU's plugin interface that the model uses, from version 1 (QEMU 7.2) to 7 (QEMU
 * 11.1). Debian ships no header for it. */
#ifndef MODEL_PLUGIN_QEMU_API_H
#define MODEL_PLUGIN_QEMU_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef PLUGIN_INTERFACE
#define PLUGIN_INTERFACE 1
#endif

#define QEMU_EXPORT __attribute__((visibility("default")))

enum { QEMU_PLUGIN_CB_NO_REGS = 0, QEMU_PLUGIN_MEM_RW = 3 };

struct qemu_plugin_tb;
struct qemu_plugin_insn;
struct qemu_info {
    const char *target_name; /* more follows, which the model does not read */
};

typedef void qemu_execute_fn(unsigned vcpu, void *data);
typedef void qemu_access_fn(unsigned vcpu, uint32_t info, uint64_t address, void *data);

void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *block, qemu_execute_fn *callback,
                                          int flags, void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_plugin_insn *insn,
                                            qemu_execute_fn *callback, int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_plugin_insn *insn, qemu_access_fn *callback,
                                      int flags, int directions, void *data);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *block);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *block, size_t index);
size_t qemu_plugin_insn_size(const struct qemu_plugin_insn *insn);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_plugin_insn *insn);
void *qemu_plugin_insn_haddr(const struct qemu_plugin_insn *insn);
unsigned qemu_plugin_mem_size_shift(uint32_t info);

/* Not through qemu_plugin_insn_data(), whose signature has changed. */
static inline uint32_t qemu_opcode(const struct qemu_plugin_insn *insn) {
    const void *host = qemu_plugin_insn_haddr(insn);
    size_t size = qemu_plugin_insn_size(insn);
    uint32_t bits = 0;
    if (host)
        memcpy(&bits, host, size < sizeof bits ? size : sizeof bits);
    return bits;
}

/* Calls back before instruction `index` of the block, after any callback that is there already. */
static inline void qemu_on_execute(struct qemu_plugin_tb *block, size_t index,
                                   qemu_execute_fn *callback, void *data) {
    if (index == 0)
        qemu_plugin_register_vcpu_tb_exec_cb(block, callback, QEMU_PLUGIN_CB_NO_REGS, data);
    else
        qemu_plugin_register_vcpu_insn_exec_cb(qemu_plugin_tb_get_insn(block, index), callback,
                                               QEMU_PLUGIN_CB_NO_REGS, data);
}

#if PLUGIN_INTERFACE < 7
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin,
                                           void (*callback)(uint64_t, struct qemu_plugin_tb *));
#define QEMU_TRANSLATE_PARAMETERS(block) uint64_t plugin __attribute__((unused)), block
#define qemu_on_translate(plugin, callback) qemu_plugin_register_vcpu_tb_trans_cb(plugin, callback)
#else
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin,
                                           void (*callback)(struct qemu_plugin_tb *, void *),
                                           void *data);
#define QEMU_TRANSLATE_PARAMETERS(block) block, void *data __attribute__((unused))
#define qemu_on_translate(plugin, callback)                                                        \
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, callback, NULL)
#endif

/* What QEMU looks for in a plugin. */
QEMU_EXPORT extern int qemu_plugin_version;
QEMU_EXPORT int qemu_plugin_install(uint64_t plugin, const struct qemu_info *info, int argc,
                                    char **argv);

#endif
