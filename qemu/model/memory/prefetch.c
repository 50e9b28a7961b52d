#include "memory/prefetch.h"

enum { MAX_STREAMS = 64, MAX_DISTANCE = 64, HISTORY_BITS = 6 };

/* It has asked for `ahead` lines from `next` on, which the hart has not used. */
struct stream {
    uint64_t next;
    int32_t step; /* 1 or -1 */
    uint32_t ahead;
};

struct prefetcher {
    unsigned count;
    struct stream streams[MAX_STREAMS];
    uint64_t used_at[MAX_STREAMS];
    uint64_t misses[1 << HISTORY_BITS]; /* recent ones outside any stream, by a hash of the line */
    uint64_t arrivals[MAX_STREAMS][MAX_DISTANCE];
};

static struct prefetcher *prefetchers;

void prefetch_init(void) {
    if (model.chip.prefetch_streams)
        prefetchers = alloc_zeroed(model.layout.harts, sizeof *prefetchers);
}

static uint64_t *recent_miss(struct prefetcher *prefetcher, uint64_t line) {
    return &prefetcher->misses[hash_u64(line) >> (64 - HISTORY_BITS)];
}

/* How many lines into the stream that one is. It is huge for a line behind it. */
static uint64_t depth(const struct stream *stream, uint64_t line) {
    return (line - stream->next) * (uint64_t)stream->step;
}

/* Takes the place of the stream that has been idle longest. */
static unsigned start_stream(struct prefetcher *prefetcher, uint64_t line, int step) {
    unsigned at = 0;
    if (prefetcher->count < model.chip.prefetch_streams)
        at = prefetcher->count++;
    else
        for (unsigned i = 1; i < prefetcher->count; i++)
            at = prefetcher->used_at[i] < prefetcher->used_at[at] ? i : at;
    prefetcher->streams[at] = (struct stream){line, step, 0};
    return at;
}

uint64_t prefetch_observe(struct hart *hart, uint64_t line, bool missed, uint64_t time,
                          prefetch_fn *fetch) {
    struct prefetcher *prefetcher = &prefetchers[hart->index];
    unsigned at = 0;
    while (at < prefetcher->count &&
           depth(&prefetcher->streams[at], line) > prefetcher->streams[at].ahead)
        at++;
    if (at == prefetcher->count) {
        if (!missed)
            return 0;
        bool up = *recent_miss(prefetcher, line - 1) == line - 1;
        if (!up && *recent_miss(prefetcher, line + 1) != line + 1) {
            *recent_miss(prefetcher, line) = line;
            return 0;
        }
        at = start_stream(prefetcher, line, up ? 1 : -1);
    }

    struct stream *stream = &prefetcher->streams[at];
    uint64_t *arrivals = prefetcher->arrivals[at];
    uint64_t used = depth(stream, line) + 1;
    uint64_t arrival = used <= stream->ahead ? arrivals[line % MAX_DISTANCE] : 0;
    stream->ahead -= (uint32_t)min_u64(used, stream->ahead);
    stream->next = line + (uint64_t)stream->step;
    prefetcher->used_at[at] = time;
    for (unsigned i = 0;
         i < model.chip.prefetch_degree && stream->ahead < model.chip.prefetch_distance; i++) {
        uint64_t wanted = stream->next + stream->ahead++ * (uint64_t)stream->step;
        arrivals[wanted % MAX_DISTANCE] = fetch(hart, wanted, time);
    }
    return arrival;
}
