/* Backtraces, which are kept as a tree so that an access costs one number; and the records. */
#include "check/check.h"

enum { MAX_CONTEXTS = 1 << 22, MAX_CALLS = 48, MAX_FINDINGS = 1000 };

/* The key is the caller's number and a pc. A root has 0, and its thread. */
static struct table contexts = TABLE_OF(struct key);
static struct table found = TABLE_OF(struct key);

static uint32_t intern(uint32_t caller, uint64_t pc) {
    const struct key *context = table_get(&contexts, caller, pc);
    return (uint32_t)(context - (const struct key *)contexts.entries) + 1;
}

static const struct key *context_numbered(uint32_t number) {
    return (const struct key *)contexts.entries + number - 1;
}

/* A recursion has paths without end, so once there are many, no more are told apart. */
static uint32_t context_of_frame(const struct checked *self, size_t depth) {
    struct frame *frames = self->observer->thread->frames;
    size_t known = depth;
    while (known && !frames[known].context)
        known--;
    uint32_t context = known ? frames[known].context : intern(0, self->identity);
    while (known++ < depth) {
        const struct frame *frame = &frames[known];
        if (contexts.count < MAX_CONTEXTS)
            context = intern(context, frame->trapped ? frame->line : frame->return_to - 1);
        frames[known].context = context;
    }
    return context;
}

uint32_t context_of_call(const struct checked *self) {
    const struct thread *thread = self->observer->thread;
    size_t depth = thread->depth;
    while (depth && thread->frames[depth - 1].callee)
        depth--;
    const struct frame *frame = &thread->frames[depth];
    uint32_t context = context_of_frame(self, depth);
    return frame->line + 1 == frame->return_to ? context : intern(context, frame->line);
}

uint32_t context_at(const struct checked *self, struct check_site *site) {
    const struct thread *thread = self->observer->thread;
    if (site->origin != IN_PROGRAM)
        return context_of_call(self);
    uint32_t caller = innermost(thread)->context ?: context_of_frame(self, thread->depth);
    if (caller != site->caller)
        site->context = intern(site->caller = caller, site->pc);
    return site->context;
}

static uint64_t pc_of(uint32_t context) {
    return context ? context_numbered(context)->b : 0;
}

/* The kinds of race count as one, and neither place comes first. */
bool finding_begin(enum finding kind, uint32_t first, uint32_t second, uint64_t address,
                   uint64_t size, const struct heap_block *block) {
    uint64_t low = min_u64(pc_of(first), pc_of(second));
    uint64_t high = max_u64(pc_of(first), pc_of(second));
    size_t before = found.count;
    if (before > MAX_FINDINGS)
        return false;
    table_get(&found, low << 4 | (kind <= FOUND_NO_ACQUIRE ? FOUND_RACE : kind), high);
    if (found.count == before)
        return false;
    if (before == MAX_FINDINGS) {
        record("more_findings", MAX_FINDINGS);
        return false;
    }
    record("finding", kind, address, size, block ? block->start : 0, block ? block->size : 0);
    if (block && block->allocated)
        finding_add(ALLOCATES, block->allocator, block->allocated);
    return true;
}

void finding_add(enum action action, unsigned hart, uint32_t context) {
    enum { THREAD = 2 };
    uint64_t row[MAX_CALLS] = {action, hart};
    size_t count = THREAD + 1;
    for (; context_numbered(context)->a; context = (uint32_t)context_numbered(context)->a)
        if (count < MAX_CALLS)
            row[count++] = pc_of(context);
    row[THREAD] = pc_of(context);
    record_list("action", row, count);
}

void finding_end(void) {
    record_list("found", NULL, 0);
    request_flush();
    if (request.on_finding)
        request.on_finding();
}
