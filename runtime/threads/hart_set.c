#include "runtime/kernel/chip.h"

static void mark(ant_hart_set_t *set, unsigned first, unsigned count, bool member) {
    for (unsigned hart = first; hart - first < count; hart++) {
        ant__existing_hart(hart);
        uint32_t bit = UINT32_C(1) << hart % 32;
        set->bits[hart / 32] = member ? set->bits[hart / 32] | bit : set->bits[hart / 32] & ~bit;
    }
}

void ant_hart_set_add(ant_hart_set_t *set, unsigned first, unsigned count) {
    mark(set, first, count, true);
}

void ant_hart_set_remove(ant_hart_set_t *set, unsigned first, unsigned count) {
    mark(set, first, count, false);
}

bool ant_hart_set_has(const ant_hart_set_t *set, unsigned hart) {
    return hart < ANT_MAX_HARTS && set->bits[hart / 32] >> hart % 32 & 1;
}

unsigned ant_hart_set_count(const ant_hart_set_t *set) {
    unsigned count = 0;
    for (unsigned hart = 0; hart < hal_machine.hart_count; hart++)
        count += ant_hart_set_has(set, hart);
    return count;
}

/* The threads wait until it is known that there was room for all of them. */
struct set_call {
    ant_task_t call;
    ant_event_t decided;
    bool complete;
    ant_thread_t *threads[];
};

static void *take_part(void *argument) {
    struct set_call *shared = argument;
    ant_event_wait(&shared->decided);
    if (shared->complete)
        shared->call.function(shared->call.argument);
    return NULL;
}

bool ant_on_harts(const ant_hart_set_t *set, ant_fn *function, void *argument) {
    unsigned size = ant_hart_set_count(set);
    unsigned made = 0;
    struct set_call *shared = ant_alloc(ANT_DRAM, sizeof *shared + size * sizeof *shared->threads);
    if (!shared)
        return false;
    *shared = (struct set_call){.call = {function, argument}};
    for (unsigned hart = 0; made < size; hart++) {
        if (!ant_hart_set_has(set, hart))
            continue;
        if (!(shared->threads[made] = ant_thread_create((int)hart, take_part, shared, 0)))
            break;
        made++;
    }
    shared->complete = made == size;
    ant_event_set(&shared->decided);
    for (unsigned i = 0; i < made; i++)
        ant_thread_join(shared->threads[i]);
    ant_free(shared);
    return made == size;
}
