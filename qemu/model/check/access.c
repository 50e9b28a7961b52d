/* Each load, store, atomic and fence. */
#include "check/check.h"

#include "isa/encoding.h"
#include "memory/paging.h"

enum { LEAF_FRAME = 4096 }; /* how far below the last known sp a block may reach */
enum { AFTER_FENCE = 64 };  /* bytes of code within which a store belongs to a release fence */
enum { SPAWN_WORDS = 2 };   /* a function and its argument */

static unsigned bytes_of(uint64_t address, uint64_t size) {
    return (uint8_t)(((1U << min_u64(size, SHADOW_WORD)) - 1) << address % SHADOW_WORD);
}

static struct cell cell_of(const struct checked *self, const struct agent *agent,
                           enum cell_kind kind) {
    return (struct cell){.epoch = agent->clock->at[agent->slot],
                         .slot = agent->slot,
                         .hart = hart_of(self),
                         .kind = kind,
                         .is_bound = agent->is_bound,
                         .is_dma = agent->is_dma};
}

/* ---- Races ---- */

static enum action action_of(const struct cell *cell) {
    if (cell->is_dma)
        return cell->kind == CELL_READ ? DMA_READS : DMA_WRITES;
    return cell->kind == CELL_READ ? READS : cell->kind == CELL_ATOMIC ? UPDATES : WRITES;
}

/* If the agent has read a flag that the other wrote afterwards, the two meant to be in order. */
static enum finding kind_of_race(const struct agent *agent, const struct cell *earlier) {
    if (agent->flag.slot != earlier->slot || agent->flag.epoch < earlier->epoch ||
        agent->flag.hart != earlier->hart || agent->flag.context == earlier->context)
        return FOUND_RACE;
    return agent->observed && happens_before(earlier, agent->observed) ? FOUND_NO_ACQUIRE
                                                                       : FOUND_NO_RELEASE;
}

/* A thread carries its own data from one chunk to the next. */
static bool is_private_to_chunks(const struct agent *agent, uint64_t address, unsigned hart) {
    if (!agent->before_chunks)
        return false;
    const struct heap_block *block = heap_block_at(address);
    return agent->knows_hart || (address >= *agent->stack_low && address < agent->stack_top) ||
           (block && block->is_from_team && block->allocator == hart);
}

static __attribute__((noinline)) void report(const struct agent *agent, const struct cell *now,
                                             enum action action, const struct cell *earlier,
                                             uint64_t address) {
    if (now->hart == earlier->hart && !now->is_dma && !earlier->is_dma &&
        (now->is_bound || earlier->is_bound || is_private_to_chunks(agent, address, now->hart)))
        return;
    unsigned common = now->bytes & earlier->bytes;
    address = address / SHADOW_WORD * SHADOW_WORD + (unsigned)__builtin_ctz(common);
    enum finding kind = kind_of_race(agent, earlier);
    const struct heap_block *block = request.checks_linux ? NULL : heap_block_at(address);
    if (!finding_begin(kind, now->context, earlier->context, address,
                       (unsigned)__builtin_popcount(common), block))
        return;
    finding_add(action, now->hart, now->context);
    finding_add(action_of(earlier), earlier->hart, earlier->context);
    if (kind != FOUND_RACE) {
        finding_add(UPDATES, agent->flag.hart, agent->flag.context);
        finding_add(READS, now->hart, agent->flag_read);
    }
    finding_end();
}

static inline bool is_remembered(const struct shadow_word *word, const struct cell *now) {
    for (const struct cell *cell = word->cells; cell < word->cells + CELLS; cell++)
        if (cell->epoch == now->epoch && cell->slot == now->slot && !(now->bytes & ~cell->bytes) &&
            (cell->kind == now->kind || cell->kind == CELL_WRITE))
            return true;
    return false;
}

static inline bool conflict(const struct cell *one, const struct cell *other) {
    return one->bytes & other->bytes && (one->kind == CELL_WRITE || other->kind == CELL_WRITE);
}

/* How little is lost by forgetting a cell. */
static inline unsigned dispensability(const struct cell *cell, bool is_ordered) {
    return !cell->bytes ? 4 : 2 * (cell->kind != CELL_WRITE) + is_ordered;
}

static void compare_and_remember(struct shadow_word *word, const struct agent *agent,
                                 const struct cell *now, uint64_t address) {
    struct cell *place = NULL;
    struct cell *twin = NULL;
    unsigned best = 0;
    for (struct cell *cell = word->cells; cell < word->cells + CELLS; cell++) {
        bool is_ordered = happens_before(cell, agent->clock);
        if (!is_ordered && conflict(cell, now))
            report(agent, now, action_of(now), cell, address);
        if (is_ordered && (now->kind == CELL_WRITE || now->kind == cell->kind))
            cell->bytes &= ~now->bytes;
        if (cell->context == now->context && cell->epoch == now->epoch && cell->slot == now->slot &&
            cell->kind == now->kind)
            twin = cell;
        if (dispensability(cell, is_ordered) >= best)
            best = dispensability(place = cell, is_ordered);
    }
    if (twin)
        twin->bytes |= now->bytes;
    else
        *place = *now;
}

