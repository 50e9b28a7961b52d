#include "apps/helpers/measure.h"

struct call {
    unsigned harts;
    ant_fn *function;
    void *argument;
};

static struct { uint64_t start, end; } spans[ANT_MAX_HARTS];

static void take_part(void *argument) {
    struct call call = *(struct call *)argument;
    ant_barrier();
    if (ant_hart() >= call.harts)
        return;
    wait_for_idle_harts();
    uint64_t start = ant_cycles();
    call.function(call.argument);
    spans[ant_hart()].end = start + cycles_since(start);
    spans[ant_hart()].start = start;
}

uint64_t time_harts(unsigned harts, ant_fn *function, void *argument) {
    uint64_t start = UINT64_MAX;
    uint64_t end = 0;
    ant_on_all(take_part, &(struct call){harts, function, argument});
    for (unsigned i = 0; i < harts; i++) {
        start = spans[i].start < start ? spans[i].start : start;
        end = spans[i].end > end ? spans[i].end : end;
    }
    return end - start;
}

void on_first_hart(ant_fn *function, void *argument) {
    time_harts(1, function, argument);
}

double millions_a_second(double per_cycle) {
    return per_cycle * (double)ant_cycles_per_second() / 1e6;
}

int32_t whole(double value) {
    return value < INT32_MAX ? (int32_t)(value + 0.5) : INT32_MAX;
}

void result_rounded(const char *name, double value) {
    ant_result_real(name, (double)(int64_t)(value * 100 + 0.5) / 100);
}
