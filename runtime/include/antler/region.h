/* Timed regions. Each gets a report like an app's, with the figures of all harts.
 *
 * Regions nest, and one ends on the hart that began it. Reports are printed when the outermost
 * ends, so that printing is never timed. */
#ifndef ANTLER_REGION_H
#define ANTLER_REGION_H

void ant_region_begin(const char *name);
void ant_region_end(void);

#endif
