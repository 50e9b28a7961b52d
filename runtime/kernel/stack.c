#include "runtime/kernel/thread.h"

void ant__set_stack(struct ant__thread *thread, void *stack, size_t size, size_t zone) {
    thread->canary = (uintptr_t *)(((uintptr_t)stack + sizeof size - 1) & -sizeof size);
    thread->zone = thread->canary - zone / sizeof size;
    thread->stack_top = (uintptr_t)stack + size;
    for (uintptr_t *word = thread->zone; word <= thread->canary; word++)
        *word = (uintptr_t)word;
}

bool ant__has_damaged_zone(const struct ant__thread *thread) {
    for (const uintptr_t *word = thread->zone; word <= thread->canary; word++)
        if (*word != (uintptr_t)word)
            return true;
    return false;
}
