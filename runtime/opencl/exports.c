/* The functions that kernels are linked against: ours, and those that LLVM's code calls. */
#include <math.h>
#include <string.h>

#include "runtime/opencl/opencl.h"

#define BOTH(name) name, name##f

/* runtime/firmware.mk has the linker keep this. */
void *const ant__cl_exports[] = {
    ant__cl_start_copy,
    ant__cl_wait_for_copies,
    ant__cl_printf,
    ant__cl_on_item,
    ant__cl_on_barrier,
    __extendhfsf2,
    __truncdfhf2,
    __truncsfhf2,
    memcpy,
    memmove,
    memset,
    memcmp,
    BOTH(ceil),
    BOTH(floor),
    BOTH(nearbyint),
    BOTH(rint),
    BOTH(round),
    BOTH(trunc),
    BOTH(fmod),
    BOTH(sin),
    BOTH(cos),
    BOTH(tan),
    BOTH(exp),
    BOTH(exp2),
    BOTH(log),
    BOTH(log2),
    BOTH(log10),
    BOTH(pow),
    BOTH(ldexp),
    BOTH(frexp),
    BOTH(sqrt),
};
