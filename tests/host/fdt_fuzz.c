/* libFuzzer's entry to the device-tree reader: any bytes are refused, or give values that boot can
 * use. Every buffer has just its stated size, so that AddressSanitizer sees a step beyond it. */
#include "boot/fdt.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { IDS_MAX = 4, RESERVED_MAX = 3, ARGUMENTS_MAX = 32 };
enum { TOTAL_SIZE = 4, SHORTEST = 8 }; /* where the header's length starts and ends */

static void check_reading(const uint8_t *tree, size_t size) {
    uintptr_t ids[IDS_MAX];
    struct hal_range reserved[RESERVED_MAX];
    char arguments[ARGUMENTS_MAX] = "";
    struct fdt_info info = {
        .address = 0x80000000,
        .ids = ids,
        .ids_max = IDS_MAX,
        .arguments = arguments,
        .arguments_max = ARGUMENTS_MAX,
        .reserved = reserved,
        .reserved_max = RESERVED_MAX,
    };
    const char *fault = boot_fdt_read(tree, size, &info);
    assert(memchr(arguments, 0, sizeof arguments));
    if (fault)
        return;

    assert(info.ram.start <= info.address && info.address < info.ram.end);
    for (unsigned i = 0; i < info.reserved_count; i++) {
        assert(i ? reserved[i - 1].end < reserved[i].start : info.ram.start <= reserved[i].start);
        assert(reserved[i].start < reserved[i].end && reserved[i].end <= info.ram.end);
    }
    assert(info.timebase_hz);
    assert(info.hart_count >= 1 && info.hart_count <= IDS_MAX);
    for (unsigned i = 0; i < info.hart_count; i++)
        for (unsigned j = 0; j < i; j++)
            assert(ids[i] != ids[j]);
}

/* Only a tree that states its own length can lead the reader to its end, and few mutants do. */
static void check_cut_short(const uint8_t *tree, size_t size) {
    uint8_t *cut = memcpy(malloc(size), tree, size);
    for (int i = 0; i < 4; i++)
        cut[TOTAL_SIZE + i] = (uint8_t)(size >> (24 - 8 * i));
    check_reading(cut, size);
    free(cut);
}

int LLVMFuzzerTestOneInput(const uint8_t *tree, size_t size) {
    size_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = hash * 31 + tree[i];
    check_reading(tree, size);
    if (size > SHORTEST)
        check_cut_short(tree, SHORTEST + hash % (size - SHORTEST));
    return 0;
}
