/* Teams: one function on many harts at once, so that it may use barriers and collectives.
 *
 * The caller takes part, unless it is an I/O hart and the team is of compute harts. Each call
 * returns when all its harts have. A busy hart joins in when it falls idle, or waits for a fork in
 * work that is older than the team. A cluster runs one team at a time, and so does the chip;
 * ant_on_cluster() may be called from within ant_on_clusters(), and forks and spawns from any. */
#ifndef ANTLER_TEAM_H
#define ANTLER_TEAM_H

typedef void ant_fn(void *argument);

/* Every compute hart. */
void ant_on_all(ant_fn *function, void *argument);

/* One hart of each compute cluster. */
void ant_on_clusters(ant_fn *function, void *argument);

/* Every hart of the caller's cluster. */
void ant_on_cluster(ant_fn *function, void *argument);

#endif
