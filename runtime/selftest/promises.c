/* Checks the promises of hal/hal.h, in an order in which each relies only on those before it. */
#include <antler/private/selftest.h>

#include "runtime/selftest/steps.h"

enum { READINGS = 64, SKEW = 1000, NAP = 2000 /* the last two in cycles */ };

static void check_ids(struct trial *trial) {
    for (unsigned i = 0; i < hal_self->index; i++)
        ant__expect(hal_machine.ids[i] != hal_self->id, "has the id of another");
    ant__meet(trial, "has not started: no core has that id, hal_board_start() does not reach it, "
                     "or it does not see the boot hart's stores");
}

static void check_counter(struct trial *trial) {
    static const char stuck[] = "does not come back from hal_board_cycles()";
    static uint64_t judges_time;
    uint64_t first = hal_cycles();
    uint64_t last = first;
    for (size_t i = 0; i < READINGS || (last == first && i < ant__patience() >> 8); i++) {
        uint64_t now = hal_cycles();
        ant__expect(now >= last, "sees hal_board_cycles() go back: are its halves read apart?");
        last = now;
    }
    ant__expect(last != first, "sees hal_board_cycles() stand still");
    ant__expect(hal_clock_hz() != 0, "gets 0 from hal_board_clock_hz()");
    if (ant__judges(trial))
        judges_time = last;
    ant__meet(trial, stuck);
    ant__expect(hal_cycles() + SKEW >= judges_time, "has a clock that is behind the main hart's");
    ant__meet(trial, stuck);
}

/* All but the judge sleep. The far deadline keeps the watch for deadlocks from waking one. */
static void wake_the_others(struct trial *trial) {
    static hal_word_t called;
    hal_word_t call = trial->step;
    if (ant__judges(trial)) {
        for (size_t polls = ant__patience() >> 6; polls; polls--) /* until they are asleep */
            hal_load(&called);
        hal_store(&called, call); /* the wake-up releases it */
        hal_wake(0, hal_machine.hart_count);
    }
    while (hal_load(&called) != call)
        hal_sleep_until(HAL_NEVER / 2);
    ant__meet(trial, "sleeps on: hal_board_interrupt() does not end its hal_board_idle()");

    for (uint64_t end = hal_cycles() + NAP; !ant__judges(trial) && hal_cycles() < end;)
        hal_sleep_until(end);
    ant__meet(trial, "sleeps on: its hal_board_idle() does not end at the deadline");
}

static void check_wake_up(struct trial *trial) {
    wake_the_others(trial);
    trial->judge = (trial->judge + 1) % hal_machine.hart_count;
    wake_the_others(trial);
}

static void check_atomics(struct trial *trial) {
    ant__check_atomics_alone(trial);
    ant__check_atomics_together(trial);
}

static const struct {
    const char *name;
    void (*check)(struct trial *trial);
} promises[] = {
    {"ids", check_ids},
    {"counter", check_counter},
    {"atomics", check_atomics},
    {"memory", ant__check_memory},
    {"coherence", ant__check_coherence},
    {"wake-up", check_wake_up},
};
static unsigned kept;

void ant__check_port(void) {
    struct trial trial = {.judge = hal_machine.main_hart};
    for (size_t i = 0; i < sizeof promises / sizeof *promises; i++) {
        trial.promise = promises[i].name;
        promises[i].check(&trial);
        if (hal_self->index == hal_machine.main_hart)
            kept++;
    }
}

unsigned ant__promises_kept(void) {
    return kept;
}
