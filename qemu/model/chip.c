#include "chip.h"

#include <stdlib.h>
#include <string.h>

static bool set_if_named(uint32_t *field, const char *prefix, const char *setting) {
    size_t length = strlen(prefix);
    if (strncmp(setting, prefix, length) != 0)
        return false;
    char *end;
    unsigned long long value = strtoull(setting + length, &end, 10);
    if (end == setting + length || *end || value > UINT32_MAX)
        return false;
    *field = (uint32_t)value;
    return true;
}

bool chip_set(struct chip *chip, const char *setting) {
    bool known = false;
#define X(section, key)                                                                            \
    known |= set_if_named(&chip->section##_##key, #section "." #key "=", setting);
    CHIP_PARAMETERS(X)
#undef X
    return known;
}

static bool is_power_of_two(uint32_t n) {
    return n && !(n & (n - 1));
}

const char *chip_fault(const struct chip *chip) {
    if (!chip->clock_mhz || !chip->core_instruction || !chip->model_quantum ||
        !chip->network_bytes_per_cycle || !chip->dram_bytes_per_cycle || !chip->cache_ways ||
        !chip->vector_bits_per_cycle)
        return "a parameter that must be positive is 0 or missing";
    if (!is_power_of_two(chip->cache_line) ||
        !is_power_of_two(chip->cache_size / chip->cache_line / chip->cache_ways))
        return "the cache's line size and its number of sets must be powers of two";
    if (!is_power_of_two(chip->fetch_line) ||
        (chip->fetch_size && !is_power_of_two(chip->fetch_size / chip->fetch_line)))
        return "the instruction cache's line size and its number of lines must be powers of two";
    return NULL;
}

bool chip_has_pipeline(const struct chip *chip) {
    return !chip->ideal && (chip->core_wrong_guess || chip->delay_load || chip->delay_multiply ||
                            chip->delay_shift || chip->fetch_size || chip->bus_word);
}

void chip_make_ideal(struct chip *chip) {
    chip->ideal = true;
    chip->core_instruction = chip->core_taken_branch = 1;
    chip->core_multiply = chip->core_divide = chip->core_float = chip->core_float_divide = 1;
    chip->network_latency = chip->network_hop = chip->wake_latency = 0;
}
