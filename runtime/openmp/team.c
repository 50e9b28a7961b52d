/* Forms teams, and starts and ends their threads. A team is kept for the next region, which mostly
 * wants the same. If not, its threads are parked while it is reshaped, and stay if their hart does.
 */
#include <stdio.h>

#include "runtime/openmp/openmp.h"

/* A seat queues this many tasks for each thread of its team, and a few more. */
enum { QUEUED_A_THREAD = 4, QUEUED_ANYWAY = 16 };

__thread struct seat *ant__omp_seat HAL_HOT_TLS;

static void free_seat(struct seat *seat) {
    ant__omp_disband_inner(seat);
    ant__omp_empty_stock(&seat->large);
    ant__omp_empty_stock(&seat->small);
    ant_free(seat);
}

static void count_as_parked(struct team_of_seats *team) {
    unsigned hart = team->seats[0]->position.hart; /* the team may go once all are counted */
    if (hal_fetch_add(&team->parked, (hal_word_t)-1) == 1)
        wake(hart, 1);
}

static void start_thread(struct seat *seat);

static void *work(void *seat) {
    struct seat *me = ant__omp_seat = seat;
    for (unsigned i = 2 * me->number; i < 2 * me->number + 2 && i < me->size; i++)
        if (me->team->seats[i]->is_new)
            start_thread(me->team->seats[i]);
    ant__running->lingers = !ant__omp_settings.passive;
    for (;;) {
        /* Acquire: the region, or the seat's new place. */
        ANT__WAIT_UNTIL(hal_load_acquire(&me->order), "an OpenMP team");
        hal_word_t order = hal_swap(&me->order, 0);
        if (order == ORDER_QUIT)
            break;
        if (order == ORDER_RUN)
            ant__omp_take_part(me);
        else
            count_as_parked(me->team);
    }
    ant__omp_seat = NULL;
    free_seat(me);
    return NULL;
}

static void give_order(struct seat *seat, hal_word_t order) {
    unsigned hart = seat->position.hart; /* a seat that quits is gone */
    hal_store_release(&seat->order, order);
    wake(hart, 1);
}

static void start_thread(struct seat *seat) {
    size_t size = seat->team->stack_size;
    ant_thread_t *thread = ant_thread_create((int)seat->position.hart, work, seat, size);
    if (!thread)
        ant_panic("no room for OpenMP thread %u's stack of %zu bytes: lower OMP_STACKSIZE, or "
                  "raise RAM",
                  seat->number, size);
    ant_thread_detach(thread);
}

/* Threads start as a tree: a new one, number n, starts 2n and 2n + 1 if they are new too. */
static void start_threads(struct team_of_seats *team) {
    static hal_word_t has_warned;
    if (team->seats[0]->position.span > ant_harts() && !hal_swap(&has_warned, true))
        fputs("antler: OpenMP has more threads than harts; one that spins keeps its hart\n",
              stderr);
    team->stack_size = ant__omp_stack_size();
    for (unsigned i = 1; i < team->size; i++)
        if (team->seats[i]->is_new && (i == 1 || !team->seats[i / 2]->is_new))
            start_thread(team->seats[i]);
}

/* Idle threads look for tasks all over the team, so they are parked before any of it is freed. */
static void take_apart(struct team_of_seats *team) {
    hal_store(&team->parked, team->size - 1);
    for (unsigned i = 1; i < team->size; i++)
        give_order(team->seats[i], ORDER_PARK);
    ANT__WAIT_UNTIL(!hal_load_acquire(&team->parked), "its OpenMP threads to park");

    struct group *first = team->seats[0]->group;
    for (unsigned i = first->peer_count; i--;)
        ant_free(first->peers[i].group);
    ant__omp_free_share(team->seats[0]->share);
    ant_free(team->offering);
}

static void disband(struct team_of_seats *team) {
    if (!team)
        return;
    take_apart(team);
    for (unsigned i = 1; i < team->seat_count; i++)
        give_order(team->seats[i], ORDER_QUIT);
    free_seat(team->seats[0]);
    ant_free(team->seats);
    ant_free(team);
}

void ant__omp_disband_inner(struct seat *seat) {
    disband(seat->crew);
    disband(seat->solo);
    seat->crew = seat->solo = NULL;
}

static void add_seats(struct team_of_seats *team) {
    struct seat **seats = ant__omp_allocate(ant_hart(), team->size * sizeof *seats);
    for (unsigned i = 0; i < team->seat_count; i++)
        seats[i] = team->seats[i];
    ant_free(team->seats);
    team->seats = seats;
    team->seat_count = team->size;
}

