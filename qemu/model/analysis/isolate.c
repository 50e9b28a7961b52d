/* ISOLATE: stops a compute hart whose program touches bulk data outside its cluster's scratch.
 * docs/analyses.md says what is bulk. */
#include "analysis/analysis.h"

#include <unistd.h>

enum violation { VIOLATION_BLOCK, VIOLATION_VARIABLE, VIOLATION_STACK, VIOLATION_SCRATCH };
enum { WORD = 8, MAX_CALLS = 64 };

struct block {
    struct key start;
    uint64_t size; /* 0 if it is free, or no longer small */
};

/* A stack, or the part of a scratch that is neither a stack nor the cluster's heap. */
struct area {
    struct key kind_and_owner;
    uint64_t bytes; /* that harts other than its owner have touched */
};

static struct table small_blocks = TABLE_OF(struct block); /* it outlives the window */
static struct table areas = TABLE_OF(struct area);
static struct table words = TABLE_OF(struct key);

static _Noreturn void stop(const struct observer *observer, const struct access *access,
                           enum violation violation, uint64_t owner) {
    uint64_t calls[MAX_CALLS] = {access->pc};
    size_t count = 1;
    const struct frame *frame = innermost(observer->thread);
    if (frame->on_data && frame->line + 1 != frame->return_to) /* a tail call leaves no frame */
        calls[count++] = frame->line;
    for (; frame > observer->thread->frames && count < MAX_CALLS; frame--)
        calls[count++] = frame->return_to - 1;

    record("violation", violation, owner, observer->hart->index, access->op_class != CLASS_LOAD,
           access->address);
    record_list("calls", calls, count);
    analyses_finish(observer->hart->clock, true);
    _exit(STATUS_SOFTWARE);
}

/* The heap may round a block up, if the rest is too small to split off. */
static uint64_t max_small_size(void) {
    return request.small_block + HAL_EVENT_GRANULE;
}

void isolate_event(const struct event *event) {
    if (event->kind != HAL_EVENT_ALLOCATE && event->kind != HAL_EVENT_FREE)
        return;
    bool small = event->kind == HAL_EVENT_ALLOCATE && event->value <= max_small_size();
    struct block *block = small ? table_get(&small_blocks, event->object, 0)
                                : table_find(&small_blocks, event->object, 0);
    if (block)
        block->size = small ? event->value : 0;
}

static bool in_small_block(uint64_t address) {
    for (uint64_t offset = address % HAL_EVENT_GRANULE; offset < max_small_size();
         offset += HAL_EVENT_GRANULE) {
        const struct block *block = table_find(&small_blocks, address - offset, 0);
        if (block && offset < block->size)
            return true;
    }
    return false;
}

static void touch_area(const struct observer *observer, const struct access *access,
                       enum violation kind, uint64_t owner) {
    struct area *area = table_get(&areas, kind, owner);
    size_t before = words.count;
    table_get(&words, access->address / WORD, 0);
    area->bytes += (words.count - before) * WORD;
    if (area->bytes > request.small_area)
        stop(observer, access, kind, owner);
}

static void check(const struct observer *observer, const struct access *access) {
    uint64_t address = access->address;
    bool in_heap = true;
    if (address >= request.image_start && address < request.image_end) {
        if (request_is_large_variable(address))
            stop(observer, access, VIOLATION_VARIABLE, 0);
        return;
    }
    for (unsigned i = 0; i < model.layout.harts; i++) {
        const struct hal_device_hart *hart = observer_of(i)->entry;
        if (address >= hart->stack_bottom && address < hart->stack_top) {
            if (hart != observer->entry)
                touch_area(observer, access, VIOLATION_STACK, i);
            return;
        }
        if ((int)hart->cluster == access->place)
            in_heap = address >= hart->cluster_heap;
    }
    if (!in_heap)
        touch_area(observer, access, VIOLATION_SCRATCH, recorded_place(access->place));
    else if (!in_small_block(address))
        stop(observer, access, VIOLATION_BLOCK, recorded_place(access->place));
}

void isolate_access(const struct observer *observer, const struct access *access) {
    unsigned cluster = observer->hart->cluster;
    bool by_program = observer->site->origin == IN_PROGRAM ? !access->marker
                                                           : innermost(observer->thread)->on_data;
    if (by_program && access->place != (int)cluster && cluster < model.layout.clusters)
        check(observer, access);
}

void isolate_reset(void) {
    table_clear(&areas);
    table_clear(&words);
}
