/* Parallel regions. The first seat tells each group's leader, which copies the region into its own
 * cluster and tells its group. At the end only the first seat is waited for and woken: the others
 * stay at that barrier, helping with tasks, until their next order. */
#include "runtime/openmp/openmp.h"

enum { BINDING_BITS = 7 }; /* of a construct's flags */

/* Returns how many of the wanted threads, beyond the caller, the limit allows. */
static unsigned reserve(struct team_of_seats *initial, unsigned wanted, unsigned limit) {
    hal_word_t *extra = &initial->extra_threads;
    for (hal_word_t busy = hal_load(extra);;) {
        unsigned granted = busy + 1 < limit ? (unsigned)smaller(wanted, limit - busy - 1) : 0;
        hal_word_t seen = hal_compare_swap(extra, busy, busy + granted);
        if (seen == busy)
            return granted;
        busy = seen;
    }
}

static inline unsigned wanted_size(const struct seat *me, unsigned threads) {
    const struct controls *controls = me->task->controls;
    if (threads == 1 || me->team->active_level >= controls->active_levels)
        return 1;
    if (threads > NO_LIMIT)
        ant_panic("num_threads(%d) is not positive", (int)threads);
    unsigned size = threads ? threads : controls->threads;
    if (controls->dynamic)
        size = (unsigned)smaller(size, divide_up(ant_harts(), me->position.span));
    return size;
}

static inline struct team_of_seats *prepare(unsigned threads, unsigned flags) {
    struct seat *me = my_seat();
    struct controls *controls = me->task->controls;
    unsigned level = me->team->level + 1;
    unsigned size = wanted_size(me, threads);
    unsigned reserved = 0;
    omp_proc_bind_t binding = omp_proc_bind_true;
    if (size > 1 && controls->thread_limit != NO_LIMIT) {
        reserved = reserve(me->team->initial, size - 1, controls->thread_limit);
        size = reserved + 1;
    }
    if (size > 1 && (binding = binding_at(level - 1)) && flags & BINDING_BITS)
        binding = flags & BINDING_BITS;

    struct team_of_seats **kept = size > 1 ? &me->crew : &me->solo;
    struct team_of_seats *team = *kept;
    if (unlikely(!team || team->size != size || team->binding != binding || team->stale ||
                 team->level != level))
        team = *kept = ant__omp_form(team, me, size, binding, level);
    if (unlikely(level < ant__omp_settings.thread_levels)) {
        team->controls = *controls;
        controls = &team->controls;
        controls->threads = ant__omp_settings.threads[level];
    }
    team->reserved = reserved;
    team->region.controls = controls;
    team->region.prologue = NULL;
    return team;
}

static inline void enter(struct seat *me, const struct region *region) {
    me->region = region->number;
    me->phase = 0;
    me->implicit.controls = region->controls;
    me->implicit.taskgroup = NULL;
    me->implicit.mark = hal_load(&me->queue.pushed);
    hal_store(&me->implicit.thief, 0);
    if (unlikely(me->announces)) {
        me->announces = false;
        omp_display_affinity(NULL);
    }
    if (region->prologue)
        region->prologue(me);
}

static inline void leave(struct seat *me) {
    if (unlikely(hal_load(&me->group->has_tasks)))
        ant__omp_finish_tasks(me);
    if (unlikely(me->implicit.own_controls))
        ant__omp_free_controls(&me->implicit);
}

static void start_group(struct group *group, const struct region *region) {
    group->region = *region;
    /* Release: the region, and all that the program wrote before it. */
    for (struct seat **seat = group->seats + 1, **end = group->seats + group->size; seat < end;)
        hal_store_release(&(*seat++)->order, ORDER_RUN);
    wake(group->first_hart, group->harts);
}

static OUT_OF_LINE void start_groups(struct group *first, const struct region *region) {
    for (unsigned i = 1; i < first->peer_count; i++) {
        hal_store_release(&first->peers[i].leader->order, ORDER_RUN); /* as in start_group() */
        wake(first->peers[i].first_hart, 1);
    }
    start_group(first, region);
}

