/* CHECK: finds races and memory errors in one run. It sees every access and every call after the
 * model has charged for them, and changes nothing.
 *
 * Races are found by happens-before, with vector clocks. The runtime's own accesses order nothing.
 * What orders the program's is the meaning of the calls that it makes, which the hooks give, and
 * its own atomics and fences. Wherever a table is full, more gets ordered and never less: that may
 * hide a race, but raises no false alarm. */
#ifndef MODEL_CHECK_CHECK_H
#define MODEL_CHECK_CHECK_H

#include "analysis/analysis.h"
#include "check/clock.h"
#include "check/shadow.h"

/* ---- What the plugin calls ---- */

enum check_kind { CHECK_LOAD, CHECK_STORE, CHECK_LOAD_RESERVED, CHECK_READ_MODIFY_WRITE };

/* What is known of a load, a store or an atomic when it is translated. */
struct check_site {
    uint64_t pc;
    const struct marker *marker;
    enum check_kind kind;
    enum origin origin;
    bool user, by_sp, acquires, releases;
    bool synchronises; /* its atomics and fences count: it is neither the runtime nor its glue */
    uint32_t caller, context; /* the last ones */
};

/* `folder` holds the file "symbols", whose lines are each an address and a name. */
void check_init(const char *folder);
const struct hook *check_hook_at(uint64_t pc);
bool check_code_synchronises(uint64_t pc, enum origin origin);
void check_segment(const struct observer *observer);
void check_access(const struct observer *observer, struct check_site *site, uint64_t address,
                  unsigned size);
void check_fence(const struct observer *observer, uint64_t pc, uint32_t bits);
void check_intended(const struct observer *observer, bool begins);
/* As a run ends of itself. */
void check_finish(void);

/* ---- calls.c: the calls in progress that mean something ---- */

enum { ARGUMENTS = 8, RECENT_LOADS = 8 };

struct checked;

/* The program's call of a hooked function, or a call back into the program. */
struct call {
    size_t depth;
    const struct hook *hook; /* NULL for a call back */
    uint64_t argument[ARGUMENTS];
    void (*leave)(struct checked *self, struct call *call, uint64_t result);
    struct clock *clock; /* a call back from within this call acquires and releases it */
    struct creation *creation;
    uint32_t context;
    struct agent *outer; /* if the call is a task: whom it has displaced, and its first sp */
    uint64_t stack_top;
};

/* What the checker keeps for a thread. */
struct checked {
    const struct observer *observer;
    uint64_t identity; /* its struct ant__thread; 0 for a hart's primary thread */
    struct agent *agent;
    struct call *calls;
    size_t call_count, call_capacity;
    uint64_t stack_low; /* no checked access to the stack is remembered below this */
    uint64_t deque_top;
    uint64_t loads[RECENT_LOADS]; /* the runtime's */
    unsigned load_count, intended;
    struct held *held;
    size_t held_count;
    struct work_group *work_group; /* that it is running */
};

enum hook_flags {
    ANY_CALLER = 1,   /* or else only the program's calls count */
    NOT_RUNTIMES = 2, /* the libraries' calls count too */
    ALSO_NESTED = 4,  /* even within another hooked call */
    IF_TRUE = 8,      /* `leave` is called only if the result says so */
    IF_ZERO = 16,
    ALSO_LINUX = 32,
    ONLY_LINUX = 64 | ALSO_LINUX,
};

struct hook {
    const char *names; /* a pattern for fnmatch(), with FNM_EXTMATCH */
    void (*enter)(struct checked *self, struct call *call);
    void (*leave)(struct checked *self, struct call *call, uint64_t result);
    unsigned flags;
    unsigned index; /* of the argument that matters most */
};

/* Each ends with an entry that has no names. */
extern const struct hook sync_hooks[], lock_hooks[], task_hooks[], openmp_hooks[], dma_hooks[],
    heap_hooks[], opencl_hooks[];

struct check_image {
    uint64_t glue_start, glue_end, deque_top, tls_shape, signal_set, event_set;
};
extern struct check_image check_image;

struct checked *checked_of(const struct observer *observer);
struct agent *agent_of(struct checked *self);
uint64_t guest_word(uint64_t address, size_t index);

