/* Why a program does not scale: gives each lost cycle of each hart a cause, and a source line.
 *
 * A wait in a parallel phase is shared out by what the other harts did meanwhile. To the extent
 * that they ran the program, it is imbalance; to the extent that they ran the runtime or waited for
 * locks, it is put down to those. */
#include "analysis/analysis.h"

#include <string.h>

/* qemu/antler/analysis/scaling.py has the same order. */
enum cause { SERIAL, IMBALANCE, LOCKS, MEMORY, RUNTIME, CAUSES };

/* The cycles that waits may be blamed on. */
struct activity {
    uint64_t program, runtime, locks, serial;
};

struct weight {
    struct key cause_and_source;
    uint64_t cycles;
};

static uint64_t lost[CAUSES];
static struct table weights = TABLE_OF(struct weight);
static struct activity so_far, at_wait[MODEL_MAX_HARTS];

static void weigh(enum cause cause, uint64_t source, uint64_t cycles) {
    if (cycles)
        ((struct weight *)table_get(&weights, cause, source))->cycles += cycles;
}

static void lose(enum cause cause, uint64_t source, uint64_t cycles) {
    lost[cause] += cycles;
    weigh(cause, source, cycles);
}

static void begin_wait(unsigned index, uint64_t time) {
    at_wait[index] = so_far;
    at_wait[index].serial = phases_serial_cycles(time);
}

void scaling_begin_wait(const struct hart *hart) {
    begin_wait(hart->index, hart->clock);
}

void scaling_open(const struct observer *observer) {
    begin_wait(observer->hart->index, observer->now);
}

static uint64_t part_of(uint64_t cycles, uint64_t part, uint64_t whole) {
    return part ? (uint64_t)((unsigned __int128)cycles * part / whole) : 0;
}

static void share_out_wait(const struct observer *observer, uint64_t source, uint64_t cycles) {
    const struct activity *before = &at_wait[observer->hart->index];
    uint64_t serial = phases_serial_cycles(observer->now + cycles);
    serial = min_u64(cycles, serial - min_u64(serial, before->serial));
    uint64_t rest = cycles - serial;

    uint64_t runtime = so_far.runtime - before->runtime;
    uint64_t locks = so_far.locks - before->locks;
    uint64_t whole = max_u64(rest, so_far.program - before->program + runtime + locks);
    runtime = part_of(rest, runtime, whole);
    locks = part_of(rest, locks, whole);

    lost[SERIAL] += serial;
    lost[RUNTIME] += runtime;
    lost[LOCKS] += locks;
    lose(IMBALANCE, source, rest - runtime - locks);
    begin_wait(observer->hart->index, observer->now + cycles);
}

void scaling_charge(const struct observer *observer, enum use use, uint64_t cycles,
                    const struct access *access) {
    const struct site *site = observer->site;
    const struct frame *frame =
        use == WAITING ? threads_waiter(observer) : innermost(observer->thread);
    uint64_t source = frame->line ? frame->line : observer->last_task;
    if (site->origin == IN_PROGRAM && use != WAITING)
        source = access ? access->pc : site->segment->start;
    bool in_runtime = site->origin == IN_RUNTIME;
    bool is_lock_word = access && access->marker && !in_runtime;

    if (!phase_is_parallel && observer->hart->index == model.layout.main_hart)
        weigh(SERIAL, source, cycles);
    if (frame->contends || is_lock_word) {
        lose(LOCKS, source, cycles);
        so_far.locks += cycles;
    } else if (use == WAITING && observer->hart->segment->command != HAL_DEVICE_DMA_WAIT) {
        share_out_wait(observer, source, cycles);
    } else if (use == SPINNING) {
        lose(IMBALANCE, source, cycles);
    } else if (in_runtime && use != WAITING) {
        lose(RUNTIME, source, cycles);
        so_far.runtime += phase_is_parallel ? cycles : 0;
    } else {
        if (use != EXECUTING)
            lose(MEMORY, source, cycles);
        so_far.program += phase_is_parallel ? cycles : 0;
    }
}

void scaling_record(void) {
    record_list("lost", lost, CAUSES);
    each_entry (struct weight, each, &weights)
        record("weight", each->cause_and_source.a, each->cause_and_source.b, each->cycles);
}

void scaling_reset(void) {
    memset(lost, 0, sizeof lost);
    table_clear(&weights);
}
