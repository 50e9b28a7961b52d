/* The program's heap blocks. Their exact sizes come from its calls, and the heaps' own events say
 * when memory is freed or used again. The header before each block is all that lies between two. */
#include "check/check.h"

#include <stdlib.h>

enum { GRANULE = HAL_EVENT_GRANULE };

static struct heap_block *blocks; /* from 1 */
static uint32_t block_count, block_capacity;
static uint32_t spare_number; /* of a block that nothing names any more */

struct heap_block *heap_block_at(uint64_t address) {
    uint32_t number = shadow_block(address);
    return number ? &blocks[number] : NULL;
}

static struct heap_block *block_starting_at(uint64_t address) {
    struct heap_block *block = heap_block_at(address);
    return block && block->start == address ? block : NULL;
}

void heap_event(struct checked *self, const struct event *event) {
    struct heap_block *block = block_starting_at(event->object);
    if (event->kind == HAL_EVENT_ALLOCATE) {
        if (block && block->size <= event->value)
            spare_number = (uint32_t)(block - blocks);
        shadow_forget(event->object, event->object + event->value);
        shadow_set_block(event->object, event->object + event->value, 0);
    } else if (block && !block->freed) {
        block->freed = context_of_call(self);
        block->freer = (uint16_t)hart_of(self);
    }
}

static void add_block(const struct checked *self, const struct call *call, uint64_t start,
                      uint64_t size) {
    if (!start)
        return;
    uint32_t number = spare_number ?: ++block_count;
    spare_number = 0;
    if (number >= block_capacity) {
        block_capacity = 2 * number;
        blocks = xrealloc(blocks, block_capacity * sizeof *blocks);
    }
    blocks[number] =
        (struct heap_block){start, size, call->context, .allocator = (uint16_t)hart_of(self)};
    blocks[number].is_from_team = self->agent && self->agent->team;
    shadow_set_block(start, start + max_u64(size, 1), number);
}

void heap_add_guarded(const struct checked *self, uint64_t start, uint64_t size,
                      uint64_t red_zone) {
    const struct heap_block *known = block_starting_at(start);
    if (!known || known->size != size)
        add_block(self, &(struct call){.context = 0}, start, size);
    shadow_set_block(start - red_zone, start + size + red_zone, shadow_block(start));
}

/* ---- Accesses ---- */

bool heap_is_near(uint64_t address) {
    return shadow_block(address) || shadow_block(address - GRANULE) ||
           shadow_block(address + GRANULE);
}

static const struct heap_block *if_in_use(const struct heap_block *block) {
    return block && !block->freed ? block : NULL;
}

/* The block that the access was probably meant for. */
static const struct heap_block *nearest_block(uint64_t address) {
    const struct heap_block *own = heap_block_at(address);
    if (if_in_use(own))
        return own;
    const struct heap_block *before = if_in_use(heap_block_at(address - GRANULE));
    const struct heap_block *after = if_in_use(heap_block_at(address + GRANULE));
    if (before && (!after || address - before->start - before->size < after->start - address))
        return before;
    return own ?: after;
}

void heap_check(struct checked *self, uint64_t address, uint64_t size, bool writes,
                bool may_overread, uint32_t context) {
    const struct heap_block *block = nearest_block(address);
    uint64_t needed = may_overread && !writes ? 1 : size;
    if (!block || (!block->freed && address >= block->start &&
                   address + needed <= block->start + block->size))
        return;
    if (!finding_begin(block->freed ? FOUND_USE_AFTER_FREE : FOUND_OVERRUN, context, 0, address,
                       size, block))
        return;
    finding_add(writes ? WRITES : READS, hart_of(self), context);
    if (block->freed)
        finding_add(FREES, block->freer, block->freed);
    finding_end();
}

/* ---- Leaks: blocks that no chain of pointers reaches from the image's variables ---- */

static void reach_from(uint64_t start, uint64_t end, uint32_t *pending, size_t *count) {
    for (uint64_t at = start; at < end; at += word_size()) {
        struct heap_block *block = heap_block_at(guest_word(at, 0));
        if (if_in_use(block) && !block->is_reached) {
            block->is_reached = true;
            pending[(*count)++] = (uint32_t)(block - blocks);
        }
    }
}

void heap_find_leaks(void) {
    uint32_t *pending = xrealloc(NULL, (block_count + 1) * sizeof *pending);
    size_t count = 0;
    reach_from(request.image_start, request.image_end, pending, &count);
    while (count) {
        const struct heap_block *block = &blocks[pending[--count]];
        reach_from(block->start, block->start + block->size, pending, &count);
    }
    free(pending);
    for (uint32_t number = 1; number <= block_count; number++) {
        const struct heap_block *block = &blocks[number];
        if (!block->freed && !block->is_reached && heap_block_at(block->start) == block &&
            finding_begin(FOUND_LEAK, block->allocated, 0, block->start, block->size, block))
            finding_end();
    }
}

/* ---- Hooks. The main argument is the size ---- */

static void has_allocated(struct checked *self, struct call *call, uint64_t result) {
    add_block(self, call, result, main_argument(call));
}

static void has_allocated_array(struct checked *self, struct call *call, uint64_t result) {
    add_block(self, call, result, call->argument[0] * call->argument[1]);
}

static void has_stored_block(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    add_block(self, call, guest_word(call->argument[0], 0), call->argument[2]);
}

static void give_up_block(struct checked *self, struct call *call) {
    const struct heap_block *block = block_starting_at(call->argument[0]);
    note_place(self, call);
    if (block && !block->freed && request.check_race)
        check_freed_range(self, block->start, block->size, call->context);
    if (block && block->freed && request.check_memory &&
        finding_begin(FOUND_DOUBLE_FREE, call->context, 0, block->start, block->size, block)) {
        finding_add(FREES, hart_of(self), call->context);
        finding_add(FREES, block->freer, block->freed);
        finding_end();
    }
}

/* A block that stays where it is may have no event. */
static void has_reallocated(struct checked *self, struct call *call, uint64_t result) {
    struct heap_block *old = block_starting_at(result);
    if (old) {
        shadow_set_block(old->start, old->start + old->size, 0);
        old->freed = call->context;
    }
    add_block(self, call, result, call->argument[1]);
}

const struct hook heap_hooks[] = {
    {"malloc", note_place, has_allocated, .flags = NOT_RUNTIMES},
    {"@(_malloc_r|memalign|aligned_alloc)", note_place, has_allocated, NOT_RUNTIMES, .index = 1},
    {"ant_alloc?(_aligned|_in)", note_place, has_allocated, .index = 1},
    {"calloc", note_place, has_allocated_array, .flags = NOT_RUNTIMES},
    {"posix_memalign", note_place, has_stored_block, .flags = NOT_RUNTIMES | IF_ZERO},
    {"realloc", give_up_block, has_reallocated, .flags = NOT_RUNTIMES},
    {"?(ant_)free", give_up_block, .flags = NOT_RUNTIMES},
    {0},
};
