/* Forms teams, and starts and ends their threads. A team is kept for the next region, which mostly
 * wants the same. If not, its threads are parked while it is reshaped, and stay if their hart does.
 */
#include <stdio.h>

#include "runtime/kernel/irq/slice.h"
#include "runtime/kernel/options.h"
#include "runtime/openmp/openmp.h"
#include "runtime/threads/thread.h"

/* A thread queues this many tasks for each thread of its team, and a few more. */
enum { QUEUED_A_THREAD = 4, QUEUED_ANYWAY = 16 };

__thread struct omp_thread *ant__omp_current HAL_HOT_TLS;
struct cache_line ant__omp_has_blocked;

static void free_thread(struct omp_thread *thread) {
    ant__omp_free_inner_teams(thread);
    ant_free(thread->deque.ring);
    ant__omp_empty_free_list(&thread->large);
    ant__omp_empty_free_list(&thread->small);
    ant_free(thread);
}

static void count_as_parked(struct omp_team *team) {
    const struct omp_thread *first = team->threads[0];
    unsigned hart = first->position.hart; /* the team may go once all are counted */
    if (hal_fetch_add(&team->parked, (hal_word_t)-1) == 1)
        wake_thread_on(first, hart);
}

static void start_thread(struct omp_thread *thread);

static void *work(void *thread) {
    struct omp_thread *me = ant__omp_current = thread;
    ant__allow_preemption();
    for (unsigned i = 2 * me->number; i < 2 * me->number + 2 && i < me->size; i++)
        if (me->team->threads[i]->is_new)
            start_thread(me->team->threads[i]);
    for (;;) {
        /* Acquire: the region, or the thread's new place. */
        WAIT_UNTIL(me, hal_load_acquire(&me->command), "an OpenMP team");
        hal_word_t command = hal_swap(&me->command, 0);
        if (command == COMMAND_QUIT)
            break;
        if (command == COMMAND_RUN)
            ant__omp_take_part(me);
        else
            count_as_parked(me->team);
    }
    ant__omp_current = NULL;
    free_thread(me);
    return NULL;
}

static void send_command(struct omp_thread *thread, hal_word_t command) {
    unsigned hart = thread->position.hart; /* a thread that quits is gone */
    hal_store_release(&thread->command, command);
    wake_thread_on(thread, hart);
}

static void start_thread(struct omp_thread *thread) {
    size_t size = thread->team->stack_size;
    unsigned hart = thread->position.hart;
    ant_thread_t *created = ant_thread_create((int)hart, work, thread, size);
    if (!created)
        ant_panic("no room for OpenMP thread %u's stack of %zu bytes: lower OMP_STACKSIZE, or "
                  "raise RAM",
                  thread->number, size);
    ant_thread_detach(created);
    ant__slice_with(hart);
}

/* Threads start as a tree: a new one, number n, starts 2n and 2n + 1 if they are new too. */
static void start_threads(struct omp_team *team) {
    static hal_word_t has_warned;
    bool is_cooperative = !HAL_BOARD_HAS_INTERRUPTS || ant__options.time_slice == 1;
    if (is_cooperative && team->threads[0]->position.span > ant_harts() &&
        !hal_swap(&has_warned, true))
        fputs("antler: OpenMP has more threads than harts; one that spins keeps its hart\n",
              stderr);
    team->stack_size = ant__omp_stack_size();
    for (unsigned i = 1; i < team->size; i++)
        if (team->threads[i]->is_new && (i == 1 || !team->threads[i / 2]->is_new))
            start_thread(team->threads[i]);
}

/* Idle threads look for tasks all over the team, so they are parked before any of it is freed. */
static void park_threads(struct omp_team *team) {
    hal_store(&team->parked, team->size - 1);
    for (unsigned i = 1; i < team->size; i++)
        send_command(team->threads[i], COMMAND_PARK);
    WAIT_UNTIL(team->threads[0], !hal_load_acquire(&team->parked), "its OpenMP threads to park");

    struct group *first = team->threads[0]->group;
    for (unsigned i = first->peer_count; i--;)
        ant_free(first->peers[i].group);
    ant__omp_free_share(team->threads[0]->share);
    ant_free(team->steal_bitmaps);
}

static void free_team(struct omp_team *team) {
    if (!team)
        return;
    park_threads(team);
    for (unsigned i = 1; i < team->thread_count; i++)
        send_command(team->threads[i], COMMAND_QUIT);
    free_thread(team->threads[0]);
    ant_free(team->threads);
    ant_free(team);
}

void ant__omp_free_inner_teams(struct omp_thread *thread) {
    free_team(thread->inner_team);
    free_team(thread->serial_team);
    thread->inner_team = thread->serial_team = NULL;
}

static void add_threads(struct omp_team *team) {
    struct omp_thread **threads = ant__omp_allocate(ant_hart(), team->size * sizeof *threads);
    for (unsigned i = 0; i < team->thread_count; i++)
        threads[i] = team->threads[i];
    ant_free(team->threads);
    team->threads = threads;
    team->thread_count = team->size;
}

