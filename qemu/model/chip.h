/* A chip's parameters. qemu/chips/default.toml has their meanings and defaults. */
#ifndef MODEL_CHIP_H
#define MODEL_CHIP_H

#include <stdbool.h>
#include <stdint.h>

#define CHIP_PARAMETERS(X)                                                                         \
    X(clock, mhz)                                                                                  \
    X(core, instruction)                                                                           \
    X(core, taken_branch)                                                                          \
    X(core, multiply)                                                                              \
    X(core, divide)                                                                                \
    X(core, float)                                                                                 \
    X(core, float_divide)                                                                          \
    X(core, wrong_guess)                                                                           \
    X(vector, bits_per_cycle)                                                                      \
    X(delay, load)                                                                                 \
    X(delay, multiply)                                                                             \
    X(delay, shift)                                                                                \
    X(fetch, size)                                                                                 \
    X(fetch, line)                                                                                 \
    X(fetch, latency)                                                                              \
    X(bus, word)                                                                                   \
    X(bus, line)                                                                                   \
    X(bus, handover)                                                                               \
    X(bus, latency)                                                                                \
    X(cluster, latency)                                                                            \
    X(network, latency)                                                                            \
    X(network, hop)                                                                                \
    X(network, bytes_per_cycle)                                                                    \
    X(dram, latency)                                                                               \
    X(dram, bytes_per_cycle)                                                                       \
    X(dram, write_bytes_per_cycle)                                                                 \
    X(cache, latency)                                                                              \
    X(cache, size)                                                                                 \
    X(cache, ways)                                                                                 \
    X(cache, line)                                                                                 \
    X(atomic, cycles)                                                                              \
    X(dma, setup)                                                                                  \
    X(wake, latency)                                                                               \
    X(energy, chip_milliwatts)                                                                     \
    X(energy, cluster_milliwatts)                                                                  \
    X(energy, instruction)                                                                         \
    X(energy, busy_cycle)                                                                          \
    X(energy, network_byte)                                                                        \
    X(energy, dram_byte)                                                                           \
    X(model, quantum)

struct chip {
#define X(section, key) uint32_t section##_##key;
    CHIP_PARAMETERS(X)
#undef X
    uint32_t vlen; /* a vector register's bits, or 0 */
    bool ideal;    /* an instruction takes a cycle, and all else is free */
};

/* Applies "section.key=value". Returns false if there is no such key or the value is no number. */
bool chip_set(struct chip *chip, const char *setting);

/* Returns what is wrong with the chip, or NULL. */
const char *chip_fault(const struct chip *chip);

/* Whether it has anything that pipeline.c must see each instruction for. */
bool chip_has_pipeline(const struct chip *chip);

void chip_make_ideal(struct chip *chip);

#endif
