/* Checks the promises of hal/hal.h, in an order in which each relies only on those before it. */
#include <antler/private/selftest.h>

#include "runtime/init/selftest/lockstep.h"

static void check_ids(struct lockstep *test) {
    for (unsigned i = 0; i < hal_self->index; i++)
        ant__expect(hal_machine.ids[i] != hal_self->id, "has the id of another");
    ant__step(test, "has not started: no core has that id, hal_board_start() does not reach it, "
                    "or it does not see the boot hart's stores");
}

static void check_atomics(struct lockstep *test) {
    ant__check_atomics_alone(test);
    ant__check_atomics_together(test);
}

static const struct {
    const char *name;
    void (*check)(struct lockstep *test);
} promises[] = {
    {"ids", check_ids},
    {"counter", ant__check_counter},
    {"atomics", check_atomics},
    {"memory", ant__check_memory},
    {"coherence", ant__check_coherence},
    {"wake-up", ant__check_wake_up},
    /* Those of hal/options.h, each of which passes if the board does not declare it. */
    {"data", ant__check_data},
    {"scratchpads", ant__check_scratchpads},
    {"dma", ant__check_dma},
    {"interrupts", ant__check_interrupts},
};
enum { REQUIRED = 6 };
static unsigned kept;

void ant__check_port(void) {
    struct lockstep test = {.coordinator = hal_machine.main_hart};
    for (size_t i = 0; i < sizeof promises / sizeof *promises; i++) {
        test.promise = promises[i].name;
        promises[i].check(&test);
        if (hal_self->index == hal_machine.main_hart)
            kept++;
    }
}

unsigned ant__promises_kept(void) {
    return kept < REQUIRED ? kept : REQUIRED;
}

unsigned ant__options_kept(void) {
    return kept - ant__promises_kept();
}
