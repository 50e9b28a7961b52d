/* A 16550 UART with byte-wide registers. The line's speed is left as it was found. */
#ifndef HAL_DRIVERS_NS16550_H
#define HAL_DRIVERS_NS16550_H

#include <stdint.h>

enum { HAL_NS16550_DATA = 0, HAL_NS16550_LINE_CONTROL = 3, HAL_NS16550_LINE_STATUS = 5 };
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

static inline char hal_ns16550_get(uintptr_t base) {
    volatile uint8_t *uart = (uint8_t *)base;
    while (!(uart[HAL_NS16550_LINE_STATUS] & HAL_NS16550_HAS_BYTE))
        continue;
    return (char)uart[HAL_NS16550_DATA];
}

#endif
