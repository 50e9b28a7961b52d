/* The chip device: a cycle counter, sleep and wake, DMA and event counters.
 *
 * This header is all that the firmware and the chip model (qemu/model) share. The device's
 * registers are plain memory. A hart fills them in and rings a doorbell, `slti x0, x0, COMMAND`:
 * a hint, so a machine without the device does nothing. A command is ordered after the hart's
 * earlier accesses and before its later ones. Addresses take 64 bits whatever the core's width. */
#ifndef HAL_DEVICE_H
#define HAL_DEVICE_H

#include <stdint.h>

#define HAL_DEVICE_VERSION 5

enum hal_device_command {
    /* Once, first. Eight bytes after the doorbell stands the 32-bit distance from there to a
     * hal_device_chip. The device answers by setting its `clock_hz`. */
    HAL_DEVICE_ATTACH = 0x5a0,
    /* Each hart, once the hal_device_chip is complete. Time starts when all have joined. */
    HAL_DEVICE_JOIN,
    /* cycles = this hart's clock. */
    HAL_DEVICE_CYCLES,
    /* Sleeps until woken or interrupted; a wake-up that came early is kept. result = 1 if no hart
     * ever could wake this one, else 0. */
    HAL_DEVICE_SLEEP,
    /* The same, counted as communication. */
    HAL_DEVICE_SLEEP_FOR_DATA,
    /* The same, but only until cycle argument[0]. */
    HAL_DEVICE_SLEEP_UNTIL,
    /* Wakes argument[1] harts from index argument[0]. */
    HAL_DEVICE_WAKE,
    /* argument[0] = a hal_device_transfer. result = 1 if it leaves RAM, else 0. */
    HAL_DEVICE_DMA_START,
    HAL_DEVICE_DMA_WAIT,
    /* argument[0] = a hal_device_counters to fill. It ends a timed span, if one has begun. */
    HAL_DEVICE_COUNTERS,
    /* The same, but it begins a timed span. argument[1] = its name, as a C string. */
    HAL_DEVICE_BEGIN_SPAN,
    /* Ends the run with status argument[0]. */
    HAL_DEVICE_EXIT,
    /* While argument[0] is 1, only instructions take time, on all harts, and caches stay as they
     * are. It is for work that nobody times. */
    HAL_DEVICE_FAST_FORWARD,
    /* Raises the software interrupt of the hart with index argument[0]. */
    HAL_DEVICE_INTERRUPT,
    /* From now on, code outside the image runs under the Sv39 page table at argument[0]. Its tables
     * are never freed, its pages have 4 KiB, and an entry that is made invalid keeps its page's
     * number. */
    HAL_DEVICE_PAGE_TABLE,
    /* Raises this hart's software interrupt at cycle argument[0]; and at argument[1], or when it is
     * next awake after that. Either replaces an earlier one, and may be UINT64_MAX for never. */
    HAL_DEVICE_ALARM,
    /* Makes this hart's next sleep end at once. */
    HAL_DEVICE_WAKE_SELF,
    /* While argument[0] is 1, the UART receives the host's input, and interrupts this hart. */
    HAL_DEVICE_LISTEN,
    HAL_DEVICE_COMMAND_END
};

/* Each hart has its own. */
struct hal_device_registers {
    uint64_t argument[2];
    uint64_t result, cycles;
};

struct hal_device_hart {
    uint64_t registers;
    uint32_t id; /* the hardware's; its place in the table is the hart's index */
    uint32_t cluster;
    /* For the analyses alone. */
    uint64_t stack_bottom, stack_top, tls;
    uint64_t cluster_heap; /* it takes the rest of the scratch */
};

struct hal_device_chip {
    uint64_t version;
    uint64_t clock_hz;                   /* 0 without the device */
    uint64_t ideal;                      /* the device sets this if only instructions take time */
    uint64_t runtime_start, runtime_end; /* code that counts as the runtime's; set before ATTACH */
    uint64_t ram_start, ram_end;
    uint64_t scratch_start, scratch_stride; /* cluster c's is at start + c * stride */
    uint64_t hart_table;
    /* For the counter CSRs in code from runtime_start to code_end: three words within reach of gp,
     * which are the device's own, and the rate of `time`. */
    uint64_t code_end, counter_window, global_pointer, timebase_hz;
    /* The device watches the stack pointer. The lowest address that it may have is in the word at
     * this offset from tp. Past that, it fills in `overflow`, and makes the hart trap. */
    uint64_t stack_limit_offset;
    struct hal_device_overflow {
        uint64_t pc, ra, sp, fp, hart;
    } overflow;
    uint32_t harts, main_hart;
    uint32_t clusters, io_clusters; /* an I/O cluster comes after the others */
};

struct hal_device_transfer {
    uint64_t to, from;
    uint64_t to_stride, from_stride;
    uint64_t row_bytes, rows;
    uint64_t done_at; /* the device's own */
};

enum hal_activity { HAL_COMPUTE, HAL_COMMUNICATION, HAL_RUNTIME, HAL_IDLE, HAL_ACTIVITIES };

/* What the memory system counts. docs/report.md describes each. */
enum hal_memory_count {
    HAL_L1_HITS,
    HAL_L1_MISSES,
    HAL_L2_HITS,
    HAL_L2_MISSES,
    HAL_COHERENCE_MISSES,
    HAL_INVALIDATIONS,
    HAL_WRITEBACKS,
    HAL_PREFETCHES,
    HAL_FETCH_MISSES,
    HAL_REMOTE_ACCESSES,
    HAL_DRAM_READ_BYTES,
    HAL_DRAM_WRITE_BYTES,
    HAL_MEMORY_COUNTS
};

/* Totals since time started, modulo 2^64. */
struct hal_device_counters {
    uint64_t cycles;
    uint64_t instructions;
    uint64_t dma_bytes;
    uint64_t picojoules, picojoules_high; /* the halves of 128 bits */
    uint64_t hart_cycles[HAL_ACTIVITIES]; /* sums to cycles * harts */
    uint64_t main_cycles[HAL_ACTIVITIES]; /* the main hart's part of that */
    uint64_t memory[HAL_MEMORY_COUNTS];
};

#endif
