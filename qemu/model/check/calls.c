/* Follows each thread into and out of the hooked functions, and of the program's own when those
 * are called back. A function starts a block, and so does what it returns to, so the registers can
 * be read at both. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "check/check.h"

#include "cpu/registers.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

enum { REGISTER_A0 = 10, LARGEST_STACK = 64 << 20 };

struct hooked {
    struct key pc;
    const struct hook *hook;
};

struct check_image check_image;

static struct table hooked = TABLE_OF(struct hooked);

static void take_symbol(uint64_t address, const char *name) {
    const struct {
        const char *name;
        uint64_t *address;
    } wanted[] = {
        {"boot_library_start", &check_image.glue_start}, {"boot_glue_end", &check_image.glue_end},
        {"ant__deque_top", &check_image.deque_top},      {"boot_tls_shape", &check_image.tls_shape},
        {"ant_signal_set", &check_image.signal_set},     {"ant_event_set", &check_image.event_set},
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        if (strcmp(name, wanted[i].name) == 0)
            *wanted[i].address = address;

    static const struct hook *const lists[] = {sync_hooks, lock_hooks, task_hooks,  openmp_hooks,
                                               dma_hooks,  heap_hooks, opencl_hooks};
    for (size_t i = 0; i < sizeof lists / sizeof(struct hook *); i++)
        for (const struct hook *hook = lists[i]; hook->names; hook++)
            if ((request.checks_linux ? hook->flags & ALSO_LINUX
                                      : (hook->flags & ONLY_LINUX) != ONLY_LINUX) &&
                fnmatch(hook->names, name, FNM_EXTMATCH) == 0)
                ((struct hooked *)table_get(&hooked, address, 0))->hook = hook;
}

void check_init(const char *folder) {
    FILE *symbols = request_open(folder, "symbols", "re");
    char name[64];
    for (uint64_t address; fscanf(symbols, "%" SCNu64 " %63s", &address, name) == 2;)
        take_symbol(address, name);
    fclose(symbols);
}

const struct hook *check_hook_at(uint64_t pc) {
    const struct hooked *entry = table_find(&hooked, pc, 0);
    return entry ? entry->hook : NULL;
}

bool check_code_synchronises(uint64_t pc, enum origin origin) {
    return origin != IN_RUNTIME && (pc < check_image.glue_start || pc >= check_image.glue_end);
}

void check_finish(void) {
    request.on_finding = NULL; /* the program has ended */
    dma_check_finish();
    if (request.check_leaks)
        heap_find_leaks();
}

uint64_t guest_word(uint64_t address, size_t index) {
    size_t size = word_size();
    const void *word = model_ram(address + index * size, size);
    uint64_t value = 0;
    if (word)
        memcpy(&value, word, size);
    return value;
}

static __attribute__((noinline)) struct checked *new_checked(const struct observer *observer) {
    if (!observer->hart->register_file)
        die("CHECK reads the harts' registers, which it can do only on an x86-64 host");
    if (!shadow.pages) {
        shadow_start(model.layout.ram_start, model.layout.ram_end);
        clocks_start(model.layout.harts);
    }
    struct checked *self = alloc_zeroed(1, sizeof *self);
    self->stack_low = UINT64_MAX;
    return observer->thread->checked = self;
}

struct checked *checked_of(const struct observer *observer) {
    struct checked *self = observer->thread->checked ?: new_checked(observer);
    self->observer = observer;
    return self;
}

struct agent *agent_of(struct checked *self) {
    if (!self->agent)
        self->agent = agent_new(NULL, hart_of(self));
    return self->agent;
}

/* The frames below `sp` are dead, and whoever runs on this stack next makes new ones there. */
static void forget_stack(struct checked *self, uint64_t sp) {
    if (sp - self->stack_low < LARGEST_STACK)
        shadow_forget(self->stack_low, sp);
    self->stack_low = sp;
}

