/* Parallel regions. The first thread tells each group's leader, which copies the region into its
 * own cluster and tells its group. At the end only the first thread is waited for and woken: the
 * others stay at that barrier, helping with tasks, until their next command. */
#include "runtime/openmp/openmp.h"

enum { BINDING_BITS = 7 }; /* of a construct's flags */

/* Returns how many of the wanted threads, beyond the caller, the limit allows. */
static unsigned reserve(struct omp_team *initial, unsigned wanted, unsigned limit) {
    hal_word_t *extra = &initial->extra_threads;
    for (hal_word_t busy = hal_load(extra);;) {
        unsigned granted = busy + 1 < limit ? (unsigned)smaller(wanted, limit - busy - 1) : 0;
        hal_word_t seen = hal_compare_swap(extra, busy, busy + granted);
        if (seen == busy)
            return granted;
        busy = seen;
    }
}

static inline unsigned wanted_size(const struct omp_thread *me, unsigned threads) {
    const struct icvs *icvs = me->task->icvs;
    if (threads == 1 || me->team->active_level >= icvs->active_levels)
        return 1;
    if (threads > NO_LIMIT)
        ant_panic("num_threads(%d) is not positive", (int)threads);
    unsigned size = threads ? threads : icvs->threads;
    if (icvs->dynamic)
        size = (unsigned)smaller(size, divide_up(ant_harts(), me->position.span));
    return size;
}

static inline struct omp_team *prepare(unsigned threads, unsigned flags) {
    struct omp_thread *me = this_thread();
    struct icvs *icvs = me->task->icvs;
    unsigned level = me->team->level + 1;
    unsigned size = wanted_size(me, threads);
    unsigned reserved = 0;
    omp_proc_bind_t binding = omp_proc_bind_true;
    if (size > 1 && icvs->thread_limit != NO_LIMIT) {
        reserved = reserve(me->team->initial, size - 1, icvs->thread_limit);
        size = reserved + 1;
    }
    if (size > 1 && (binding = binding_at(level - 1)) && flags & BINDING_BITS)
        binding = flags & BINDING_BITS;

    struct omp_team **kept = size > 1 ? &me->inner_team : &me->serial_team;
    struct omp_team *team = *kept;
    if (unlikely(!team || team->size != size || team->binding != binding || team->stale ||
                 team->level != level))
        team = *kept = ant__omp_make_team(team, me, size, binding, level);
    if (unlikely(level < ant__omp_settings.thread_levels)) {
        team->icvs = *icvs;
        icvs = &team->icvs;
        icvs->threads = ant__omp_settings.threads[level];
    }
    team->reserved = reserved;
    team->region.icvs = icvs;
    team->region.prologue = NULL;
    return team;
}

static inline void enter(struct omp_thread *me, const struct region *region) {
    me->region = region->number;
    me->phase = 0;
    me->implicit.icvs = region->icvs;
    me->implicit.taskgroup = NULL;
    me->implicit.mark = hal_load(&me->deque.tail);
    hal_store(&me->wanted, true);
    hal_store(&me->implicit.thief, 0);
    if (unlikely(me->displays_affinity)) {
        me->displays_affinity = false;
        omp_display_affinity(NULL);
    }
    if (region->prologue)
        region->prologue(me);
}

static inline void leave(struct omp_thread *me) {
    if (unlikely(hal_load(&me->group->has_tasks)))
        ant__omp_finish_tasks(me);
    if (unlikely(me->implicit.own_icvs))
        ant__omp_free_icvs(&me->implicit);
}

static void start_group(struct group *group, const struct region *region) {
    group->region = *region;
    /* Release: the region, and all that the program wrote before it. */
    for (struct omp_thread **thread = group->threads + 1, **end = group->threads + group->size;
         thread < end;)
        hal_store_release(&(*thread++)->command, COMMAND_RUN);
    wake_harts(group->first_hart, group->harts);
}

static OUT_OF_LINE void start_groups(struct group *first, const struct region *region) {
    for (unsigned i = 1; i < first->peer_count; i++) {
        hal_store_release(&first->peers[i].leader->command, COMMAND_RUN); /* as in start_group() */
        wake_thread_on(first->peers[i].leader, first->peers[i].first_hart);
    }
    start_group(first, region);
}

