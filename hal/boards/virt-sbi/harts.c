/* Starting, interrupting and idling harts, through the firmware. */
#include "hal/hal.h"
#include "hal/riscv/sbi.h"

void hal_board_start(uintptr_t id, void (*entry)(void)) {
    /* The table of harts must be in memory before the hart reads it. */
    __asm__ volatile("fence w, ow" : : : "memory");
    intptr_t error = hal_sbi(HAL_SBI_HART_START, id, (uintptr_t)entry);
    if (error)
        ant__refuse("the SBI firmware does not start hart %zu (error %d): is it beyond its limit?",
                    (size_t)id, (int)error);
}

void hal_board_interrupt(uintptr_t id) {
    /* The reason for the interrupt must be in memory before it arrives. */
    __asm__ volatile("fence w, ow" : : : "memory");
    hal_sbi(HAL_SBI_SEND_IPI, 1, id); /* a mask, and the id of its bit 0 */
}

void hal_board_set_timer(struct hal_hart *self, uint64_t cycle) {
    uint64_t tick = hal_virt_tick(cycle);
    if (tick != HAL_NEVER && tick != self->alarm) {
        hal_sbi(HAL_SBI_SET_TIMER, tick, 0);
        self->alarm = tick;
    }
    hal_csr_write(sie, HAL_IE_SOFTWARE | self->external | (tick == HAL_NEVER ? 0 : HAL_IE_TIMER));
}

void hal_board_acknowledge(struct hal_hart *self) {
    (void)self;
    hal_csr_clear(sip, HAL_IE_SOFTWARE);
    /* Clear, then look: an interrupt sent after the look must survive. */
    __asm__ volatile("fence o, r" : : : "memory");
}

void hal_board_idle(struct hal_hart *self, uint64_t deadline) {
    hal_board_set_timer(self, deadline);
    __asm__ volatile("wfi" : : : "memory");
    hal_board_acknowledge(self);
}
