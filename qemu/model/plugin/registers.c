#include "plugin/registers.h"

#include "plugin/machine.h"

#include <string.h>

enum { GP = 3 };

static bool has_width(const char *state, size_t width) {
    uint64_t gp = 0;
    memcpy(&gp, state + GP * width, width);
    return gp == model.layout.global_pointer;
}

void registers_find(unsigned vcpu, void *unused) {
    (void)unused;
#ifdef __x86_64__
    char *state = *(char **)__builtin_frame_address(0); /* the caller's rbp */
#else
    char *state = NULL;
#endif
    size_t width = model.rv32 ? sizeof(uint32_t) : sizeof(uint64_t);
    if (state && has_width(state, width))
        machine.harts[vcpu].register_file = state;
}
