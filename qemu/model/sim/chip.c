#include "sim/chip.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *setting;
    uint32_t value;
} words[] = {
    {"core.multiplier=pipelined", MULTIPLIER_PIPELINED},
    {"core.multiplier=iterative", MULTIPLIER_ITERATIVE},
    {"cluster.memory=scratch", CLUSTER_SCRATCH},
    {"cluster.memory=dram", CLUSTER_DRAM},
    {"cache.replacement=lru", REPLACE_LRU},
    {"cache.replacement=random", REPLACE_RANDOM},
    {"network.topology=torus", TOPOLOGY_TORUS},
    {"network.topology=mesh", TOPOLOGY_MESH},
    {"network.topology=ring", TOPOLOGY_RING},
    {"network.topology=crossbar", TOPOLOGY_CROSSBAR},
    {"l2.sharing=private", L2_PRIVATE},
    {"l2.sharing=cluster", L2_CLUSTER},
    {"l2.sharing=sliced", L2_SLICED},
    {"coherence.protocol=directory", PROTOCOL_DIRECTORY},
    {"coherence.protocol=distributed", PROTOCOL_DISTRIBUTED},
    {"coherence.protocol=broadcast", PROTOCOL_BROADCAST},
};

static bool set_if_named(uint32_t *field, const char *prefix, const char *setting) {
    size_t length = strlen(prefix);
    if (strncmp(setting, prefix, length) != 0)
        return false;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcmp(setting, words[i].setting) == 0) {
            *field = words[i].value;
            return true;
        }
    }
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

/* qemu/antler/config/chip.py checks the values, and can name the line of a wrong one. */
const char *chip_fault(const struct chip *chip) {
    if (!chip->clock_mhz || !chip->core_instruction || !chip->core_issue_width ||
        !chip->vector_bits_per_cycle || !chip->network_bytes_per_cycle ||
        !chip->dram_bytes_per_cycle || !chip->dram_channels || !chip->cache_size ||
        !chip->cache_ways || !chip->cache_line || !chip->model_quantum)
        return "a parameter that must be positive is 0 or missing";
    return NULL;
}

static bool has_delays(const struct chip *chip) {
    return chip->delay_load || chip->delay_narrow_load || chip->delay_float_load ||
           chip->delay_shift || chip->delay_multiply || chip->delay_high_multiply ||
           chip->delay_divide || chip->delay_float || chip->delay_double ||
           chip->delay_float_divide || chip->delay_double_divide || chip->delay_fence;
}

bool chip_has_pipeline(const struct chip *chip) {
    return !chip->ideal && (chip->core_wrong_guess || chip->core_issue_width > 1 ||
                            chip->core_store_buffer || chip->cache_mshrs || has_delays(chip) ||
                            chip->fetch_size || chip->fetch_width || chip->bus_word);
}

void chip_make_ideal(struct chip *chip) {
    chip->ideal = true;
    chip->core_instruction = chip->core_taken_branch = 1;
    chip->core_multiply = chip->core_divide = chip->core_float = chip->core_float_divide = 1;
    chip->network_latency = chip->network_hop = chip->wake_latency = 0;
}
