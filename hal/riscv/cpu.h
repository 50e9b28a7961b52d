/* What the port contract asks of the processor, for any RISC-V core. */
#ifndef HAL_RISCV_CPU_H
#define HAL_RISCV_CPU_H

#include "hal/riscv/csr.h"
#include "hal/riscv/tls.h"

/* The callee-saved registers; switch.S knows the order. */
struct hal_context {
    uintptr_t ra, sp, tp, fcsr, s[12];
#ifdef __riscv_flen
    double fs[12];
#endif
#ifdef HAL_VECTOR
    uintptr_t vectors; /* where on the stack the vector state is saved, or 0 */
#endif
};

/* Another context's copy of one of the caller's thread-local variables. */
static inline void *hal_tls_of(const struct hal_context *context, void *own) {
    return (void *)(context->tp + ((uintptr_t)own - (uintptr_t)__builtin_thread_pointer()));
}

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

HAL_INLINE unsigned long hal_interrupts_mask(void) {
    unsigned long status;
    __asm__ volatile("csrrci %0, " HAL_TEXT(HAL_CSR(status)) ", %1"
                     : "=r"(status)
                     : "i"(HAL_STATUS_INTERRUPTS_ON)
                     : "memory");
    return status & HAL_STATUS_INTERRUPTS_ON;
}

HAL_INLINE void hal_interrupts_restore(unsigned long state) {
    hal_csr_set(HAL_CSR(status), state);
}

#define hal_is_pending(interrupts) (HAL_BOARD_IRQS && hal_csr_read(HAL_CSR(ip)) & (interrupts))

/* The interrupts that would end a `wfi` now. Only selftest asks. */
#define hal_pending_interrupts() (hal_csr_read(HAL_CSR(ip)) & hal_csr_read(HAL_CSR(ie)))
#define HAL_PENDING_SOFTWARE HAL_IE_SOFTWARE
#define HAL_PENDING_TIMER HAL_IE_TIMER

#ifdef __riscv_flen
#define HAL_FLOAT_TEMPORARIES                                                                      \
    , "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "ft8", "ft9", "ft10", "ft11", "fa0", \
        "fa1", "fa2", "fa3", "fa4", "fa5", "fa6", "fa7"
#else
#define HAL_FLOAT_TEMPORARIES
#endif

/* Calls function(a, b) from a path that is rarely taken. The
 * argument registers survive, so the code around it need not move values to saved ones. */
#define hal_call_cold(function, a, b)                                                              \
    do {                                                                                           \
        register uintptr_t function_ __asm__("t2") = (uintptr_t)(function);                        \
        register uintptr_t a_ __asm__("t3") = (uintptr_t)(a);                                      \
        register uintptr_t b_ __asm__("t4") = (uintptr_t)(b);                                      \
        __asm__ volatile("call hal_keep_arguments"                                                 \
                         : "+r"(function_), "+r"(a_), "+r"(b_)                                     \
                         :                                                                         \
                         : "ra", "t0", "t1", "t5", "t6", "memory" HAL_FLOAT_TEMPORARIES);          \
    } while (0)

/* A heap tells a memory checker which bytes the program may use, and which no longer. */
#define hal_memory_allow(memory, size) ((void)0)
#define hal_memory_forbid(memory, size) ((void)0)

#endif
