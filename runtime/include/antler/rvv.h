/* For assembly only. Allows RVV 1.0's instructions, and gives `function NAME` and `end NAME` to put
 * around each function. Call those only where ant_vector_bits() is not 0; see docs/vectors.md. */
#include "hal/riscv/asm.h"

/* clang-format off */
    .option arch, +v
