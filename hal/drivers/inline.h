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

/* The first is the second, unless the image has interrupts. */
bool hal_native_sleep(uint64_t deadline);
bool hal_sleep_on_board(uint64_t deadline);
void hal_native_wake(size_t first, size_t count);

static inline bool hal_is_modelled(const struct hal_hart *self) {
    return HAL_BOARD_HAS_DEVICE && __builtin_expect(self->has_device, 1);
}

static inline bool hal_has_device(const struct hal_hart *self) {
    return !HAL_BOARD_STANDS_IN && hal_is_modelled(self);
}

static inline uint64_t hal_device_cycles(const struct hal_hart *self) {
    hal_ring(HAL_DEVICE_CYCLES);
    return self->registers.cycles;
}

static inline uint64_t hal_cycles_of(const struct hal_hart *self) {
    return hal_has_device(self) ? hal_device_cycles(self) : hal_board_cycles();
}

static inline uint64_t hal_cycles(void) {
    return hal_cycles_of(hal_self);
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

static inline void hal_set_alarms(struct hal_hart *self) {
    if (hal_has_device(self)) {
        self->registers.argument[0] = self->alarm_at;
        self->registers.argument[1] = self->slice_end;
        hal_ring(HAL_DEVICE_ALARM);
    } else if (HAL_BOARD_HAS_INTERRUPTS) {
        hal_board_set_timer(self,
                            self->alarm_at < self->slice_end ? self->alarm_at : self->slice_end);
    }
}

static inline void hal_acknowledge(struct hal_hart *self) {
    if (HAL_BOARD_HAS_INTERRUPTS)
        hal_board_acknowledge(self);
}

static inline bool hal_is_preemptible(uintptr_t pc, uintptr_t ra) {
    /* linker/antler.ld puts them in this order. The glue is our part of the C library. */
    extern char boot_runtime_end[], boot_library_start[], boot_glue_end[];
    if (pc < (uintptr_t)boot_glue_end)
        return pc >= (uintptr_t)boot_runtime_end && pc < (uintptr_t)boot_library_start;
    return ra >= (uintptr_t)boot_runtime_end &&
           (ra < (uintptr_t)boot_library_start || ra >= (uintptr_t)boot_glue_end);
}

#endif
