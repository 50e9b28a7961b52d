/* What the port contract asks of the processor, for any RISC-V core. */
#ifndef HAL_RISCV_CPU_H
#define HAL_RISCV_CPU_H

#include "hal/riscv/csr.h"
#include "hal/riscv/tls.h"

/* What a call preserves; switch.S knows the order. */
struct hal_context {
    uintptr_t ra, sp, tp, fcsr, s[12];
#ifdef __riscv_flen
    double fs[12];
#endif
#ifdef HAL_VECTOR
    uintptr_t vectors; /* where on the stack their state lies, or 0 */
#endif
};

/* The host finds the callers from these and the stack, so the code needs no frame pointers. */
struct hal_trace {
    uintptr_t pc, ra, sp, fp;
};

static inline __attribute__((always_inline)) void hal_trace_here(struct hal_trace *trace) {
    __asm__ volatile("auipc %0, 0\n"
                     "mv %1, ra\n"
                     "mv %2, sp\n"
                     "mv %3, s0"
                     : "=&r"(trace->pc), "=&r"(trace->ra), "=&r"(trace->sp), "=&r"(trace->fp)
                     :
                     : "memory");
}

static inline bool hal_stack_is_below(const void *limit) {
    uintptr_t sp;
    __asm__("mv %0, sp" : "=r"(sp));
    return sp < (uintptr_t)limit;
}

/* A heap tells a memory checker which bytes the program may use, and which no longer. */
#define hal_memory_allow(memory, size) ((void)0)
#define hal_memory_forbid(memory, size) ((void)0)

#endif