static void place_thread(struct omp_team *team, unsigned number, struct position position) {
    struct omp_thread *thread = team->threads[number];
    bool is_new = !thread || thread->position.hart != position.hart;
    if (thread && is_new)
        send_command(thread, COMMAND_QUIT);
    if (is_new)
        thread = team->threads[number] = ant__omp_allocate(position.hart, sizeof *thread);

    thread->task = &thread->implicit;
    thread->number = number;
    thread->size = team->size;
    thread->team = team;
    thread->singles = 0;
    thread->max_queued = team->level ? QUEUED_A_THREAD * team->size + QUEUED_ANYWAY : 0;
    thread->displays_affinity = ant__omp_settings.display_affinity && team->level;
    thread->position = position;
    thread->implicit.live = 1;
    thread->implicit.owner = thread;
    if (thread->inner_team)
        thread->inner_team->stale = true;
    if (thread->serial_team)
        thread->serial_team->stale = true;
    thread->is_new = is_new;
}

/* A group takes threads while their harts make one range in one cluster. Returns the next's first.
 */
static unsigned measure_group(const struct omp_team *team, unsigned first, struct peer *peer) {
    struct omp_thread *leader = team->threads[first];
    const struct cluster *cluster = ant__hart(leader->position.hart)->cluster;
    unsigned max = cluster->first_hart + cluster->harts - leader->position.hart;
    *peer = (struct peer){.leader = leader, .first_hart = leader->position.hart};
    for (; first < team->size; first++) {
        unsigned offset = team->threads[first]->position.hart - peer->first_hart;
        if (offset > peer->harts || offset == max)
            break;
        peer->harts += offset == peer->harts;
    }
    return first;
}

static struct group *make_group(const struct peer *peer, unsigned size, unsigned peer_count) {
    struct group *group =
        ant__omp_allocate(peer->first_hart, sizeof *group + peer_count * sizeof *peer +
                                                size * sizeof *group->threads);
    const struct omp_team *team = peer->leader->team;
    group->first = peer->leader->number;
    group->size = size;
    group->first_hart = peer->first_hart;
    group->harts = peer->harts;
    group->threads = (struct omp_thread **)(group->peers + peer_count);
    group->peer_count = peer_count;
    for (unsigned i = 0; i < size; i++) {
        group->threads[i] = team->threads[group->first + i];
        group->threads[i]->group = group;
        group->threads[i]->stealer = (struct stealer){
            team->steal_bitmaps, team->steal_bitmaps + ANT__BITMAP_WORDS(team->size),
            group->first + i,    group->first,
            group->first + size, .count = team->size};
    }
    return group;
}

static void make_groups(struct omp_team *team) {
    struct peer *peers = ant__omp_allocate(ant_hart(), team->size * sizeof *peers);
    unsigned count = 0;
    for (unsigned first = 0; first < team->size; count++)
        first = measure_group(team, first, &peers[count]);
    for (unsigned i = 0; i < count; i++) {
        unsigned end = i + 1 < count ? peers[i + 1].leader->number : team->size;
        peers[i].group = make_group(&peers[i], end - peers[i].leader->number, count);
    }
    for (unsigned i = 0; i < count; i++)
        __builtin_memcpy(peers[i].group->peers, peers, count * sizeof *peers);
    ant_free(peers);
}

struct omp_team *ant__omp_make_team(struct omp_team *team, struct omp_thread *outer, unsigned size,
                                    omp_proc_bind_t binding, unsigned level) {
    if (team)
        park_threads(team);
    else
        team = ant__omp_allocate(ant_hart(), sizeof *team);
    *team = (struct omp_team){
        .size = size,
        .level = level,
        .active_level = level ? outer->team->active_level + (size > 1) : 0,
        .binding = binding,
        .outer = outer,
        .threads = team->threads,
        .thread_count = team->thread_count,
        .initial = level ? outer->team->initial : team,
    };
    team->steal_bitmaps =
        ant__omp_allocate(ant_hart(), 2 * ANT__BITMAP_WORDS(size) * sizeof(hal_word_t));

    struct position origin = {.hart = ant_hart(), .places = ant_clusters(), .span = 1};
    if (size > team->thread_count)
        add_threads(team);
    for (unsigned i = 0; i < size; i++)
        place_thread(team, i,
                     ant__omp_position(outer ? &outer->position : &origin, binding, i, size));
    make_groups(team);
    struct share *share = ant__omp_new_share(team->threads[0]);
    for (unsigned i = 0; i < size; i++)
        team->threads[i]->share = share;
    if (size > 1)
        start_threads(team);
    return team;
}

void ant__omp_wake_team(const struct omp_thread *me) {
    for (unsigned i = 0; i < me->group->peer_count; i++)
        wake_harts(me->group->peers[i].first_hart, me->group->peers[i].harts);
}

static void initial_thread_ends(void) {
    struct omp_thread *me = ant__omp_current;
    if (me->team->outer)
        ant_panic("a thread ends inside an OpenMP region");
    ant__omp_finish_tasks(me);
    ant__omp_free_icvs(&me->implicit);
    free_team(me->team);
    ant__omp_current = NULL;
}

/* Any thread, a hart's primary one too, becomes an initial thread when it first uses OpenMP. */
struct omp_thread *ant__omp_initial_thread(void) {
    ant__omp_read_settings();
    struct omp_thread *me = ant__omp_make_team(NULL, NULL, 1, omp_proc_bind_true, 0)->threads[0];
    me->implicit.icvs = &ant__omp_settings.icvs;
    if (ant__in_thread())
        ant_thread_self()->at_exit = initial_thread_ends;
    return ant__omp_current = me;
}