void check_range(struct checked *self, uint64_t address, uint64_t size, enum cell_kind kind,
                 struct agent *agent, uint32_t context) {
    if (request.check_memory)
        heap_check(self, address, size, kind != CELL_READ, false, context);
    struct cell now = cell_of(self, agent, kind);
    now.context = context;
    for (uint64_t end = address + size; request.check_race && !self->intended && address < end;
         address = (address | (SHADOW_WORD - 1)) + 1) {
        struct shadow_word *word = shadow_word(address);
        if (!word)
            return;
        now.bytes = bytes_of(address, end - address);
        compare_and_remember(word, agent, &now, address);
    }
}

void check_freed_range(struct checked *self, uint64_t address, uint64_t size, uint32_t context) {
    const struct agent *agent = agent_of(self);
    struct cell now = cell_of(self, agent, CELL_WRITE);
    now.context = context;
    now.bytes = UINT8_MAX;
    for (uint64_t end = address + size; address < end; address += SHADOW_WORD) {
        const struct shadow_word *word = shadow_find(address);
        if (!word)
            address = (address | (SHADOW_PAGE - 1)) + 1 - SHADOW_WORD;
        for (size_t i = 0; word && i < CELLS; i++)
            if (word->cells[i].bytes && !happens_before(&word->cells[i], agent->clock))
                report(agent, &now, FREES, &word->cells[i], address);
    }
}

/* ---- The program's own atomics ---- */

static uint64_t atomic_word_of(uint64_t address) {
    return address & -sizeof(uint32_t);
}

static void observe(struct checked *self, struct check_site *site, const struct shadow_word *word,
                    uint64_t address) {
    struct agent *agent = agent_of(self);
    if (word->published.slot != agent->slot && site->origin == IN_PROGRAM) {
        agent->flag = word->published;
        agent->flag_read = context_at(self, site);
    }
    const struct clock *clock = clock_find(atomic_word_of(address), AS_WORD);
    if (site->acquires) {
        acquire(agent, clock);
    } else if (clock && (clock != agent->last_read || clock->version != agent->last_version)) {
        agent->observed = agent->observed ?: clock_new();
        clock_join(agent->observed, clock);
        agent->last_read = clock;
        agent->last_version = clock->version;
    }
}

static void publish(struct checked *self, uint64_t address, const struct clock *released,
                    uint32_t context) {
    struct shadow_word *word = shadow_word(address);
    if (!word)
        return;
    word->published = cell_of(self, self->agent, CELL_ATOMIC);
    word->published.context = context;
    if (released)
        clock_join(clock_of(atomic_word_of(address), AS_WORD), released);
    agent_tick(self->agent);
}

void publish_word(struct checked *self, uint64_t address, uint32_t context) {
    publish(self, address, agent_of(self)->clock, context);
}

void check_fence(const struct observer *observer, uint64_t pc, uint32_t bits) {
    struct agent *agent = agent_of(checked_of(observer));
    bool orders_reads = field(bits, 25, 25) && field(bits, 21, 21);
    bool orders_writes = field(bits, 24, 24) && field(bits, 20, 20);
    if (orders_reads)
        acquire(agent, agent->observed);
    if (orders_writes) {
        agent->fenced = agent->fenced ?: clock_new();
        release(agent, agent->fenced);
        agent->fence_pc = pc;
    }
}

void check_intended(const struct observer *observer, bool begins) {
    struct checked *self = checked_of(observer);
    self->intended += begins ? 1 : self->intended ? -1U : 0;
}

/* GCC makes a release of a fence, and then an atomic or a plain store. */
static inline bool completes_release(struct agent *agent, const struct check_site *site) {
    if (site->pc - agent->fence_pc > AFTER_FENCE || site->by_sp || site->kind == CHECK_LOAD ||
        site->kind == CHECK_LOAD_RESERVED)
        return false;
    agent->fence_pc = 0;
    return true;
}

/* ---- Whose access it is ---- */

/* What the runtime or a library stores is a new value, whoever had the bytes before. */
static void forget(uint64_t address, unsigned size) {
    struct shadow_word *word = shadow_find(address);
    for (size_t i = 0; word && i < CELLS; i++)
        word->cells[i].bytes &= ~bytes_of(address, size);
}

