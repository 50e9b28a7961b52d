/* The device-tree reader, on gaps.dts and on damaged copies of it. */
#include "boot/fdt.h"
#include "tests/check.h"

static uintptr_t ids[4];
static char arguments[32];
static struct hal_range reserved[4];
static struct fdt_info info;
static uint8_t tree[4096];

static size_t load(void) {
    FILE *file = fopen("gaps.dtb", "rb");
    CHECK(file);
    size_t size = fread(tree, 1, sizeof tree, file);
    fclose(file);
    return size;
}

/* From a block of just that size, so that AddressSanitizer sees any read beyond it. */
static const char *read_tree(size_t size, unsigned ids_max, size_t arguments_max) {
    void *copy = memcpy(malloc(size ? size : 1), tree, size);
    info = (struct fdt_info){.address = 0x80000000,
                             .ids = ids,
                             .ids_max = ids_max,
                             .arguments = arguments,
                             .arguments_max = arguments_max,
                             .reserved = reserved,
                             .reserved_max = 4};
    const char *fault = boot_fdt_read(copy, size, &info);
    free(copy);
    return fault;
}

CASE(it_finds_the_enabled_harts_and_the_right_bank) {
    CHECK(!read_tree(load(), 4, sizeof arguments));
    CHECK(info.hart_count == 3 && ids[0] == 6 && ids[1] == 2 && ids[2] == 7);
    CHECK(info.ram.start == 0x80000000 && info.ram.end == 0x84000000);
    CHECK(info.timebase_hz == 10000000 && strcmp(arguments, "--hosted=1 --") == 0);
}

CASE(it_sorts_the_reservations) {
    const struct hal_range right[] = {
        {0x82000000, 0x82001000}, {0x82008000, 0x82009000}, {0x83000000, 0x83001000}};
    CHECK(!read_tree(load(), 4, sizeof arguments));
    CHECK(info.reserved_count == 3 && memcmp(reserved, right, sizeof right) == 0);
}

CASE(it_drops_nothing_in_silence) {
    CHECK(strstr(read_tree(load(), 2, sizeof arguments), "more harts"));
    CHECK(strstr(read_tree(load(), 4, 13), "longer boot arguments"));
}

CASE(a_cut_off_tree_is_refused) {
    for (size_t size = load(); size--;)
        CHECK(read_tree(size, 4, sizeof arguments));
}

CASE(a_damaged_tree_is_refused_or_makes_sense) {
    size_t size = load();
    unsigned refused = 0;
    for (uint64_t seed = 0; seed < 20000; seed++) {
        uint64_t state = seed;
        uint8_t *byte = &tree[random_below(&state, (uint32_t)size)];
        uint8_t old = *byte;
        *byte = (uint8_t)random_below(&state, seed % 2 ? 256 : 10);
        if (read_tree(size, 4, sizeof arguments))
            refused++;
        else
            CHECK(info.hart_count - 1 < 4 && info.ram.start < info.ram.end);
        *byte = old;
    }
    CHECK_BETWEEN(refused, 5000, 19000);
}