struct agent *task_begin(struct checked *self, struct call *call, const struct clock *start) {
    call->outer = agent_of(self);
    call->stack_top = register_address(self->observer->hart, REGISTER_SP);
    call->leave = task_end;
    forget_stack(self, call->stack_top);
    self->agent = agent_new(start, hart_of(self));
    self->agent->stack_top = call->stack_top;
    self->agent->stack_low = &self->stack_low;
    return self->agent;
}

void task_end(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    agent_end_chunks(self->agent);
    clock_join(self->agent->end, self->agent->clock);
    agent_free(self->agent, hart_of(self));
    self->agent = call->outer;
    forget_stack(self, call->stack_top);
}

static struct call *push(struct checked *self, const struct hook *hook) {
    if (self->call_count == self->call_capacity) {
        self->call_capacity = 2 * self->call_capacity + 4;
        self->calls = xrealloc(self->calls, self->call_capacity * sizeof *self->calls);
    }
    struct call *call = &self->calls[self->call_count++];
    *call = (struct call){.depth = self->observer->thread->depth, .hook = hook};
    for (unsigned i = 0; i < ARGUMENTS; i++)
        call->argument[i] = register_address(self->observer->hart, REGISTER_A0 + i);
    return call;
}

static void leave_ended_calls(struct checked *self) {
    for (struct call *call;
         (call = latest_call(self)) && call->depth > self->observer->thread->depth;
         self->call_count--) {
        uint64_t result = register_address(self->observer->hart, REGISTER_A0);
        unsigned flags = call->hook ? call->hook->flags : 0;
        if (call->leave && !(flags & ((uint32_t)result ? IF_ZERO : IF_TRUE)))
            call->leave(self, call, result);
    }
}

static void enter_hook(struct checked *self, const struct hook *hook, enum origin caller) {
    const struct call *outer = latest_call(self);
    bool counts = caller == IN_PROGRAM || hook->flags & ANY_CALLER || self->work_group ||
                  (caller == IN_LIBRARY && hook->flags & NOT_RUNTIMES);
    if (!counts || (outer && outer->hook && !(hook->flags & ALSO_NESTED)))
        return;
    struct call *call = push(self, hook);
    call->leave = hook->leave;
    if (hook->enter)
        hook->enter(self, call);
    if (hook->flags & ALSO_NESTED && !hook->leave && self->call_count)
        self->call_count--; /* it may never return */
}

void bind_to_hart(struct checked *self) {
    struct agent *agent = agent_of(self);
    agent->knows_hart = true;
    agent->is_bound |= agent->is_task;
}

void note_place(struct checked *self, struct call *call) {
    call->context = context_of_call(self);
}

static void end_call_back(struct checked *self, struct call *call, uint64_t result) {
    (void)result;
    release(agent_of(self), call->clock);
}

static void call_back(struct checked *self, uint64_t function, enum origin caller) {
    const struct call *outer = latest_call(self);
    if (caller != IN_RUNTIME && !(outer && outer->hook))
        return;
    struct clock *around = outer && outer->hook ? outer->clock : NULL;
    struct call *call = push(self, NULL);
    if (caller == IN_RUNTIME &&
        (openmp_task_begins(self, call, function) || job_begins(self, call, function)))
        return;
    if ((call->clock = around)) {
        acquire(agent_of(self), around);
        call->leave = end_call_back;
    }
}

void check_segment(const struct observer *observer) {
    const struct site *site = observer->site;
    const struct site *last = observer->departed;
    if (!site->segment->starts_block)
        return;
    struct checked *self = checked_of(observer);
    leave_ended_calls(self);
    if (site->hook && observer->flow != FLOW_TRAP_RETURN)
        enter_hook(self, site->hook, last->origin);
    if (site->origin != IN_PROGRAM)
        return;
    if (last->origin != IN_PROGRAM && observer->flow != FLOW_RETURN &&
        observer->flow != FLOW_TRAP_RETURN)
        call_back(self, site->segment->start, last->origin);
    self->stack_low = min_u64(self->stack_low, register_address(observer->hart, REGISTER_SP));
}