static void on_marker(struct checked *self, struct check_site *site, uint64_t address,
                      unsigned size) {
    struct event event =
        event_of(&(struct access){.marker = site->marker, .address = address, .size = size});
    if (event.kind == HAL_EVENT_ALLOCATE || event.kind == HAL_EVENT_FREE)
        heap_event(self, &event);
    else if (event.kind == HAL_EVENT_SEND)
        release(agent_of(self), clock_of(event.object, AS_OBJECT));
    else if (event.kind == HAL_EVENT_RECEIVE)
        acquire(agent_of(self), clock_find(event.object, AS_OBJECT));
    else if (event.kind == HAL_EVENT_LOCK && site->origin == IN_PROGRAM)
        lock_taken(self, event.object, context_at(self, site), true);
    else if (event.kind == HAL_EVENT_UNLOCK && site->origin == IN_PROGRAM)
        lock_released(self, event.object);
}

static void on_runtimes_access(struct checked *self, const struct check_site *site,
                               uint64_t address, unsigned size) {
    if (site->kind == CHECK_LOAD) {
        self->loads[self->load_count++ % RECENT_LOADS] = address;
    } else if (site->kind == CHECK_STORE) {
        forget(address, size);
        const struct call *call = latest_call(self);
        if (call && call->hook && call->creation && !site->by_sp)
            openmp_on_store(call->creation, address);
    }
}

/* A thread's TLS is its own. The runtime's inline functions show themselves there: ant_hart() reads
 * its first word, and ant_spawn() fills a slot of the deque and raises the top. */
static inline bool is_threads_own(struct checked *self, const struct check_site *site,
                                  uint64_t address) {
    static uint32_t tls_size;
    if (!tls_size)
        tls_size = ((const uint32_t *)model_ram(check_image.tls_shape, 0))[1];
    uint64_t offset = address - self->observer->thread->tp;
    if (offset >= tls_size)
        return address - self->deque_top < SPAWN_WORDS * word_size();
    if (offset == 0) {
        bind_to_hart(self);
    } else if (offset == check_image.deque_top) {
        uint64_t slot = self->deque_top;
        self->deque_top = guest_word(address, 0);
        if (site->kind == CHECK_STORE && self->deque_top > slot)
            spawned(self, guest_word(slot, 0), guest_word(slot, 1));
    }
    return true;
}

static inline void on_programs_access(struct checked *self, struct check_site *site,
                                      uint64_t address, unsigned size, uint64_t physical,
                                      enum cell_kind kind) {
    struct shadow_word *word = shadow_word(physical);
    if (!word)
        return;
    if (self->stack_low - address < LEAF_FRAME)
        self->stack_low = address;
    if (kind == CELL_WRITE)
        word->published.epoch = 0;
    if (self->intended)
        return;
    struct cell now = cell_of(self, self->agent, kind);
    now.bytes = bytes_of(address, size);
    if (!is_remembered(word, &now)) {
        now.context = context_at(self, site);
        compare_and_remember(word, self->agent, &now, address);
    }
    uint64_t inside = SHADOW_WORD - address % SHADOW_WORD;
    if (size > inside && !site->user)
        check_range(self, address + inside, size - inside, kind, self->agent,
                    context_at(self, site));
}

void check_access(const struct observer *observer, struct check_site *site, uint64_t address,
                  unsigned size) {
    struct checked *self = checked_of(observer);
    if (site->marker) {
        on_marker(self, site, address, size);
        return;
    }
    bool is_programs = site->origin == IN_PROGRAM ||
                       (site->origin == IN_LIBRARY && innermost(observer->thread)->on_data);
    if (!is_programs && !site->synchronises) {
        on_runtimes_access(self, site, address, size);
        return;
    }
    if (is_programs && !site->user && is_threads_own(self, site, address))
        return;
    if (self->work_group && is_work_items_own(self, address))
        return;
    if (is_programs && request.check_memory && heap_is_near(address))
        heap_check(self, address, size, site->kind == CHECK_STORE, site->origin != IN_PROGRAM,
                   context_at(self, site));
    if (!request.check_race)
        return;

    uint64_t physical = site->user ? paging_translate(address) : address;
    struct agent *agent = agent_of(self);
    bool releases = completes_release(agent, site) || site->releases;
    enum cell_kind kind = site->kind == CHECK_READ_MODIFY_WRITE ? CELL_ATOMIC
                          : site->kind != CHECK_STORE           ? CELL_READ
                          : releases                            ? CELL_ATOMIC
                                                                : CELL_WRITE;
    const struct shadow_word *word = shadow_find(physical);
    if (word && word->published.epoch && site->kind != CHECK_STORE)
        observe(self, site, word, physical);
    if (is_programs)
        on_programs_access(self, site, address, size, physical, kind);
    else if (kind == CELL_WRITE)
        forget(physical, size);
    if (kind == CELL_ATOMIC)
        publish(self, physical, releases ? agent->clock : agent->fenced, context_at(self, site));
}
