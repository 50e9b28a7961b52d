/* What a load, a store or an atomic costs, by where its address is. */
#include "model.h"

enum { WORD_BYTES = 8 };

/* Queues an atomic that reaches its word at `arrival`. Returns the cycles beyond its first. */
static uint64_t queue_at_word(struct model *model, uint64_t address, uint64_t arrival) {
    size_t at = ((address * 0x9e3779b97f4a7c15U) >> 32) % MODEL_ATOMIC_QUEUES;
    uint64_t start = arrival;
    if (model->atomics[at].address == address)
        start = max_u64(start, model->atomics[at].free_at);
    model->atomics[at].address = address;
    model->atomics[at].free_at = start + model->chip.atomic_cycles;
    return start - arrival + max_u64(model->chip.atomic_cycles, 1) - 1;
}

static uint64_t remote_stall(struct model *model, const struct hart *hart, int home, enum kind kind,
                             uint64_t time) {
    int here = (int)hart->cluster;
    uint64_t one_way = network_one_way(model, hart->cluster, (unsigned)home);
    if (kind == KIND_STORE)
        return one_way + network_access(model, here, home, time, WORD_BYTES);
    return 2 * one_way + network_access(model, home, here, time + one_way, WORD_BYTES);
}

void memory_access(struct model *model, struct hart *hart, uint64_t address, enum kind kind,
                   uint64_t time) {
    int home = network_place_of(model, address);
    bool local = home == (int)hart->cluster;
    uint64_t stall;
    uint64_t arrival = time;

    if (model->bus) { /* nobody waits for an atomic whose result is dropped */
        bool waits = kind == KIND_LOAD || hart->segment->operands.result;
        bus_request(model, hart, waits ? BUS_LOAD : BUS_STORE);
        return;
    }
    if (home == PLACE_DEVICE)
        return;
    if (home == PLACE_DRAM) {
        stall = cache_access(model, hart, address, kind != KIND_LOAD, time);
    } else if (local) {
        stall = model->chip.cluster_latency;
    } else {
        stall = remote_stall(model, hart, home, kind, time);
        arrival += network_one_way(model, hart->cluster, (unsigned)home);
    }
    if (kind == KIND_ATOMIC || kind == KIND_STORE_CONDITIONAL)
        stall += queue_at_word(model, address, arrival);

    hart->clock += stall;
    if (!local)
        hart->spent[HAL_COMMUNICATION] += stall;
    else if (hart->segment->runtime_mask)
        hart->spent[HAL_RUNTIME] += stall;
}
