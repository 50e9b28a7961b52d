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

void boot_trap(uintptr_t caller) {
    uintptr_t cause = hal_csr_read(mcause);
    const char *name = cause < sizeof causes / sizeof *causes ? causes[cause] : NULL;
    if (!name)
        ant__trap("unexpected trap", cause, hal_csr_read(mepc), caller);
    ant__trap(name, hal_csr_read(mtval), hal_csr_read(mepc), caller);
}