static inline void count_out(struct seat *me) {
    struct group *group = me->group;
    if (arrive(&group->ended, group->size) && arrive(&me->team->ended, group->peer_count)) {
        /* Release: the whole team's work. */
        hal_store_release(&me->team->ended_region, me->region);
        wake(group->peers[0].first_hart, 1);
    }
}

void ant__omp_take_part(struct seat *me) {
    struct group *group = me->group;
    if (me->number == group->first)
        start_group(group, &me->team->region);
    enter(me, &group->region);
    group->region.function(group->region.data);
    leave(me);
    count_out(me);
    HELP_UNTIL(me, hal_load(&me->order), "the next parallel region");
}

static inline void start(struct team_of_seats *team, ant_fn *function, void *data) {
    struct seat *me = ant__omp_seat = team->seats[0];
    team->region.function = function;
    team->region.data = data;
    hal_store(&team->regions, ++team->region.number);
    hal_store(&team->cancelled_phase, 0);
    if (me->size > 1)
        start_groups(me->group, &team->region);
    enter(me, &team->region);
}

static OUT_OF_LINE void join(struct seat *me) {
    struct team_of_seats *team = me->team;
    count_out(me);
    HELP_UNTIL(me, hal_load_acquire(&team->ended_region) == me->region, "the rest of its team");
    /* The next region's barriers need not look for tasks, until it has some too. */
    for (unsigned i = hal_load(&me->group->has_tasks) ? me->group->peer_count : 0; i--;)
        hal_store(&me->group->peers[i].group->has_tasks, false);
    if (team->reserved)
        hal_fetch_add(&team->initial->extra_threads, -(hal_word_t)team->reserved);
}

/* Some seats have given up at a barrier, and others never came to it. */
static OUT_OF_LINE void recover_from_cancellation(struct seat *me) {
    for (unsigned i = 0; i < me->group->peer_count; i++) {
        hal_store(&me->group->peers[i].group->arrived, 0);
        hal_store(&me->group->peers[i].group->cancelled, false);
    }
    hal_store(&me->team->arrived, 0);
    ant__omp_align_shares(me->team);
}

static inline void end(struct seat *me) {
    leave(me);
    if (me->size > 1)
        join(me);
    if (unlikely(hal_load(&me->group->cancelled)))
        recover_from_cancellation(me);
    ant__omp_seat = me->team->outer;
}

struct team_of_seats *ant__omp_prepare(unsigned threads, unsigned flags) {
    return prepare(threads, flags);
}

void ant__omp_start(struct team_of_seats *team, ant_fn *function, void *data) {
    start(team, function, data);
}

void ant__omp_run(struct team_of_seats *team, ant_fn *function, void *data) {
    start(team, function, data);
    function(data);
    end(ant__omp_seat);
}

void GOMP_parallel(ant_fn *function, void *data, unsigned threads, unsigned flags) {
    ant__omp_run(prepare(threads, flags), function, data);
}

/* The older form, where the caller calls the function itself between the two. */
void GOMP_parallel_start(ant_fn *function, void *data, unsigned threads) {
    ant__omp_start(ant__omp_prepare(threads, 0), function, data);
}

void GOMP_parallel_end(void) {
    end(ant__omp_seat);
}

/* Ends the caller's threads, and so frees their stacks. */
int omp_pause_resource_all(omp_pause_resource_t kind) {
    struct seat *me = my_seat();
    if (me->team->outer || (kind != omp_pause_soft && kind != omp_pause_hard))
        return -1;
    ant__omp_disband_inner(me);
    return 0;
}

int omp_pause_resource(omp_pause_resource_t kind, int device) {
    return omp_target_is_accessible(NULL, 0, device) ? omp_pause_resource_all(kind) : -1;
}
