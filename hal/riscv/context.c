/* Creates thread contexts, and prints their stacks for backtraces. */
#include "hal/riscv/pmp.h"

enum { STACK_ALIGNMENT = 16, MAX_WORDS = 400 };

_Static_assert(offsetof(struct hal_context, s) == 4 * sizeof(uintptr_t), "see switch.S");

extern char boot_image_start[], boot_callers_end[];
void hal_context_enter(void);

void hal_context_adopt(struct hal_context *context) {
    context->tp = (uintptr_t)__builtin_thread_pointer();
}

/* A new context inherits its maker's rounding mode and flags, as C and POSIX have it. */
static uintptr_t own_fcsr(void) {
    uintptr_t fcsr = 0;
#ifdef __riscv_flen
    __asm__ volatile("frcsr %0" : "=r"(fcsr));
#endif
    return fcsr;
}

bool hal_context_make(struct hal_context *context, void *stack, size_t size, void *tls,
                      void (*entry)(void *), void *argument) {
    *context = (struct hal_context){
        .ra = (uintptr_t)hal_context_enter,
        .sp = ((uintptr_t)stack + size) & -(uintptr_t)STACK_ALIGNMENT,
        .tp = (uintptr_t)tls,
        .fcsr = own_fcsr() | (hal_vector_bits() ? (uintptr_t)HAL_CONTEXT_HAS_VECTORS : 0),
        .s = {0, (uintptr_t)entry, (uintptr_t)argument},
    };
    return true;
}

/* MPRV has loads and stores checked as those of user mode, to which unlocked entries apply too. But
 * they would also be translated, so an image that has a page table does without. */
void hal_guard_thread(struct hal_range guard) {
    enum { MODIFY_PRIVILEGE = 1 << 17 };
    if (!HAL_BOARD_WIDE_GUARD || hal_csr_read(satp))
        return;
    hal_csr_write(pmpaddr4, guard.start >> 2);
    hal_csr_write(pmpaddr5, guard.end >> 2);
    if (!(hal_csr_read(mstatus) & MODIFY_PRIVILEGE)) {
        hal_pmp_allow_user_mode();
        hal_pmp_configure_upper(HAL_PMP_TOP_OF_RANGE << 8);
    }
    hal_csr_clear(mstatus, HAL_STATUS_PREVIOUS_MODE);
    hal_csr_set(mstatus, MODIFY_PRIVILEGE);
    __asm__ volatile("sfence.vma" : : : "memory");
}

void hal_trace_of(const struct hal_context *context, struct hal_trace *trace) {
    *trace = (struct hal_trace){context->ra - 1, context->ra, context->sp, context->s[0]};
}

/* Prints only the stack words that may be a return address or a frame pointer, with their offsets.
 */
void hal_trace_print(const struct hal_trace *trace, uintptr_t stack_bottom, uintptr_t stack_top) {
    ant__console_print("    stack %zx %zx %zx %zx", (size_t)trace->pc, (size_t)trace->ra,
                       (size_t)trace->sp, (size_t)trace->fp);
    uintptr_t at = trace->sp > stack_bottom ? trace->sp & -sizeof at : stack_bottom;
    for (unsigned printed = 0; at < stack_top && printed < MAX_WORDS; at += sizeof at) {
        uintptr_t word = *(const uintptr_t *)at;
        if ((word >= (uintptr_t)boot_image_start && word < (uintptr_t)boot_callers_end) ||
            (word > at && word <= stack_top)) {
            ant__console_print(" %zx=%zx", (size_t)(at - trace->sp), (size_t)word);
            printed++;
        }
    }
    ant__console_print("\n");
}
