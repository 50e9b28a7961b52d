/* Reads what booting needs from a flattened device tree (Devicetree Specification, chapter 5). */
#ifndef BOOT_FDT_H
#define BOOT_FDT_H

#include <stddef.h>
#include <stdint.h>

struct fdt_facts {
    /* Given. */
    uint64_t address; /* picks the bank of RAM that holds it */
    uintptr_t *ids;
    unsigned ids_max;
    char *arguments;
    size_t arguments_max;

    /* Found, along with ids[] of the enabled harts and /chosen/bootargs. */
    uint64_t ram_start, ram_end;
    uint64_t timebase_hz;
    unsigned hart_count;
};

/* Reads at most `limit` bytes. Returns NULL, or how to end the sentence "The device tree ...". */
const char *boot_fdt_read(const void *tree, size_t limit, struct fdt_facts *facts);

#endif