static void place_seat(struct team_of_seats *team, unsigned number, struct position position) {
    struct seat *seat = team->seats[number];
    bool is_new = !seat || seat->position.hart != position.hart;
    if (seat && is_new)
        give_order(seat, ORDER_QUIT);
    if (is_new)
        seat = team->seats[number] = ant__omp_allocate(position.hart, sizeof *seat);

    seat->task = &seat->implicit;
    seat->number = number;
    seat->size = team->size;
    seat->team = team;
    seat->singles = 0;
    seat->most_queued = team->level ? QUEUED_A_THREAD * team->size + QUEUED_ANYWAY : 0;
    seat->announces = ant__omp_settings.display_affinity && team->level;
    seat->position = position;
    seat->implicit.live = 1;
    seat->implicit.hart = position.hart;
    if (seat->crew)
        seat->crew->stale = true;
    if (seat->solo)
        seat->solo->stale = true;
    seat->is_new = is_new;
}

/* A group takes seats while their harts make one range in one cluster. Returns the next's first. */
static unsigned measure_group(const struct team_of_seats *team, unsigned first, struct peer *peer) {
    struct seat *leader = team->seats[first];
    const struct cluster *cluster = ant__hart(leader->position.hart)->cluster;
    unsigned most = cluster->first_hart + cluster->harts - leader->position.hart;
    *peer = (struct peer){.leader = leader, .first_hart = leader->position.hart};
    for (; first < team->size; first++) {
        unsigned offset = team->seats[first]->position.hart - peer->first_hart;
        if (offset > peer->harts || offset == most)
            break;
        peer->harts += offset == peer->harts;
    }
    return first;
}

static struct group *make_group(const struct peer *peer, unsigned size, unsigned peer_count) {
    struct group *group = ant__omp_allocate(
        peer->first_hart, sizeof *group + peer_count * sizeof *peer + size * sizeof *group->seats);
    group->first = peer->leader->number;
    group->size = size;
    group->first_hart = peer->first_hart;
    group->harts = peer->harts;
    group->seats = (struct seat **)(group->peers + peer_count);
    group->peer_count = peer_count;
    for (unsigned i = 0; i < size; i++) {
        group->seats[i] = peer->leader->team->seats[group->first + i];
        group->seats[i]->group = group;
    }
    return group;
}

static void make_groups(struct team_of_seats *team) {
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

struct team_of_seats *ant__omp_form(struct team_of_seats *team, struct seat *outer, unsigned size,
                                    omp_proc_bind_t binding, unsigned level) {
    if (team)
        take_apart(team);
    else
        team = ant__omp_allocate(ant_hart(), sizeof *team);
    *team = (struct team_of_seats){
        .size = size,
        .level = level,
        .active_level = level ? outer->team->active_level + (size > 1) : 0,
        .binding = binding,
        .outer = outer,
        .seats = team->seats,
        .seat_count = team->seat_count,
        .initial = level ? outer->team->initial : team,
    };
    size_t words = divide_up(size, ANT__WORD_BITS);
    team->offering = ant__omp_allocate(ant_hart(), 2 * words * sizeof *team->offering);
    team->hungry = team->offering + words;

    struct position origin = {.hart = ant_hart(), .places = ant_clusters(), .span = 1};
    if (size > team->seat_count)
        add_seats(team);
    for (unsigned i = 0; i < size; i++)
        place_seat(team, i,
                   ant__omp_position(outer ? &outer->position : &origin, binding, i, size));
    make_groups(team);
    struct share *share = ant__omp_new_share(team->seats[0]);
    for (unsigned i = 0; i < size; i++)
        team->seats[i]->share = share;
    if (size > 1)
        start_threads(team);
    return team;
}

void ant__omp_wake_team(const struct seat *me) {
    for (unsigned i = 0; i < me->group->peer_count; i++)
        wake(me->group->peers[i].first_hart, me->group->peers[i].harts);
}

static void initial_thread_ends(void) {
    struct seat *me = ant__omp_seat;
    if (me->team->outer)
        ant_panic("a thread ends inside an OpenMP region");
    ant__omp_finish_tasks(me);
    ant__omp_free_controls(&me->implicit);
    disband(me->team);
    ant__omp_seat = NULL;
}

/* Any thread, and any hart's own work, becomes an initial thread when it first uses OpenMP. */
struct seat *ant__omp_first_seat(void) {
    ant__omp_read_settings();
    struct seat *me = ant__omp_form(NULL, NULL, 1, omp_proc_bind_true, 0)->seats[0];
    me->implicit.controls = &ant__omp_settings.controls;
    if (ant__in_thread())
        ant_thread_self()->at_exit = initial_thread_ends;
    return ant__omp_seat = me;
}
