#include "hal/boards/rocket/migrate.h"

#include "hal/boards/rocket/clock.h"

enum { ROCKET_MARCHID = 1 };
/* How long the leader waits for the others to be idle: under a minute of the host's. */
#define RTL_PATIENCE (UINT64_C(1) << 20)
#define QEMU_PATIENCE (UINT64_C(1) << 32)

hal_word_t hal_rocket_migrating;
static hal_word_t suspended; /* harts, apart from the leader */

static void stop_hart(void) {
    hal_csr_write(mie, 0);
    hal_fetch_add(&suspended, 1); /* release: its saved registers */
    for (;;)
        __asm__ volatile("wfi");
}

static void stop_machine(void) {
    hal_board_exit(0);
}

/* QEMU runs one hart until it waits, and one that only polls may starve the next. */
static void yield(struct hal_hart *self) {
    hal_clint_interrupt(HAL_ROCKET_CLINT, self->id);
    hal_clint_idle(HAL_ROCKET_CLINT, self, HAL_NEVER);
}

static void restore_clock(struct hal_hart *self) {
    self->alarm = 0; /* this CLINT has none set */
    if (hal_rocket_engine == HAL_ON_RTL)
        hal_rocket_set_mcycle();
}

void hal_rocket_follow(struct hal_hart *self) {
    hal_rocket_suspend(stop_hart);
    while (hal_load_acquire(&hal_rocket_migrating))
        yield(self);
    restore_clock(self);
    hal_fetch_add(&suspended, (hal_word_t)-1);
}

static void await_followers(struct hal_hart *self) {
    uint64_t end =
        hal_board_cycles() + (hal_rocket_engine == HAL_ON_RTL ? RTL_PATIENCE : QEMU_PATIENCE);
    while (hal_load_acquire(&suspended) != hal_machine.hart_count - 1) {
        yield(self);
        if (hal_board_cycles() > end) {
            hal_store(&hal_rocket_migrating, false);
            ant__refuse("on BOARD=rocket the other harts must be idle where timing starts and "
                        "ends, but one is still running");
        }
    }
}

static void lead(struct hal_hart *self) {
    hal_store(&hal_rocket_migrating, true);
    for (unsigned i = 0; i < hal_machine.hart_count; i++)
        if (i != self->index)
            hal_board_interrupt(hal_machine.ids[i]);
    await_followers(self);
    uint64_t tick = HAL_ROCKET_MTIME;
    hal_rocket_suspend(stop_machine);

    hal_rocket_engine = hal_csr_read(marchid) == ROCKET_MARCHID ? HAL_ON_RTL : HAL_ON_QEMU;
    HAL_ROCKET_MTIME = tick + 1;
    /* The others set their clocks by it. */
    __asm__ volatile("fence ow, w" : : : "memory");
    hal_store(&hal_rocket_migrating, false);
    while (hal_load_acquire(&suspended))
        yield(self);
    restore_clock(self);
}

void hal_rocket_hart_online(struct hal_hart *self) {
    if (self->has_device)
        hal_rocket_engine = HAL_ON_MODEL;
    else if (hal_rocket_has_rtl && self->index == hal_machine.main_hart)
        lead(self);
    else if (hal_rocket_has_rtl)
        hal_rocket_follow(self);
}

void hal_rocket_fast_forward(bool on) {
    if (hal_rocket_has_rtl && on == (hal_rocket_engine == HAL_ON_RTL))
        lead(hal_self);
}
