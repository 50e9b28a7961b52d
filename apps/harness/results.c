/* An app's results, and the digest that most of them include. */
#include <stdio.h>

#include "apps/harness/harness.h"

static struct ant__field results[MAX_FIELDS];
static size_t result_count;
static double check_share = 1;

static struct ant__field *add(const char *name, enum ant__kind kind) {
    if (result_count == MAX_FIELDS)
        ant_app_refuse("an app can have %d results at most", MAX_FIELDS);
    results[result_count] = (struct ant__field){.name = name, .kind = kind};
    return &results[result_count++];
}

void ant_result_integer(const char *name, int64_t value) {
    add(name, ANT__INTEGER)->integer = value;
}

void ant_result_real(const char *name, double value) {
    add(name, ANT__REAL)->real = value;
}

void ant_result_list(const char *name, const int32_t *values, size_t count) {
    struct ant__field *field = add(name, ANT__LIST);
    field->list = values;
    field->count = count;
}

void ant_result_rows(const char *name, const int32_t *values, size_t rows, size_t columns) {
    ant_result_list(name, values, rows * columns);
    results[result_count - 1].columns = columns;
}

void ant_result_crc32(const char *name, const void *data, size_t size) {
    char *digits = ant_app_alloc(sizeof "12345678", 1);
    snprintf(digits, sizeof "12345678", "%08lx", (unsigned long)ant_crc32(0, data, size));
    add(name, ANT__TEXT)->text = digits;
}

struct ant__field harness_results(void) {
    struct ant__field group = {.kind = ANT__GROUP, .count = result_count, .group = results};
    result_count = 0;
    return group;
}

void ant_app_sampled(double share) {
    check_share = share < check_share ? share : check_share;
}

struct ant__field harness_check_share(void) {
    struct ant__field field = {.kind = check_share < 1 ? ANT__REAL : ANT__ABSENT,
                               .real = (double)(int32_t)(check_share * 1e6) / 1e6};
    check_share = 1;
    return field;
}

uint32_t ant_crc32(uint32_t crc, const void *data, size_t size) {
    uint32_t table[256]; /* on the stack, which is nearer than DRAM and is this hart's own */
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320U : 0);
    }
    crc = ~crc;
#pragma GCC unroll 8
    for (const uint8_t *byte = data; size; size--)
        crc = crc >> 8 ^ table[(crc ^ *byte++) & 0xff];
    return ~crc;
}
