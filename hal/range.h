#ifndef HAL_RANGE_H
#define HAL_RANGE_H

#include <stdint.h>

/* The addresses from `start` up to `end`, which is not one of them. */
struct hal_range {
    uintptr_t start, end;
};

#endif
