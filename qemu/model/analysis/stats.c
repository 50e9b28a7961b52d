/* STATS: each hart's counters, and those of each port, each link and DRAM.
 *
 * The model keeps totals since time started, so those at each opening of the window are subtracted.
 */
#include "analysis/analysis.h"

#include "memory/dram.h"

#include <string.h>

enum { MAX_LINKS = 2 * MODEL_MAX_HARTS * TOPOLOGY_DIRECTIONS };
enum queue { QUEUE_OUT, QUEUE_IN, QUEUE_LINK, QUEUE_CROSSBAR, QUEUE_DRAM_READ, QUEUE_DRAM_WRITE };

struct growth {
    struct key queue_and_ends;
    uint64_t bytes_per_cycle, bytes, wait_cycles;
};

static struct table queues = TABLE_OF(struct growth);
static bool opening;
static uint64_t link_bytes[MAX_LINKS]; /* where links do not contend, and so have no tables */

void stats_traffic(int from, int to, uint64_t bytes) {
    if (!network.links && from != PLACE_DRAM && to != PLACE_DRAM)
        each_hop (route, (unsigned)from, (unsigned)to)
            link_bytes[route->link] += bytes;
}

static void read_queue(enum queue queue, uint64_t from, uint64_t to,
                       const struct reservation_table *table) {
    struct growth *growth = table_get(&queues, queue, from << 32 | to);
    growth->bytes_per_cycle = table->bytes_per_cycle;
    growth->bytes += opening ? -table->bytes : table->bytes;
    growth->wait_cycles += opening ? -table->wait_cycles : table->wait_cycles;
}

static void read_link(enum queue queue, unsigned from, unsigned to, unsigned link) {
    read_queue(queue, from, to,
               network.links ? &network.links[link]
                             : &(struct reservation_table){.bytes = link_bytes[link]});
}

static void read_links_of(unsigned router) {
    if (model.chip.network_topology == TOPOLOGY_CROSSBAR) {
        if (router < model.layout.clusters)
            read_link(QUEUE_CROSSBAR, 0, router, topology_route(0, router)->link);
        return;
    }
    for (unsigned to = 0; to < topology.routers; to++)
        if (topology_route(router, to)->hops == 1)
            read_link(QUEUE_LINK, router, to, topology_route(router, to)->link);
}

static void read_dram(enum dram_way way, uint32_t bytes_per_cycle, uint64_t bytes) {
    struct reservation_table totals = {
        .bytes_per_cycle = bytes_per_cycle, .bytes = bytes, .wait_cycles = dram_wait_cycles[way]};
    read_queue(way == DRAM_READ ? QUEUE_DRAM_READ : QUEUE_DRAM_WRITE, 0, 0, &totals);
}

static void read_all(void) {
    const struct chip *chip = &model.chip;
    if (chip->ideal || model.bus)
        return;
    for (unsigned i = 0; i < model.layout.clusters + model.layout.io_clusters; i++) {
        read_queue(QUEUE_OUT, i, topology_router(i), &network.out[i]);
        read_queue(QUEUE_IN, topology_router(i), i, &network.in[i]);
    }
    for (unsigned i = 0; i < topology.routers; i++)
        read_links_of(i);
    uint32_t writes = chip->dram_write_bytes_per_cycle;
    read_dram(DRAM_READ, chip->dram_bytes_per_cycle, model.dram_read_bytes);
    read_dram(DRAM_WRITE, writes ? writes : chip->dram_bytes_per_cycle, model.dram_write_bytes);
}

void stats_open(void) {
    opening = true;
    read_all();
    opening = false;
}

void stats_close(void) {
    read_all();
}

void stats_record(void) {
    for (unsigned i = 0; i < model.layout.harts; i++) {
        uint64_t row[1 + sizeof(struct hart_counters) / sizeof(uint64_t)] = {i};
        memcpy(&row[1], meter_of(i), sizeof(struct hart_counters));
        record_list("counters", row, sizeof row / sizeof *row);
    }
    each_entry (struct growth, each, &queues)
        record("queue", each->queue_and_ends.a, each->queue_and_ends.b >> 32,
               (uint32_t)each->queue_and_ends.b, each->bytes_per_cycle, each->bytes,
               each->wait_cycles);
}

void stats_reset(void) {
    table_clear(&queues);
}
