/* A 16550 UART with byte-wide registers. The line's speed is left as it was found. */
#ifndef HAL_DRIVERS_NS16550_H
#define HAL_DRIVERS_NS16550_H

#include <stdbool.h>
#include <stdint.h>

enum {
    HAL_NS16550_DATA = 0,
    HAL_NS16550_INTERRUPTS = 1,
    HAL_NS16550_LINE_CONTROL = 3,
    HAL_NS16550_LINE_STATUS = 5
};
enum { HAL_NS16550_8N1 = 0x03, HAL_NS16550_HAS_BYTE = 0x01, HAL_NS16550_CAN_SEND = 0x20 };

static inline void hal_ns16550_init(uintptr_t base) {
    ((volatile uint8_t *)base)[HAL_NS16550_LINE_CONTROL] = HAL_NS16550_8N1;
}

static inline void hal_ns16550_put(uintptr_t base, char byte) {
    volatile uint8_t *uart = (uint8_t *)base;
    /* Locks order memory only: tie the device's accesses to the memory accesses around them. */
    __asm__ volatile("fence rw, io" : : : "memory");
    while (!(uart[HAL_NS16550_LINE_STATUS] & HAL_NS16550_CAN_SEND))
        continue;
    uart[HAL_NS16550_DATA] = (uint8_t)byte;
    __asm__ volatile("fence o, w" : : : "memory");
}

static inline bool hal_ns16550_can_get(uintptr_t base) {
    return ((volatile uint8_t *)base)[HAL_NS16550_LINE_STATUS] & HAL_NS16550_HAS_BYTE;
}

static inline char hal_ns16550_get(uintptr_t base) {
    while (!hal_ns16550_can_get(base))
        continue;
    return (char)((volatile uint8_t *)base)[HAL_NS16550_DATA];
}

/* Whether it interrupts while it holds a byte. */
static inline void hal_ns16550_listen(uintptr_t base, bool on) {
    ((volatile uint8_t *)base)[HAL_NS16550_INTERRUPTS] = on;
}

#endif
