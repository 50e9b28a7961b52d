/* Puts rings where each kind of latency shows, and finds the cache's shape from their times. */
#include <math.h>

#include "apps/helpers/share.h"
#include "apps/micro/latency/latency.h"
#include "apps/micro/latency/ring.h"

enum {
    TRIES = 3, /* the best counts: the first may fetch instructions, and a host has other work */
    FEW_PLACES = 64,
    MIN_LOADS = 256,
    USUAL_LINE = 64,
    LONGEST_LINE = 4096,
    SIZE_STEPS = 32, /* between one power of two and the next */
};

struct probe {
    struct latency *found;
    char *memory;
    size_t bytes;
};

static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double warm(const struct probe *probe, struct ring ring) {
    double best = INFINITY;
    ring_link(&ring);
    for (int i = 0; i < TRIES; i++)
        best = lesser(best,
                      ring_chase(&ring, larger(ring.places, MIN_LOADS), &probe->found->wrong_end));
    return best;
}

/* The ring is in the memory's lower half, and reading the upper evicts it from the cache. */
static double cold(const struct probe *probe, struct ring ring) {
    size_t half = probe->bytes / 2;
    size_t step = larger(probe->found->line_bytes, sizeof(void *));
    size_t loads = ring.partner ? 2 * ring.places : ring.places;
    double best = INFINITY;
    ring_link(&ring);
    for (int i = 0; i < TRIES; i++) {
        for (size_t at = half; at < probe->bytes; at += step)
            (void)*(volatile char *)(probe->memory + at);
        best = lesser(best, ring_chase(&ring, loads, &probe->found->wrong_end));
    }
    return best;
}

/* Whole turns' worth of places within `bytes`, so that none is visited twice. */
static struct ring few_places(const struct probe *probe, size_t bytes, size_t stride) {
    size_t places = smaller(bytes / stride, FEW_PLACES) / RING_TURN * RING_TURN;
    return (struct ring){.start = probe->memory, .places = larger(places, RING_TURN), stride};
}

/* A word's partner comes with it, until the two are a line apart. */
static size_t find_line(const struct probe *probe, struct ring spread) {
    const struct latency *found = probe->found;
    for (spread.partner = sizeof(void *); 2 * spread.partner < spread.stride; spread.partner *= 2)
        if (cold(probe, spread) > (found->cache + 3 * found->dram) / 4)
            break;
    return spread.partner;
}

static double time_over(const struct probe *probe, size_t lines) {
    return warm(probe, (struct ring){probe->memory, lines, .stride = probe->found->line_bytes});
}

/* Of the first level. What a miss costs is measured too, since an L2 may serve it. */
static size_t find_cache_lines(const struct probe *probe) {
    double hit = probe->found->cache;
    size_t max = probe->bytes / probe->found->line_bytes;
    size_t lines = 1;
    while (2 * lines <= max &&
           time_over(probe, 2 * lines) <= hit + (probe->found->dram - hit) / SIZE_STEPS)
        lines *= 2;
    double fits = hit + (time_over(probe, smaller(4 * lines, max)) - hit) / SIZE_STEPS;
    for (size_t step = lines / 2, min = larger(lines / SIZE_STEPS, 1); step >= min; step /= 2)
        if (lines + step <= max && time_over(probe, lines + step) <= fits)
            lines += step;
    return lines;
}

static void measure_dram(const struct probe *probe) {
    struct latency *found = probe->found;
    size_t half = probe->bytes / 2;
    size_t stride = 2 * (size_t)LONGEST_LINE;
    while (stride * RING_TURN > half)
        stride /= 2;
    struct ring spread = few_places(probe, half, stride);
    spread.start += -(uintptr_t)spread.start % (stride / 2); /* each place must start a line */

    found->cache = warm(probe, (struct ring){probe->memory, .places = 1});
    found->dram = cold(probe, spread);
    if (found->dram > 1.25 * found->cache) {
        found->line_bytes = find_line(probe, spread);
        found->cache_bytes = find_cache_lines(probe) * found->line_bytes;
    }
    struct ring lines = few_places(probe, half, found->line_bytes ?: USUAL_LINE);
    lines.in_order = true;
    found->dram_in_order = cold(probe, lines);
}

static double measure_scratch(const struct probe *probe, unsigned cluster) {
    char *words = ant_alloc_in(cluster, RING_TURN * sizeof(void *));
    if (!words)
        ant_app_refuse("too little scratch for a ring of pointers; raise SCRATCH");
    double cycles = warm(probe, (struct ring){words, RING_TURN, .stride = sizeof(void *)});
    ant_free(words);
    return cycles;
}

static void note_distance(struct latency *found, int32_t cycles) {
    size_t at = 0;
    while (at < found->distances && found->remote[at] < cycles)
        at++;
    if (at < found->distances && found->remote[at] == cycles)
        return;
    for (size_t i = found->distances++; i > at; i--)
        found->remote[i] = found->remote[i - 1];
    found->remote[at] = cycles;
}

static void measure_alone(void *argument) {
    const struct probe *probe = argument;
    ring_calibrate();
    probe->found->scratch = measure_scratch(probe, 0);
    for (unsigned cluster = 1; cluster < ant_clusters(); cluster++)
        note_distance(probe->found, whole(measure_scratch(probe, cluster)));
    measure_dram(probe);
}

/* The ring takes half of the writer's cache, so that little else can evict it. */
static void measure_other_hart(void *argument) {
    const struct probe *probe = argument;
    struct latency *found = probe->found;
    struct ring ring = few_places(probe, found->cache_bytes / 2, found->line_bytes ?: USUAL_LINE);
    double best = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        ant_barrier();
        if (ant_hart() == 1)
            ring_link(&ring);
        ant_barrier();
        if (ant_hart() == 0) {
            wait_for_idle_harts();
            best = lesser(best, ring_chase(&ring, ring.places, &found->wrong_end));
        }
    }
    if (ant_hart() == 0)
        found->other_hart = best;
}

void latency_measure(struct latency *latency, void *memory, size_t bytes) {
    struct probe probe = {latency, memory, bytes};
    *latency = (struct latency){0};
    on_first_hart(measure_alone, &probe);
    if (ant_harts() > 1)
        ant_on_all(measure_other_hart, &probe);
}

bool latency_report(const struct latency *latency) {
    result_rounded("scratch_latency", latency->scratch);
    if (latency->distances)
        ant_result_list("remote_latency", latency->remote, latency->distances);
    if (latency->cache_bytes) {
        result_rounded("cache_latency", latency->cache);
        ant_result_integer("cache_bytes", (int64_t)latency->cache_bytes);
        ant_result_integer("line_bytes", (int64_t)latency->line_bytes);
    }
    if (ant_harts() > 1)
        result_rounded("other_hart_latency", latency->other_hart);
    result_rounded("dram_latency", latency->dram);
    result_rounded("in_order_latency", latency->dram_in_order);
    return !latency->wrong_end;
}