static inline void count_out(struct omp_thread *me) {
    struct group *group = me->group;
    if (ant__arrive(&group->ended, group->size) &&
        ant__arrive(&me->team->ended, group->peer_count)) {
        /* Release: the whole team's work. */
        hal_store_release(&me->team->ended_region, me->region);
        wake_thread_on(group->peers[0].leader, group->peers[0].first_hart);
    }
}

void ant__omp_take_part(struct omp_thread *me) {
    struct group *group = me->group;
    if (me->number == group->first)
        start_group(group, &me->team->region);
    enter(me, &group->region);
    group->region.function(group->region.data);
    leave(me);
    count_out(me);
    HELP_UNTIL(me, hal_load(&me->command), "the next parallel region");
}

static inline void start(struct omp_team *team, ant_fn *function, void *data) {
    struct omp_thread *me = ant__omp_current = team->threads[0];
    team->region.function = function;
    team->region.data = data;
    hal_event_store(HAL_EVENT_TEAM_BEGIN, team, &team->regions, ++team->region.number);
    hal_store(&team->cancelled_phase, 0);
    if (me->size > 1)
        start_groups(me->group, &team->region);
    enter(me, &team->region);
}

static OUT_OF_LINE void join(struct omp_thread *me) {
    struct omp_team *team = me->team;
    count_out(me);
    HELP_UNTIL(me, hal_load_acquire(&team->ended_region) == me->region, "the rest of its team");
    /* The next region's barriers need not look for tasks, until it has some too. */
    for (unsigned i = hal_load(&me->group->has_tasks) ? me->group->peer_count : 0; i--;)
        hal_store(&me->group->peers[i].group->has_tasks, false);
    if (team->reserved)
        hal_fetch_add(&team->initial->extra_threads, -(hal_word_t)team->reserved);
}

/* Some threads have given up at a barrier, and others never came to it. */
static OUT_OF_LINE void recover_from_cancellation(struct omp_thread *me) {
    for (unsigned i = 0; i < me->group->peer_count; i++) {
        hal_store(&me->group->peers[i].group->arrived, 0);
        hal_store(&me->group->peers[i].group->cancelled, false);
    }
    hal_store(&me->team->arrived, 0);
    ant__omp_align_shares(me->team);
}

static inline void end(struct omp_thread *me) {
    leave(me);
    if (me->size > 1)
        join(me);
    else
        hal_store(&me->group->has_tasks, false);
    if (unlikely(hal_load(&me->group->cancelled)))
        recover_from_cancellation(me);
    struct omp_team *team = me->team;
    ant__omp_current = (void *)hal_event_load(HAL_EVENT_TEAM_END, team, &team->outer);
}

struct omp_team *ant__omp_prepare(unsigned threads, unsigned flags) {
    return prepare(threads, flags);
}

void ant__omp_start(struct omp_team *team, ant_fn *function, void *data) {
    start(team, function, data);
}

void ant__omp_run(struct omp_team *team, ant_fn *function, void *data) {
    start(team, function, data);
    function(data);
    end(ant__omp_current);
}

void GOMP_parallel(ant_fn *function, void *data, unsigned threads, unsigned flags) {
    ant__omp_run(prepare(threads, flags), function, data);
}

/* The older form, where the caller calls the function itself between the two. */
void GOMP_parallel_start(ant_fn *function, void *data, unsigned threads) {
    ant__omp_start(ant__omp_prepare(threads, 0), function, data);
}

void GOMP_parallel_end(void) {
    end(ant__omp_current);
}

/* Ends the caller's threads, and so frees their stacks. */
int omp_pause_resource_all(omp_pause_resource_t kind) {
    struct omp_thread *me = this_thread();
    if (me->team->outer || (kind != omp_pause_soft && kind != omp_pause_hard))
        return -1;
    ant__omp_free_inner_teams(me);
    return 0;
}

int omp_pause_resource(omp_pause_resource_t kind, int device) {
    return omp_target_is_accessible(NULL, 0, device) ? omp_pause_resource_all(kind) : -1;
}
