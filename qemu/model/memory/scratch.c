#include "memory/scratch.h"

#include "network/network.h"
#include "sim/sched.h"

enum { WORD_BYTES = 8 };

static struct reservation_table *banks; /* by cluster, then by bank; each serves a word a cycle */

void scratch_init(void) {
    size_t count =
        (size_t)(model.layout.clusters + model.layout.io_clusters) * model.chip.cluster_banks;
    banks = count ? reservation_tables(count, 1, 0) : NULL;
}

static uint64_t book_bank(unsigned home, uint64_t address, uint64_t time) {
    if (!banks)
        return time;
    unsigned count = model.chip.cluster_banks;
    return reservation_book(&banks[home * count + (uint32_t)(address / WORD_BYTES) % count], time,
                            1);
}

uint64_t scratch_access(struct hart *hart, unsigned home, uint64_t address, enum kind kind,
                        uint64_t time) {
    unsigned here = hart->cluster;
    if (kind != KIND_STORE_CONDITIONAL && (home != here || banks))
        sched_order_loosely(hart, time);
    if (home == here)
        return book_bank(home, address, time) + model.chip.cluster_latency;

    uint64_t one_way = network_one_way(here, home);
    hart->counts[HAL_REMOTE_ACCESSES]++;
    if (kind == KIND_STORE)
        return book_bank(home, address, network_send(here, home, time, WORD_BYTES) + one_way);
    return network_send(home, here, book_bank(home, address, time + one_way), WORD_BYTES) + one_way;
}
