/* The chip model: a clock for each hart, and the memory system that they share.
 *
 * One hart runs at a time, so nothing in the model takes a lock. Only plugin/ knows QEMU: it feeds
 * in instructions and accesses, and switches harts when told to. A folder uses only those before
 * it in this order: sim, isa, network, memory, cpu, device, analysis, plugin. */
#ifndef MODEL_SIM_MODEL_H
#define MODEL_SIM_MODEL_H

#include "hal/device.h"
#include "sim/chip.h"
#include "sim/util.h"

#define MODEL_MAX_HARTS 512
/* No wait may end later. What is left of 64 bits is more than any host can execute. */
#define MODEL_LAST_CYCLE (UINT64_C(0xff) << 56)

/* The last word that a vector access was charged for, and which instruction that was. */
struct vector_word {
    uint64_t word, instructions;
    uint32_t ahead;
};

enum { HART_COUNTS = HAL_DRAM_READ_BYTES }; /* those before it: DRAM's bytes are the whole chip's */

/* What a hart does in one iteration of a spin loop. */
struct iteration {
    uint64_t cycles, instructions;
    uint64_t spent[HAL_ACTIVITIES];
    uint64_t counts[HART_COUNTS];
};

enum interrupt_source { BY_HART, BY_ALARM, BY_UART, BY_TIME_SLICE, INTERRUPT_SOURCES };

struct hart {
    /* Touched by every segment or access. */
    uint64_t clock;
    uint64_t limit; /* the end of its quantum, or the last cycle before its interrupt */
    uint64_t instructions;
    const struct segment *segment;
    uint64_t free_start, free_size; /* addresses that cost nothing to access */
    bool traced;                    /* cpu/spin.c wants to see its every segment and access */
    const uint64_t *l1_tags;        /* for memory_hit() */
    uint64_t spent[HAL_ACTIVITIES]; /* computing is the rest of `clock`, and is not kept here */
    uint64_t counts[HART_COUNTS];
    uint64_t mispredictions;

    unsigned index, cluster;
    uint64_t quantum;
    uint64_t bookings;      /* since it last waited, or ended the wait of another */
    uint64_t booking_limit; /* see sched_order_loosely() */
    uint64_t random_state;  /* see l1_victim() */
    uint64_t last_atomic;   /* `instructions` when an atomic was last charged */
    uint64_t probed_at;     /* until then, a hit may have been on a copy that it is about to lose */
    struct hal_device_registers *registers;
    uint64_t interrupts[INTERRUPT_SOURCES]; /* when each comes, or NEVER */
    uint64_t interrupt_at;                  /* the earliest of those */
    void *register_file; /* x0 to x31, which may be used as a block starts; or NULL */

    bool unscheduled; /* a debugger runs it, so it neither yields nor sleeps */
    bool asleep;
    bool interrupt_is_due; /* it has passed a jump since `interrupt_at` */
    bool watches_stack;    /* plugin/stack.c wants to see its next block */
    enum hal_activity sleep_activity;
    uint64_t resume_at;           /* its time in the run queue, or NEVER */
    uint64_t wake_at;             /* a wake-up that came while it was awake, or NEVER */
    const struct iteration *spin; /* NULL unless it is suspended in a spin loop */
    uint64_t reported[HAL_ACTIVITIES], reported_instructions; /* by the last counters_read() */
    struct pipeline *pipeline;
    struct bus_port *port;
    unsigned vtype;
    struct vector_word vector_word;
} __attribute__((aligned(64)));

struct model {
    struct chip chip;
    struct hal_device_chip layout, *guest_layout; /* a copy, and the firmware's own */
    uint64_t scratch_size;                        /* of all clusters; 0 if their memory is DRAM */
    bool rv32;
    bool fast_forward;       /* accesses, DMA and the pipeline cost nothing; always so if ideal */
    uintptr_t guest_to_host; /* add this to a RAM address */
    struct hart **harts;     /* by index */
    struct bus *bus;         /* NULL if the chip has none */
    uint64_t dma_bytes, network_bytes, link_bytes, dram_read_bytes, dram_write_bytes;
    /* If set, it is told of all bytes that move between two places. */
    void (*on_traffic)(int from, int to, uint64_t bytes);

    uint64_t others_at; /* the earliest time at which a hart that is not running could run */
    uint64_t shuffle_state;
    /* Runs `to`, and returns when some hart has handed off to `from` again. */
    void (*hand_off)(struct hart *from, struct hart *to);
};

/* Hidden, so that every callback is spared a load from the offset table. */
extern struct model model __attribute__((visibility("hidden")));

/* Moves a hart's clock on to `time`, or ends the run if that is past MODEL_LAST_CYCLE. */
void model_wait_until(struct hart *hart, enum hal_activity activity, uint64_t time);

/* The host's view of `size` bytes of RAM, or NULL if they are not all in RAM. */
void *model_ram(uint64_t address, uint64_t size);

/* How many bytes from the start of RAM are worth the host's huge pages: the image, the scratch and
 * the first of the heap. Threads' stacks lie beyond, and the host would clear 2 MiB for each. */
uint64_t model_dense_ram(void);

#endif