/* A hook's `enter`, which keeps the call's context for its `leave`. */
void note_place(struct checked *self, struct call *call);

static inline size_t word_size(void) {
    return model.rv32 ? sizeof(uint32_t) : sizeof(uint64_t);
}

static inline uint64_t main_argument(const struct call *call) {
    return call->argument[call->hook->index];
}

static inline struct call *latest_call(const struct checked *self) {
    return self->call_count ? &self->calls[self->call_count - 1] : NULL;
}

/* Makes that call back a task, with an agent of its own, which it returns. */
struct agent *task_begin(struct checked *self, struct call *call, const struct clock *start);
void task_end(struct checked *self, struct call *call, uint64_t result);
/* The agent has asked which hart or thread it is, and so may keep data for that one. */
void bind_to_hart(struct checked *self);

/* ---- The parts. Each `begins` returns whether that call back is one of its tasks ---- */

/* access.c. The second is for bytes that the given agent touches, on the thread's behalf. */
void check_range(struct checked *self, uint64_t address, uint64_t size, enum cell_kind kind,
                 struct agent *agent, uint32_t context);
void check_freed_range(struct checked *self, uint64_t address, uint64_t size, uint32_t context);
void publish_word(struct checked *self, uint64_t address, uint32_t context);

/* locks.c */
void lock_taken(struct checked *self, uint64_t lock, uint32_t context, bool has_waited);
void lock_released(struct checked *self, uint64_t lock);

/* tasks.c */
bool job_begins(struct checked *self, struct call *call, uint64_t function);
void spawned(struct checked *self, uint64_t function, uint64_t argument);

/* openmp.c */
bool openmp_task_begins(struct checked *self, struct call *call, uint64_t function);
void openmp_on_store(struct creation *creation, uint64_t address);

/* opencl.c. While the thread has a work-group: whether that is its private memory, or its stack. */
bool is_work_items_own(const struct checked *self, uint64_t address);

/* transfers.c */
void dma_awaited(struct checked *self, struct call *call, uint64_t result);
void dma_check_finish(void);

/* heap.c */
struct heap_block {
    uint64_t start, size;
    uint32_t allocated, freed; /* contexts; the second is 0 while it is in use */
    uint16_t allocator, freer; /* harts */
    bool is_from_team;         /* a member of one has allocated it */
    bool is_reached;
};
struct heap_block *heap_block_at(uint64_t address);
/* For a block that no code on the chip has allocated. So many bytes before it and after it are
 * nobody's. */
void heap_add_guarded(const struct checked *self, uint64_t start, uint64_t size, uint64_t red_zone);
void heap_event(struct checked *self, const struct event *event);
/* `may_overread` is for the C library, which reads a string's last word whole. */
void heap_check(struct checked *self, uint64_t address, uint64_t size, bool writes,
                bool may_overread, uint32_t context);
bool heap_is_near(uint64_t address);
void heap_find_leaks(void);

/* findings.c. A context is a backtrace and its thread. qemu/antler/analysis/check.py has these
 * two lists too. */
enum finding {
    FOUND_RACE,
    FOUND_NO_RELEASE,
    FOUND_NO_ACQUIRE,
    FOUND_LOCK_ORDER,
    FOUND_UNAWAITED_DMA,
    FOUND_USE_AFTER_FREE,
    FOUND_OVERRUN,
    FOUND_DOUBLE_FREE,
    FOUND_LEAK,
};
enum action { READS, UPDATES, WRITES, DMA_READS, DMA_WRITES, FREES, ALLOCATES, LOCKS, STARTS };

uint32_t context_at(const struct checked *self, struct check_site *site);
/* Of the program's call that is in progress. */
uint32_t context_of_call(const struct checked *self);
/* Returns false, and records nothing, if there has been such a finding at those two places. */
bool finding_begin(enum finding kind, uint32_t first, uint32_t second, uint64_t address,
                   uint64_t size, const struct heap_block *block);
void finding_add(enum action action, unsigned hart, uint32_t context);
void finding_end(void);

static inline unsigned hart_of(const struct checked *self) {
    return self->observer->hart->index;
}

#endif
