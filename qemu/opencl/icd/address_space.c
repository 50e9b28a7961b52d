/* Global memory, by first fit. A buffer has the same place on every device. */
#include "icd/icd.h"

#include <stdlib.h>

struct block {
    uint64_t start, end; /* with its red zones */
};

static struct list blocks; /* by address */

bool address_allocate(uint64_t size, uint64_t limit, uint64_t *address) {
    size =
        (size + ANT_CL_ALIGNMENT - 1) / ANT_CL_ALIGNMENT * ANT_CL_ALIGNMENT + 2 * ANT_CL_RED_ZONE;
    uint64_t start = 0;
    size_t index = 0;
    for (; index < blocks.count; index++) {
        const struct block *next = blocks.at[index];
        if (next->start - start >= size)
            break;
        start = next->end;
    }
    if (start + size > limit)
        return false;
    struct block *block = zeroed(1, sizeof *block);
    *block = (struct block){start, start + size};
    list_insert(&blocks, index, block);
    *address = start + ANT_CL_RED_ZONE;
    return true;
}

void address_free(uint64_t address) {
    size_t index = blocks.count - 1;
    while (((struct block *)blocks.at[index])->start > address)
        index--;
    free(blocks.at[index]);
    list_remove(&blocks, index);
}
