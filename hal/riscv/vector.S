/* Detects the vector unit. */
#include "hal/riscv/asm.h"
#include "hal/riscv/csr.h"

    .option arch, +v

/* Tries an instruction on doubles, which only a full unit has. That asks the hart itself, in any
 * mode: a supervisor cannot read misa, and not every board has a device tree. */
function hal_vector_start
    li t0, HAL_STATUS_VECTOR_ON
    csrs HAL_CSR(status), t0
    la t0, 1f
    csrrw t1, HAL_CSR(tvec), t0
    li a0, 0
    vsetivli zero, 1, e64, m1, ta, ma
    vfmv.v.f v0, ft0
    csrr a0, vlenb
    slli a0, a0, 3
    .balign 4
1:  csrw HAL_CSR(tvec), t1
    li t0, HAL_STATUS_VECTOR_USED
    csrc HAL_CSR(status), t0
    ret
end hal_vector_start
