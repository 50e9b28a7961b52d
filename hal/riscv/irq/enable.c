/* Taking interrupts in the kernel and in programs. */
#include "hal/hal.h"
#include "hal/riscv/irq/frame.h"

_Static_assert(offsetof(struct hal_hart, handler_frame) == (size_t)HAL_HART_HANDLER_FRAME,
               "see frame.h");
_Static_assert(offsetof(struct hal_hart, registers) == (size_t)HAL_HART_ARGUMENTS, "see frame.h");

/* For interrupt.S. Only each hart's own copies of the first two are used. */
__thread uintptr_t hal_trap_t0 HAL_HOT_TLS, hal_trap_t1 HAL_HOT_TLS;
#ifdef __riscv_flen
__thread double hal_parked_floats[HAL_FLOAT_TEMPORARY_COUNT];
#endif

void hal_trap_vectors(void);

void hal_interrupts_enable(void) {
#ifdef HAL_SUPERVISOR
    enum { VECTORED = 0 }; /* OpenSBI 1.1 hands an exception on to stvec, mode bit and all */
#else
    enum { VECTORED = 1 }; /* a core that lacks this mode drops the bit */
#endif
    hal_csr_write(HAL_CSR(tvec), (uintptr_t)hal_trap_vectors | VECTORED);
    hal_interrupts_restore(HAL_STATUS_INTERRUPTS_ON);
}

/* Tells the host to send its input to the UART; qemu/antler/runners/stdin_proxy.py is there. */
static void listen(struct hal_hart *self, bool on) {
    static bool has_told;
    hal_board_listen(on);
    if (hal_machine.hosted && !has_told)
        hal_host_write(hal_host_open(NULL, 0, HAL_HOST_READ), "u", 1);
    has_told = true;
    self->registers.argument[0] = on;
    hal_ring(HAL_DEVICE_LISTEN);
}

void hal_route(struct hal_hart *self, unsigned irq, bool on, bool any) {
    if (!HAL_BOARD_IRQS)
        return;
    hal_board_irq_enable(self, irq, on);
    self->external = any ? HAL_IE_EXTERNAL : 0;
    hal_csr_clear(HAL_CSR(ie), HAL_IE_EXTERNAL);
    hal_csr_set(HAL_CSR(ie), self->external);
    if (HAL_BOARD_UART_IRQ >= 0 && (int)irq == HAL_BOARD_UART_IRQ)
        listen(self, on);
}
