/* Tracking by normalised cross-correlation; docs/apps/heartwall.md has the definition. */
#ifndef APPS_RODINIA_HEARTWALL_HEARTWALL_H
#define APPS_RODINIA_HEARTWALL_HEARTWALL_H

#include "apps/helpers/video.h"

#define HEARTWALL_LARGEST_TEMPLATE 63 /* so a sum of products fits 32 bits */
#define HEARTWALL_LARGEST_WINDOW 127

struct heartwall {
    struct video video;
    int64_t points, side /* of a template */, window;
    struct box *starts; /* each point's template in frame 0 */
    struct box *boxes;  /* the output, by frame and point */
};

void heartwall_run(const struct heartwall *job);
bool heartwall_check(const struct heartwall *job);

#endif
