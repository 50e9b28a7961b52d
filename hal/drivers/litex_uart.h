/* LiteX's UART, whose registers are a word each. The line's speed is fixed in the hardware. */
#ifndef HAL_DRIVERS_LITEX_UART_H
#define HAL_DRIVERS_LITEX_UART_H

#include <stdbool.h>
#include <stdint.h>

enum { HAL_LITEX_UART_RECEIVED = 2 }; /* an event */

struct hal_litex_uart {
    uint32_t rxtx, txfull, rxempty, ev_status, ev_pending, ev_enable, txempty;
};

static inline void hal_litex_uart_put(uintptr_t base, char byte) {
    volatile struct hal_litex_uart *uart = (void *)base;
    /* Locks order memory only: tie the device's accesses to the memory accesses around them. */
    __asm__ volatile("fence rw, io" : : : "memory");
    while (uart->txfull)
        continue;
    uart->rxtx = (uint8_t)byte;
    __asm__ volatile("fence o, w" : : : "memory");
}

static inline char hal_litex_uart_get(uintptr_t base) {
    volatile struct hal_litex_uart *uart = (void *)base;
    while (uart->rxempty)
        continue;
    char byte = (char)uart->rxtx;
    uart->ev_pending =
        HAL_LITEX_UART_RECEIVED; /* this, and not reading, takes the byte from the queue */
    return byte;
}

static inline bool hal_litex_uart_can_get(uintptr_t base) {
    return !((volatile struct hal_litex_uart *)base)->rxempty;
}

/* Whether it interrupts while it holds a byte. */
static inline void hal_litex_uart_listen(uintptr_t base, bool on) {
    ((volatile struct hal_litex_uart *)base)->ev_enable = on ? HAL_LITEX_UART_RECEIVED : 0;
}

/* Waits until the last byte has been sent. */
static inline void hal_litex_uart_drain(uintptr_t base) {
    volatile struct hal_litex_uart *uart = (void *)base;
    while (!uart->txempty)
        continue;
}

#endif
