#include "plugin/registers.h"

#include "cpu/registers.h"
#include "plugin/machine.h"

void registers_find(unsigned vcpu, void *unused) {
    struct hart *hart = &machine.harts[vcpu];
    (void)unused;
#ifdef __x86_64__
    hart->register_file = *(void **)__builtin_frame_address(0); /* the caller's rbp */
#endif
    if (hart->register_file && register_address(hart, REGISTER_GP) != model.layout.global_pointer)
        hart->register_file = NULL;
}
