/* The stream of events, in the order in which the harts execute them. */
#include "analysis/analysis.h"

#include <string.h>

struct event event_of(const struct access *access) {
    const struct marker *marker = access->marker;
    struct event event = {.kind = marker->kind, .object = access->address + marker->offset};
    const void *word = model_ram(access->address, access->size);
    if (word)
        memcpy(&event.value, word, access->size);
    if (event.kind == HAL_EVENT_ALLOCATE)
        event.value = event.value * HAL_EVENT_GRANULE - marker->offset;
    return event;
}

void event_emit(struct observer *observer, struct event event) {
    if (phases_need(event.kind))
        phases_event(observer->hart, &event);
    if (event.kind >= HAL_EVENTS)
        return;
    if (request.trace)
        timeline_event(observer, &event);
    if (request.profile)
        profile_event(observer, &event);
    if (request.isolate)
        isolate_event(&event);
    threads_event(observer, &event); /* last, so that the others see a switch from the old thread */
}
