/* Reads what booting needs from a flattened device tree (Devicetree Specification, chapter 5). */
#ifndef BOOT_FDT_H
#define BOOT_FDT_H

#include <stddef.h>
#include <stdint.h>

#include "hal/range.h"

struct fdt_info {
    /* The caller sets these. */
    uintptr_t address; /* picks the RAM that holds it: a bank, joined with all that adjoin it */
    uintptr_t *ids;
    unsigned ids_max;
    char *arguments;
    size_t arguments_max;
    struct hal_range *reserved;
    unsigned reserved_max;

    /* The reader sets these, along with ids[] of the enabled harts, /chosen/bootargs, and the
     * reserved[] parts of that RAM. Those are in order of address, and none touches another. */
    struct hal_range ram;
    unsigned reserved_count;
    uint64_t timebase_hz;
    unsigned hart_count;
};

/* Reads at most `limit` bytes. Returns NULL, or how to end the sentence "The device tree ...". */
const char *boot_fdt_read(const void *tree, size_t limit, struct fdt_info *info);

#endif
