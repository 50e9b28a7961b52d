/* The chip model: a clock for each hart, and the memory system that they share.
 *
 * One hart runs at a time, so nothing here takes a lock. Nothing here knows QEMU either:
 * plugin.c feeds in instructions and accesses, and switches host threads when told to. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "calendar.h"
#include "chip.h"
#include "decode.h"
#include "hal/device.h"
#include "util.h"

#define MODEL_MAX_HARTS 512
#define MODEL_ATOMIC_QUEUES 4096
#define MODEL_VTYPES 32 /* of vtype's low bits: the element's width, and the group's size */

/* A run of instructions that only its first may synchronise, and only its last may leave. */
struct segment {
    uint64_t start, end;
    uint32_t instructions, cycles;
    uint32_t runtime_mask; /* all ones in the runtime's code */
    uint32_t taken_cycles; /* more, if it ends in a branch that is taken */
    uint32_t command;      /* the doorbell that it starts with, if any */
    bool synchronises;
    bool branches;            /* it ends in a branch or a jump */
    struct operands operands; /* of its first instruction */
};

/* A segment with vector instructions, as priced for one vtype. */
struct vector_segment {
    struct segment segment;
    unsigned vtype; /* that it leaves behind */
};

/* The last word that a vector access was charged for, and which instruction that was. */
struct vector_word {
    uint64_t word, instructions;
    uint32_t ahead;
};

struct hart {
    /* Touched by every segment or access. */
    uint64_t clock;
    uint64_t limit; /* past this, others get their turn */
    uint64_t instructions;
    const struct segment *segment;
    uint64_t free_start, free_size; /* addresses that cost nothing to access */
    uint64_t spent[HAL_ACTIVITIES]; /* computing is the rest of `clock`, and is not kept here */

    unsigned index, cluster;
    uint64_t quantum;
    uint64_t last_atomic; /* `instructions` when an atomic was last charged */
    uint64_t coherence_misses;
    struct cache_way *cache;
    struct hal_device_registers *registers;

    bool out_of_turn; /* it runs while another has the turn, so it neither yields nor sleeps */
    bool asleep;
    enum hal_activity sleep_activity;
    uint64_t resume_at;   /* its key in the run queue */
    uint64_t wake_at;     /* a wake-up that came while it was awake, or NEVER */
    unsigned queue_place; /* from 1; 0 if not queued */
    uint64_t reported[HAL_ACTIVITIES];
    struct pipeline *pipeline;
    struct bus_port *port;
    unsigned vtype;
    struct vector_word vector_word;
} __attribute__((aligned(64)));

/* Something that bytes queue for. Harts' accesses overtake DMA, as an arbiter would let them. */
struct link {
    struct calendar accesses, all;
};

struct cluster {
    struct link in, out;
    uint64_t dma_free_at;
    unsigned x, y;
};

struct model {
    struct chip chip;
    struct hal_device_chip layout;
    uintptr_t guest_to_host; /* add this to a RAM address */
    struct hart **harts;     /* by index */
    struct cluster *clusters;
    unsigned torus_width, torus_height;
    struct link dram, dram_writes;
    struct bus *bus; /* NULL if the chip has none */
    uint64_t dma_bytes, network_bytes, dram_bytes;
    /* If set, it is told of all bytes that move between two places. */
    void (*on_traffic)(int from, int to, uint64_t bytes);

    struct cache_line *directory;
    unsigned line_shift, set_mask;
    struct {
        uint64_t address, free_at;
    } atomics[MODEL_ATOMIC_QUEUES];

    struct hart *queue[MODEL_MAX_HARTS + 1]; /* a binary heap, from 1 */
    unsigned queued;
    uint64_t shuffle_state;
    /* Runs `to`, and returns when some hart has handed over to `from` again. */
    void (*hand_over)(struct hart *from, struct hart *to);
};

/* model.c. `chip`, `layout`, `guest_to_host`, `hand_over` and `harts` must be set. */
void model_start(struct model *model);
/* The host's view of `size` bytes of RAM, or NULL if they are not all in RAM. */
void *model_ram(const struct model *model, uint64_t address, uint64_t size);

/* core.c. Makes the segment that starts at code[0], at address `pc`. */
struct segment core_segment(const struct model *model, const struct instruction *code, size_t count,
                            uint64_t pc);

/* vector.c. Prices the segment that starts at code[0] for each vtype that it may start with.
 * Returns NULL if its own price holds for all. */
struct vector_segment *vector_segment(const struct chip *chip, const struct segment *segment,
                                      const struct instruction *code);
