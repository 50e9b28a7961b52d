/* A DMA transfer is an agent that touches all its bytes as it starts, and ends at its wait. */
#include "check/check.h"

struct transfer {
    struct key descriptor;
    struct agent *agent; /* NULL once it has been waited for */
    uint32_t context;
    unsigned hart;
};

static struct table transfers = TABLE_OF(struct transfer);

enum { TO, TO_STRIDE, FROM, FROM_STRIDE, ROW_BYTES, ROWS }; /* the arguments of a strided copy */

static void touch(struct checked *self, struct agent *agent, const uint64_t *given,
                  uint32_t context) {
    uint64_t mask = model.rv32 ? UINT32_MAX : UINT64_MAX;
    if (!given[ROW_BYTES] || given[ROWS] > shadow.size / given[ROW_BYTES])
        return;
    for (uint64_t row = 0; row < given[ROWS]; row++) {
        check_range(self, (given[FROM] + row * given[FROM_STRIDE]) & mask, given[ROW_BYTES],
                    CELL_READ, agent, context);
        check_range(self, (given[TO] + row * given[TO_STRIDE]) & mask, given[ROW_BYTES], CELL_WRITE,
                    agent, context);
    }
}

static void report_if_open(const struct transfer *transfer) {
    if (transfer->agent && request.check_race &&
        finding_begin(FOUND_UNAWAITED_DMA, transfer->context, 0, transfer->descriptor.a, 1, NULL)) {
        finding_add(STARTS, transfer->hart, transfer->context);
        finding_end();
    }
}

static void start(struct checked *self, struct call *call) {
    struct transfer *transfer = table_get(&transfers, call->argument[0], 0);
    report_if_open(transfer);
    if (transfer->agent)
        agent_free(transfer->agent, hart_of(self));
    transfer->agent = NULL;
    if (!call->argument[1 + ROW_BYTES] || !call->argument[1 + ROWS])
        return;
    transfer->agent = agent_new(agent_of(self)->clock, hart_of(self));
    transfer->agent->is_dma = true;
    transfer->context = context_of_call(self);
    transfer->hart = hart_of(self);
    agent_tick(self->agent);
    touch(self, transfer->agent, &call->argument[1], transfer->context);
}

void dma_awaited(struct checked *self, struct call *call, uint64_t result) {
    struct transfer *transfer = table_find(&transfers, call->argument[0], 0);
    (void)result;
    if (!transfer || !transfer->agent)
        return;
    acquire(agent_of(self), transfer->agent->clock);
    agent_free(transfer->agent, hart_of(self));
    transfer->agent = NULL;
}

static void copy_strided(struct checked *self, struct call *call) {
    touch(self, agent_of(self), call->argument, context_of_call(self));
}

static void copy(struct checked *self, struct call *call) {
    const uint64_t *given = call->argument;
    touch(self, agent_of(self), (uint64_t[]){given[0], 0, given[1], 0, given[2], 1},
          context_of_call(self));
}

void dma_check_finish(void) {
    each_entry (struct transfer, transfer, &transfers)
        report_if_open(transfer);
}

const struct hook dma_hooks[] = {
    {"ant_dma_start_strided", .enter = start},
    {"ant_dma_wait", .leave = dma_awaited},
    {"ant_dma_poll", .leave = dma_awaited, .flags = IF_TRUE},
    {"ant_dma_copy", .enter = copy},
    {"ant_dma_copy_strided", .enter = copy_strided},
    {0},
};
