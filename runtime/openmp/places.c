/* Where threads run. A place is a cluster, and a thread never leaves its hart. */
#include "runtime/openmp/openmp.h"

/* An I/O hart is in no place, and its teams are laid out as if it were hart 0. */
static unsigned compute_hart(unsigned hart) {
    return hart < ant_harts() ? hart : 0;
}

/* The first of `count` things that part `part` of `parts` gets. */
static unsigned first_of(unsigned part, unsigned parts, unsigned count) {
    return (unsigned)divide_up((iteration_t)part * count, parts);
}

static unsigned part_with(unsigned thing, unsigned parts, unsigned count) {
    return (unsigned)((iteration_t)thing * parts / count);
}

/* Follows the specification's rules for primary, close and spread. */
static void bind(struct position *position, omp_proc_bind_t binding, unsigned number,
                 unsigned size) {
    unsigned from = compute_hart(position->hart);
    unsigned home = ant__hart(from)->hal.cluster;
    unsigned first = position->first_place;
    unsigned places = position->places;
    unsigned index = (home + ant_clusters() - first) % ant_clusters() % places;
    unsigned place = home;
    unsigned within = 0; /* the team's threads before this one, in its place */

    if (binding == omp_proc_bind_primary) {
        within = number;
    } else if (size > places) {
        unsigned part = part_with(number, places, size);
        within = number - first_of(part, places, size);
        place = first + (index + part) % places;
        if (binding == omp_proc_bind_spread) {
            position->first_place = place;
            position->places = 1;
        }
    } else if (binding == omp_proc_bind_close) {
        place = first + (index + number) % places;
    } else {
        unsigned part = (part_with(index, size, places) + number) % size;
        place = position->first_place = first + first_of(part, size, places);
        position->places = first + first_of(part + 1, size, places) - place;
    }
    within += from - ant_cluster_first_hart(home);
    position->hart = ant_cluster_first_hart(place) + within % ant_cluster_harts(place);
}

/* Without a policy, threads take the harts in order. Nested teams take those after all the outer
 * threads, each a range of its own: so teams of equal size share no hart while there are enough. */
struct position ant__omp_position(const struct position *outer, omp_proc_bind_t binding,
                                  unsigned number, unsigned size) {
    struct position position = *outer;
    position.span = (unsigned)smaller((iteration_t)outer->span * size, NO_LIMIT);
    if (number)
        position.rank = outer->span + outer->rank * (size - 1) + number - 1;
    if (binding > omp_proc_bind_true)
        bind(&position, binding, number, size);
    else
        position.hart = (compute_hart(outer->hart) + position.rank - outer->rank) % ant_harts();
    if (!number)
        position.hart = outer->hart;
    return position;
}

omp_proc_bind_t omp_get_proc_bind(void) {
    return binding_at(this_thread()->team->level);
}

int omp_get_num_procs(void) {
    return (int)ant_harts();
}

int omp_get_num_places(void) {
    return (int)ant_clusters();
}

int omp_get_place_num(void) {
    return ant_cluster() < ant_clusters() ? (int)ant_cluster() : -1;
}

int omp_get_place_num_procs(int place) {
    return (unsigned)place < ant_clusters() ? (int)ant_cluster_harts(place) : 0;
}

void omp_get_place_proc_ids(int place, int *harts) {
    for (int i = 0; i < omp_get_place_num_procs(place); i++)
        harts[i] = (int)ant_cluster_first_hart(place) + i;
}

int omp_get_partition_num_places(void) {
    return (int)this_thread()->position.places;
}

void omp_get_partition_place_nums(int *places) {
    const struct position *position = &this_thread()->position;
    for (unsigned i = 0; i < position->places; i++)
        places[i] = (int)(position->first_place + i);
}
