/* The sizes that decide whether a shape fits in RAM. layout.c lays memory out by them, and
 * `antler image` has the compiler work them out, to refuse an image that could not boot. */
#ifndef RUNTIME_INIT_LAYOUT_H
#define RUNTIME_INIT_LAYOUT_H

#include "runtime/kernel/thread.h"

enum {
    LINE = 64,
    PAGE = 4096,
    /* A whole page, for QEMU stops all harts for an atomic on a page that is partly guarded, and
     * the chip model's waiting harts cannot stop. */
    GUARD = HAL_BOARD_GUARDS_STACKS ? PAGE : ANT__GUARD_ZONE,
    STACK_ALIGNMENT = HAL_BOARD_GUARDS_STACKS ? PAGE : LINE,
    MAIN_STACK_PART = 4, /* of RAM, at most */
};

static inline uintptr_t align_up(uintptr_t value, size_t alignment) {
    return (value + alignment - 1) & ~(uintptr_t)(alignment - 1);
}

/* What a scratch takes of RAM: an odd number of pages, or they would collide in an emulator's TLB.
 */
static inline size_t ant__scratch_stride(size_t scratch) {
    return HAL_BOARD_SCRATCH_SIZE ? 0 : align_up(scratch, PAGE) | PAGE;
}

static inline size_t ant__stack_room(size_t stack) {
    return GUARD + align_up(stack, STACK_ALIGNMENT);
}

/* Whether stacks lie in scratch, of which each hart has that share. */
static inline bool ant__stacks_fit(size_t stack, size_t share) {
    return stack <= share / 2 && ant__stack_room(stack) <= share / 8 * 5;
}

/* For a `main` that asks for a stack of its own, in DRAM. */
static inline size_t ant__main_stack(size_t wanted, size_t stack, size_t ram) {
    size_t max = align_up(ram / MAIN_STACK_PART, LINE), size = wanted < max ? wanted : max;
    return size > align_up(stack, LINE) ? size : align_up(stack, LINE);
}

#endif