/* Charges an element's access, unless that instruction has just paid for the same 64-bit word.
 * `ahead` is the cycles of the segment from that instruction on. */
void vector_access(struct model *model, struct hart *hart, uint64_t address, enum kind kind,
                   uint32_t ahead);

/* pipeline.c. On a chip that has one, each segment is one instruction, and comes here first. */
void pipeline_init(struct model *model);
void pipeline_issue(struct model *model, struct hart *hart, const struct segment *next);

/* bus.c */
enum bus_use { BUS_LOAD, BUS_STORE, BUS_FETCH };
void bus_init(struct model *model);
/* Charges what it takes on a free bus. Any wait for the bus is charged later. */
void bus_request(struct model *model, struct hart *hart, enum bus_use use);
/* Lets other harts run until all of this one's waits are known and charged. */
void bus_catch_up(struct model *model, struct hart *hart);

/* sched.c */
void sched_start(struct model *model);
struct hart *sched_next(struct model *model);
void sched_yield_to_earlier(struct model *model, struct hart *hart);
void sched_end_quantum(struct model *model, struct hart *hart);
void sched_shrink_quantum(struct model *model, struct hart *hart);
/* Returns false on a deadlock. */
bool sched_sleep(struct model *model, struct hart *hart, enum hal_activity activity,
                 uint64_t deadline);
void sched_wake(struct model *model, struct hart *waker, struct hart *sleeper);
/* Makes a hart that runs out of turn ready, as if woken at `now` for no reason. */
void sched_rouse(struct model *model, struct hart *hart, uint64_t now);

/* shuffle.c. Takes the place of sched_yield_to_earlier(). */
void shuffle(struct model *model, struct hart *hart);

/* network.c. Places are clusters' numbers, or these. */
enum { PLACE_DRAM = -1, PLACE_DEVICE = -2 };
void network_init(struct model *model);
int network_place_of(const struct model *model, uint64_t address);
uint64_t network_one_way(const struct model *model, unsigned from, unsigned to);
/* Books a hart's access, and returns the cycles that it queues. */
uint64_t network_access(struct model *model, int from, int to, uint64_t time, uint64_t bytes);
/* Books a transfer by cluster `engine`, and returns when its last byte has left. */
uint64_t network_stream(struct model *model, unsigned engine, int from, int to, uint64_t time,
                        uint64_t bytes);

/* cache.c */
void cache_init(struct model *model);
/* Returns the stall. */
uint64_t cache_access(struct model *model, struct hart *hart, uint64_t address, bool write,
                      uint64_t time);
void cache_invalidate(struct model *model, uint64_t address, uint64_t size);

/* memory.c. Charges an access by an instruction that started at `time`. */
void memory_access(struct model *model, struct hart *hart, uint64_t address, enum kind kind,
                   uint64_t time);

/* dma.c. Both return false if the transfer leaves RAM. */
bool dma_start(struct model *model, struct hart *hart, struct hal_device_transfer *transfer);
bool dma_wait(struct model *model, struct hart *hart, const struct hal_device_transfer *transfer);

/* counters.c. No hart that is awake may have a clock before `time`. */
void counters_read(struct model *model, uint64_t time, struct hal_device_counters *counters);

/* energy.c */
void energy_count_traffic(struct model *model, int from, int to, uint64_t bytes);
/* Since time started, given the other counters. */
uint64_t energy_picojoules(const struct model *model, const struct hal_device_counters *counters);

/* device.c. Any command from CYCLES to BEGIN_SPAN. */
void device_command(struct model *model, struct hart *hart, enum hal_device_command command);

/* Leaves the previous segment. Only now is it known whether its branch was taken. */
static inline void core_arrive(struct hart *hart, const struct segment *next) {
    uint64_t cycles = next->start == hart->segment->end ? 0 : hart->segment->taken_cycles;
    hart->clock += cycles;
    hart->spent[HAL_RUNTIME] += cycles & next->runtime_mask;
    hart->segment = next;
}

static inline struct segment *vector_choose(struct hart *hart, struct vector_segment *choices) {
    struct vector_segment *choice = &choices[hart->vtype];
    hart->vtype = choice->vtype;
    return &choice->segment;
}

/* Charges the whole segment ahead. */
static inline void core_execute(struct hart *hart, const struct segment *segment) {
    hart->clock += segment->cycles;
    hart->spent[HAL_RUNTIME] += segment->cycles & segment->runtime_mask;
    hart->instructions += segment->instructions;
}

#endif
