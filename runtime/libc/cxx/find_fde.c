/* Finds a function's unwinding rules, its FDE, for libgcc's unwinder.
 *
 * libgcc's own search sorts all rules at the first throw, without a lock. This one reads a table
 * that qemu/antler/elf/fde_index.py has sorted after the link, since this target's ld cannot. */
#include <unwind.h>

#include "runtime/libc/libc.h"
#include "runtime/libc/pthread/once.h"

extern const char ant__eh_frame[];
extern const struct {
    int32_t count;
    struct {
        int32_t function, fde; /* from ant__eh_frame */
    } entries[];
} ant__fde_index;

struct fde {
    uint32_t length, cie, start, size;
};

struct dwarf_eh_bases {
    const void *text, *data, *function;
};

static _Unwind_Reason_Code stop(struct _Unwind_Context *context, void *unused) {
    (void)context, (void)unused;
    return _URC_END_OF_STACK;
}

/* At its first use the unwinder fills in a table of the registers' sizes, just after it has come
 * here, and again without a lock. So one thread has it do that while the others wait. */
static void prime_the_unwinder(void) {
    static pthread_once_t once;
    static __thread bool has_come;
    if (has_come)
        return;
    has_come = true;
    if (ant__once_begin(&once)) {
        if (!ant__fde_index.count)
            ant_panic("it throws, but has no index of .eh_frame: link it with antler-g++");
        _Unwind_Backtrace(stop, NULL);
        ant__once_end(&once, true);
    }
}

const struct fde *_Unwind_Find_FDE(const char *pc, struct dwarf_eh_bases *bases) {
    prime_the_unwinder();
    intptr_t offset = (intptr_t)pc - (intptr_t)ant__eh_frame;
    int32_t low = 0;
    for (int32_t high = ant__fde_index.count; high - low > 1;) {
        int32_t middle = (low + high) / 2;
        *(ant__fde_index.entries[middle].function <= offset ? &low : &high) = middle;
    }
    intptr_t start = ant__fde_index.entries[low].function;
    const struct fde *fde = (const void *)(ant__eh_frame + ant__fde_index.entries[low].fde);
    *bases = (struct dwarf_eh_bases){.function = ant__eh_frame + start};
    return (uintptr_t)(offset - start) < fde->size ? fde : NULL;
}
