/* The device of hal/device.h, from the inside. */
#ifndef MODEL_DEVICE_DEVICE_H
#define MODEL_DEVICE_DEVICE_H

#include "sim/model.h"

/* Builds the chip that the firmware has described. The model's `chip`, `layout`, `guest_to_host`,
 * `hand_off` and `harts` must be set. */
void device_start(void);
/* Any command but ATTACH, JOIN and EXIT. */
void device_command(struct hart *hart, enum hal_device_command command);

/* As HAL_DEVICE_FAST_FORWARD. */
void device_fast_forward(bool on);

/* Sends a wake-up over the network. */
void device_wake(struct hart *waker, struct hart *sleeper);

/* What a byte takes on the UART's line. */
uint64_t device_byte_cycles(void);

#endif
