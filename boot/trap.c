/* Names a trap's cause. */
#include "boot/boot.h"
#include "hal/riscv/csr.h"

static const char *const causes[] = {
    "jump to a misaligned address",
    "jump to a bad address",
    "illegal instruction",
    "breakpoint",
    "misaligned load",
    "load from a bad address",
    "misaligned store or atomic",
    "store to a bad address",
    [11] = "environment call",
};

void boot_trap(struct hal_trace *trace) {
    uintptr_t cause = hal_csr_read(HAL_CSR(cause));
    uintptr_t value = hal_csr_read(HAL_CSR(tval));
    const char *name = cause < sizeof causes / sizeof *causes ? causes[cause] : NULL;
    if (HAL_BOARD_HAS_DEVICE && hal_has_overflowed(trace))
        ant__trap(NULL, value, trace);
    if (!name)
        ant__trap("unexpected trap", cause, trace);
    bool in_guard = hal_self && hal_self->stack_bottom - 1 - value < hal_self->guard_size;
    ant__trap(in_guard ? NULL : name, value, trace);
}
