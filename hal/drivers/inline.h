/* The HAL's hot paths: a doorbell if the chip device is there, and the board's own means if not. */
#ifndef HAL_DRIVERS_INLINE_H
#define HAL_DRIVERS_INLINE_H

#if HAL_BOARD_HAS_DEVICE
#define hal_ring(command) __asm__ volatile("slti x0, x0, %0" : : "i"(command) : "memory")
#else
#define hal_ring(command) ((void)(command))
#endif

/* A board that stands in for another has the device time it, but waits and copies as that does. */
#ifndef HAL_BOARD_STANDS_IN
#define HAL_BOARD_STANDS_IN 0
#endif

bool hal_native_sleep(uint64_t deadline);
void hal_native_wake(size_t first, size_t count);

static inline bool hal_is_modelled(const struct hal_hart *self) {
    return HAL_BOARD_HAS_DEVICE && __builtin_expect(self->has_device, 1);
}

static inline bool hal_has_device(const struct hal_hart *self) {
    return !HAL_BOARD_STANDS_IN && hal_is_modelled(self);
}

static inline uint64_t hal_cycles(void) {
    struct hal_hart *self = hal_self;
    if (!hal_has_device(self))
        return hal_board_cycles();
    hal_ring(HAL_DEVICE_CYCLES);
    return self->registers.result;
}

/* hal_sleep(), for a caller that knows that its hart has the device. */
static inline bool hal_device_sleep(const struct hal_hart *self, bool for_data) {
    if (for_data)
        hal_ring(HAL_DEVICE_SLEEP_FOR_DATA);
    else
        hal_ring(HAL_DEVICE_SLEEP);
    return !self->registers.result;
}

static inline bool hal_sleep(bool for_data) {
    struct hal_hart *self = hal_self;
    return hal_has_device(self) ? hal_device_sleep(self, for_data) : hal_native_sleep(HAL_NEVER);
}

static inline void hal_wake(size_t first, size_t count) {
    struct hal_hart *self = hal_self;
    if (!hal_has_device(self)) {
        hal_native_wake(first, count);
        return;
    }
    self->registers.argument[0] = first;
    self->registers.argument[1] = count;
    hal_ring(HAL_DEVICE_WAKE);
}

#endif
