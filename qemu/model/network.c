/* The torus, the clusters' ports and the DRAM: distances, and queueing for bandwidth. */
#include "model.h"

/* How many cycles ahead DMA may book before earlier time counts as full. */
enum { PORT_HORIZON = 1 << 18, DRAM_HORIZON = 1 << 24 };

static void link_init(const struct model *model, struct link *link, uint32_t bytes_per_cycle,
                      uint64_t horizon) {
    uint64_t spread = 2 * (uint64_t)model->chip.model_quantum + PORT_HORIZON / 4;
    calendar_init(&link->accesses, bytes_per_cycle, spread);
    calendar_init(&link->all, bytes_per_cycle, max_u64(horizon, spread));
}

void network_init(struct model *model) {
    unsigned clusters = model->layout.clusters;
    unsigned width = 1;
    while (width * width < clusters)
        width++;
    model->torus_width = width;
    model->torus_height = (unsigned)divide_up(clusters, width);

    model->clusters = zeroed(clusters + model->layout.io_clusters, sizeof *model->clusters);
    for (unsigned i = 0; i < clusters + model->layout.io_clusters; i++) {
        struct cluster *cluster = &model->clusters[i];
        if (i < clusters) { /* the I/O cluster hangs off cluster 0 */
            cluster->x = i % width;
            cluster->y = i / width;
        }
        link_init(model, &cluster->in, model->chip.network_bytes_per_cycle, PORT_HORIZON);
        link_init(model, &cluster->out, model->chip.network_bytes_per_cycle, PORT_HORIZON);
    }
    link_init(model, &model->dram, model->chip.dram_bytes_per_cycle, DRAM_HORIZON);
    if (model->chip.dram_write_bytes_per_cycle)
        link_init(model, &model->dram_writes, model->chip.dram_write_bytes_per_cycle, DRAM_HORIZON);
}

int network_place_of(const struct model *model, uint64_t address) {
    const struct hal_device_chip *layout = &model->layout;
    uint64_t offset = address - layout->scratch_start;
    if (offset < (layout->clusters + layout->io_clusters) * layout->scratch_stride)
        return (int)(offset / layout->scratch_stride);
    return address >= layout->ram_start && address < layout->ram_end ? PLACE_DRAM : PLACE_DEVICE;
}

static unsigned ring_distance(unsigned a, unsigned b, unsigned length) {
    unsigned direct = a > b ? a - b : b - a;
    return direct < length - direct ? direct : length - direct;
}

uint64_t network_one_way(const struct model *model, unsigned from, unsigned to) {
    const struct cluster *a = &model->clusters[from];
    const struct cluster *b = &model->clusters[to];
    uint64_t hops = ring_distance(a->x, b->x, model->torus_width) +
                    ring_distance(a->y, b->y, model->torus_height);
    if ((from >= model->layout.clusters) != (to >= model->layout.clusters))
        hops++;
    return model->chip.network_latency + hops * model->chip.network_hop;
}

static struct link *way_out(struct model *model, int place) {
    return place == PLACE_DRAM ? &model->dram : &model->clusters[place].out;
}

static struct link *way_in(struct model *model, int place) {
    if (place != PLACE_DRAM)
        return &model->clusters[place].in;
    return model->chip.dram_write_bytes_per_cycle ? &model->dram_writes : &model->dram;
}

uint64_t network_access(struct model *model, int from, int to, uint64_t time, uint64_t bytes) {
    energy_count_traffic(model, from, to, bytes);
    struct link *out = way_out(model, from);
    struct link *in = way_in(model, to);
    struct calendar *path[] = {&out->accesses, &in->accesses};
    uint64_t done = calendar_book(path, 2, time, bytes);

    /* What it took is no longer there for DMA. */
    calendar_book(&(struct calendar *){&out->all}, 1, time, bytes);
    calendar_book(&(struct calendar *){&in->all}, 1, time, bytes);

    uint64_t rate = min_u64(path[0]->bytes_per_cycle, path[1]->bytes_per_cycle);
    uint64_t unhindered = time + divide_up(bytes, rate);
    return done > unhindered ? done - unhindered : 0;
}

uint64_t network_stream(struct model *model, unsigned engine, int from, int to, uint64_t time,
                        uint64_t bytes) {
    if (from == PLACE_DRAM && to == PLACE_DRAM) { /* in by the engine's port, and out again */
        uint64_t read = network_stream(model, engine, from, (int)engine, time, bytes);
        return max_u64(read, network_stream(model, engine, (int)engine, to, time, bytes));
    }
    energy_count_traffic(model, from, to, bytes);
    struct calendar *path[] = {&way_out(model, from)->all, &way_in(model, to)->all};
    return calendar_book(path, 2, time, bytes);
}
