/* ISOLATE: stops a compute hart whose program touches bulk data outside its cluster's scratch.
 * docs/analyses.md says what is bulk. */
#include "analyses.h"

#include "../taps.h"

#include <unistd.h>

enum breach { BREACH_BLOCK, BREACH_VARIABLE, BREACH_STACK, BREACH_SCRATCH };
enum { WORD = 8, MOST_CALLS = 64 };

/* A heap's block begins with a header: its own size and that of the block below, in headers, as 32
 * bits each; then, while it is in use, its heap's address. See runtime/memory/tlsf.h. */
enum { HEADER = 16, HEAP_AT = 8 };

/* A stack, or the part of a scratch that is neither a stack nor the cluster's heap. */
struct area {
    struct key kind_and_owner;
    uint64_t bytes; /* that strangers have touched */
};

static const struct model *const model = &machine.model;
static struct table areas = TABLE_OF(struct area);
static struct table words = TABLE_OF(struct key);

static _Noreturn void stop(const struct watch *watch, const struct access *access,
                           enum breach breach, uint64_t owner) {
    uint64_t calls[MOST_CALLS] = {access->pc};
    size_t count = 1;
    const struct frame *frame = innermost(watch);
    if (frame->on_data && frame->line + 1 != frame->return_to) /* a tail call leaves no frame */
        calls[count++] = frame->line;
    for (; frame > watch->context->frames && count < MOST_CALLS; frame--)
        calls[count++] = frame->return_to - 1;

    note("breach", breach, owner, watch->hart->index, access->sort != SORT_LOAD, access->address);
    note_list("calls", calls, count);
    analyses_finish(watch->hart);
    _exit(STATUS_SOFTWARE);
}

static uint32_t guest_size(uint64_t address) {
    return (uint32_t)guest_word(address);
}

static bool is_header_in_use(uint64_t header) {
    uint64_t units = guest_size(header);
    uint64_t heap = guest_word(header + HEAP_AT);
    return heap % HEADER == 0 && heap >= model->layout.ram_start && heap < header &&
           guest_size(header + units * HEADER + sizeof(uint32_t)) == units;
}

/* A block may be a header larger than was asked for, if the rest was too small to split off. */
static bool in_small_block(uint64_t address) {
    uint64_t largest = request.small_block + 2 * HEADER;
    for (uint64_t header = address / HEADER * HEADER - HEADER; address - header < largest;
         header -= HEADER) {
        uint64_t size = (uint64_t)guest_size(header) * HEADER;
        if (size <= largest && address < header + size && is_header_in_use(header))
            return true;
    }
    return false;
}

static void touch_area(const struct watch *watch, const struct access *access, enum breach kind,
                       uint64_t owner) {
    struct area *area = table_get(&areas, kind, owner);
    size_t before = words.count;
    table_get(&words, access->address / WORD, 0);
    area->bytes += (words.count - before) * WORD;
    if (area->bytes > request.small_area)
        stop(watch, access, kind, owner);
}

static void check(const struct watch *watch, const struct access *access) {
    uint64_t address = access->address;
    bool in_heap = true;
    if (address >= request.image_start && address < request.image_end) {
        if (request_is_large_variable(address))
            stop(watch, access, BREACH_VARIABLE, 0);
        return;
    }
    for (unsigned i = 0; i < model->layout.harts; i++) {
        const struct hal_device_hart *hart = watch_of(i)->entry;
        if (address >= hart->stack_bottom && address < hart->stack_top) {
            if (hart != watch->entry)
                touch_area(watch, access, BREACH_STACK, i);
            return;
        }
        if ((int)hart->cluster == access->place)
            in_heap = address >= hart->cluster_heap;
    }
    if (!in_heap)
        touch_area(watch, access, BREACH_SCRATCH, noted_place(access->place));
    else if (!in_small_block(address))
        stop(watch, access, BREACH_BLOCK, noted_place(access->place));
}

void isolate_access(const struct watch *watch, const struct access *access) {
    unsigned cluster = watch->hart->cluster;
    bool programs = watch->site->origin == IN_PROGRAM || innermost(watch)->on_data;
    if (programs && access->place != (int)cluster && cluster < model->layout.clusters)
        check(watch, access);
}

void isolate_forget(void) {
    table_clear(&areas);
    table_clear(&words);
}
