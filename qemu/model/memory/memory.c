/* What a load, a store or an atomic costs, by where its address is. */
#include "memory/memory.h"

#include "memory/bus.h"
#include "memory/coherence.h"
#include "memory/dram.h"
#include "memory/l1.h"
#include "memory/mshr.h"
#include "memory/prefetch.h"
#include "memory/scratch.h"
#include "sim/sched.h"

enum { ATOMIC_QUEUE_BITS = 12 };

struct memory_geometry memory_geometry;

static struct atomic_queue { uint64_t address, free_at; } * atomics;

void memory_init(void) {
    const struct chip *chip = &model.chip;
    atomics = alloc_zeroed(1 << ATOMIC_QUEUE_BITS, sizeof *atomics);
    const struct hal_device_chip *layout = &model.layout;
    bool has_scratch = chip->cluster_memory == CLUSTER_SCRATCH;
    model.scratch_size =
        has_scratch ? (layout->clusters + layout->io_clusters) * layout->scratch_stride : 0;
    hierarchy_init();
    coherence_init();
    probe_init();
    mshr_init();
    prefetch_init();
    scratch_init();
    dram_init();
    bus_init();

    memory_geometry = (struct memory_geometry){(uint32_t)__builtin_ctz(chip->cache_line),
                                               hierarchy.l1[0].set_mask, chip->cache_ways};
    /* Where a hit has a price, memory_hit() looks at an empty cache. */
    const uint64_t *empty = cache_of(chip->cache_size, chip->cache_line, chip->cache_ways).tags;
    for (unsigned i = 0; i < model.layout.harts; i++) {
        struct hart *hart = model.harts[i];
        bool priced =
            !has_scratch || chip->cluster_latency || chip->cluster_banks || chip->bus_word;
        hart->l1_tags = chip->cache_latency ? empty : hierarchy.l1[i].tags;
        hart->free_start = model.layout.scratch_start + hart->cluster * model.layout.scratch_stride;
        hart->free_size = priced ? 0 : model.layout.scratch_stride;
    }
}

/* Queues an atomic that reaches its word at `arrival`. Returns how long it waits. */
static uint64_t queue_at_word(uint64_t address, uint64_t arrival) {
    struct atomic_queue *queue = &atomics[hash_u64(address) >> (64 - ATOMIC_QUEUE_BITS)];
    uint64_t start = queue->address == address ? max_u64(arrival, queue->free_at) : arrival;
    *queue = (struct atomic_queue){address, start + model.chip.atomic_cycles};
    return start - arrival;
}

uint64_t memory_access(struct hart *hart, uint64_t address, enum kind kind, uint64_t time) {
    if (model.bus) { /* nobody waits for an atomic whose result is dropped */
        bool waits = kind == KIND_LOAD || hart->segment->code->operands.writes;
        bus_request(hart, waits ? BUS_LOAD : BUS_STORE);
        return 0;
    }
    int home = network_place_of(address);
    bool local = home == (int)hart->cluster;
    struct l1_outcome times;
    if (home == PLACE_DRAM)
        times = l1_access(hart, address, kind, time);
    else if (home != PLACE_DEVICE)
        times = (struct l1_outcome){scratch_access(hart, (unsigned)home, address, kind, time), 0};
    else
        return 0;

    uint64_t stall = times.resume - time;
    if (kind == KIND_ATOMIC || kind == KIND_STORE_CONDITIONAL) {
        if (home != PLACE_DRAM) /* in DRAM, it has queued for the line instead */
            stall += queue_at_word(
                address, local ? time : time + network_one_way(hart->cluster, (unsigned)home));
        stall += max_u64(model.chip.atomic_cycles, 1) - 1;
        /* A load-reserved keeps its word until the store-conditional, so the quantum goes on. */
        hart->limit = max_u64(hart->limit, hart->clock + stall);
    }
    hart->clock += stall;
    if (!local)
        hart->spent[HAL_COMMUNICATION] += stall;
    else if (hart->segment->runtime_mask)
        hart->spent[HAL_RUNTIME] += stall;
    return times.arrival;
}

void memory_drain(struct hart *hart) {
    model_wait_until(hart, HAL_COMMUNICATION, mshr_drained(hart));
}

uint64_t memory_fetch(struct hart *hart, uint64_t address, uint64_t time) {
    uint64_t line = address >> memory_geometry.line_shift;
    if (model.chip.coherence_protocol == PROTOCOL_BROADCAST)
        sched_order_strictly(hart, time);
    if (network_place_of(address) != PLACE_DRAM || coherence_conflicts(hart, line, false))
        return time + model.chip.l2_latency;
    return coherence_request(&(struct request){hart, line, .asked_at = time}, time);
}

uint64_t memory_stream(unsigned engine, int from, int to, uint64_t time, uint64_t bytes) {
    if (from == PLACE_DRAM && to == PLACE_DRAM) { /* in by the engine's port, and out again */
        uint64_t read = memory_stream(engine, from, (int)engine, time, bytes);
        return max_u64(read, memory_stream(engine, (int)engine, to, time, bytes));
    }
    struct reservation_table *path[NETWORK_MAX_PATH];
    struct reservation_table **end = path;
    if (from != PLACE_DRAM)
        *end++ = &network.out[from];
    if (to != PLACE_DRAM)
        *end++ = &network.in[to];
    end = from == PLACE_DRAM ? dram_path(end, (unsigned)to, DRAM_READ)
          : to == PLACE_DRAM ? dram_path(end, (unsigned)from, DRAM_WRITE)
                             : network_links(end, (unsigned)from, (unsigned)to);
    network_count_traffic(from, to, bytes);
    model.link_bytes += bytes * (uint64_t)(end - path - 2); /* all but its two ends */
    return reservation_stream(path, (unsigned)(end - path), time, bytes);
}

void memory_invalidate(uint64_t address, uint64_t size) {
    uint64_t last = (address + size - 1) >> memory_geometry.line_shift;
    for (uint64_t line = address >> memory_geometry.line_shift; line <= last; line++)
        hierarchy_discard(line);
}
