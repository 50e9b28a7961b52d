#include "memory/mshr.h"

enum { MAX_MISSES = 64 + 64 }; /* the most that cache.mshrs and core.store_buffer allow */

struct miss {
    uint64_t done;
    uint64_t line : 63, store : 1;
};

struct misses {
    unsigned count;
    struct miss latest_first[MAX_MISSES + 1];
};

static struct misses *by_hart;

void mshr_init(void) {
    by_hart = alloc_zeroed(model.layout.harts, sizeof *by_hart);
}

uint64_t mshr_buffer_free(const struct hart *hart, uint64_t time) {
    const struct misses *misses = &by_hart[hart->index];
    unsigned stores = 0;
    for (unsigned i = 0; i < misses->count; i++) {
        stores += misses->latest_first[i].store;
        if (stores == model.chip.core_store_buffer)
            return max_u64(time, misses->latest_first[i].done);
    }
    return time;
}

uint64_t mshr_free(const struct hart *hart, uint64_t time) {
    const struct misses *misses = &by_hart[hart->index];
    unsigned limit = model.chip.cache_mshrs ? model.chip.cache_mshrs : 1;
    return misses->count < limit ? time : max_u64(time, misses->latest_first[limit - 1].done);
}

void mshr_add(const struct hart *hart, uint64_t line, bool store, uint64_t time, uint64_t done) {
    struct misses *misses = &by_hart[hart->index];
    struct miss *list = misses->latest_first;
    while (misses->count && (list[misses->count - 1].done <= time || misses->count > MAX_MISSES))
        misses->count--;
    unsigned at = misses->count++;
    for (; at > 0 && list[at - 1].done < done; at--)
        list[at] = list[at - 1];
    list[at] = (struct miss){done, line, store};
}

uint64_t mshr_arrival(const struct hart *hart, uint64_t line) {
    const struct misses *misses = &by_hart[hart->index];
    for (unsigned i = 0; i < misses->count; i++)
        if (misses->latest_first[i].line == line)
            return misses->latest_first[i].done;
    return 0;
}

uint64_t mshr_drained(const struct hart *hart) {
    return by_hart[hart->index].count ? by_hart[hart->index].latest_first[0].done : 0;
}
