/* One bus for all harts, as on a small FPGA design. It serves one request at a time, the oldest
 * first.
 *
 * On a bus that is half full, most requests wait a cycle or two, which a reservation table is too
 * coarse to see. So a hart only records its requests and runs on. They are served later, in the
 * order of time, once no other hart could still make an earlier one. Each wait then sets back the
 * hart's clock and all its later requests. Its clock is right again whenever it synchronises. */
#include "memory/bus.h"

#include "sim/sched.h"

enum { PENDING = 4096, POSTED = 2 /* stores that a hart need not wait for */ };

struct request {
    uint64_t time; /* less the hart's waits */
    enum bus_use use;
};

struct bus_port {
    uint64_t waits;
    uint64_t done[POSTED]; /* of its last accesses, the latest first */
    size_t served, made;
    struct request requests[PENDING]; /* a ring */
};

struct bus {
    uint64_t free_at;
    const struct hart *owner; /* the last to use it */
    bool fetching;            /* a hart's fetch and its data are two masters */
};

void bus_init(void) {
    if (!model.chip.bus_word || model.chip.ideal)
        return;
    model.bus = alloc_zeroed(1, sizeof *model.bus);
    for (unsigned i = 0; i < model.layout.harts; i++)
        model.harts[i]->port = alloc_zeroed(1, sizeof(struct bus_port));
}

static const struct request *oldest(const struct hart *hart) {
    const struct bus_port *port = hart->port;
    return port->served == port->made ? NULL : &port->requests[port->served % PENDING];
}

static uint64_t made_at(const struct hart *hart) {
    return oldest(hart)->time + hart->port->waits;
}

/* Requests that are not yet recorded will all be made from then on. */
static uint64_t horizon(void) {
    uint64_t time = NEVER;
    for (unsigned i = 0; i < model.layout.harts; i++) {
        const struct hart *hart = model.harts[i];
        if (!oldest(hart))
            time = min_u64(time, hart->asleep ? hart->resume_at : hart->clock);
    }
    return time;
}

/* An access reaches the bus only when the hart's last one has left it. */
static uint64_t ready_at(const struct hart *hart) {
    return max_u64(made_at(hart), oldest(hart)->use == BUS_FETCH ? 0 : hart->port->done[0]);
}

/* NULL if a hart has to run before that is known. */
static struct hart *next_to_serve(void) {
    uint64_t known = horizon();
    struct hart *best = NULL;
    for (unsigned i = 0; i < model.layout.harts; i++) {
        struct hart *hart = model.harts[i];
        if (oldest(hart) && made_at(hart) <= known && (!best || ready_at(hart) < ready_at(best)))
            best = hart;
    }
    return best;
}

static void charge(struct hart *hart, uint64_t cycles) {
    hart->clock += cycles;
    hart->spent[HAL_COMMUNICATION] += cycles;
}

static void serve(struct hart *hart) {
    const struct chip *chip = &model.chip;
    struct bus *bus = model.bus;
    struct bus_port *port = hart->port;
    enum bus_use use = oldest(hart)->use;
    bool fetching = use == BUS_FETCH;
    uint64_t time = made_at(hart);

    bool owns = hart == bus->owner && fetching == bus->fetching;
    uint64_t start = max_u64(ready_at(hart) + (owns ? 0 : chip->bus_handover), bus->free_at);
    *bus = (struct bus){start + (fetching ? chip->bus_line : chip->bus_word), hart, fetching};

    /* A store only needs a free place in the queue, which it takes a cycle to enter. */
    uint64_t wait = (use == BUS_STORE ? max_u64(time, port->done[POSTED - 1] + 1) : start) - time;
    if (!fetching) {
        port->done[1] = port->done[0];
        port->done[0] = bus->free_at;
    }
    port->served++;
    port->waits += wait;
    charge(hart, wait);
}

void bus_catch_up(struct hart *hart) {
    while (!hart->unscheduled) {
        for (struct hart *next; (next = next_to_serve());)
            serve(next);
        if (!oldest(hart))
            return;
        sched_yield_to_earlier(hart);
    }
}

void bus_request(struct hart *hart, enum bus_use use) {
    const struct chip *chip = &model.chip;
    struct bus_port *port = hart->port;
    if (port->made - port->served == PENDING)
        bus_catch_up(hart);
    if (port->made - port->served < PENDING) /* else a debugger runs it */
        port->requests[port->made++ % PENDING] = (struct request){hart->clock - port->waits, use};
    if (use != BUS_STORE)
        charge(hart, use == BUS_LOAD ? chip->bus_word + chip->bus_latency : chip->bus_line);
}
