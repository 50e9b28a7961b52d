/* A chip's parameters. qemu/chips/default.toml has their meanings and defaults. */
#ifndef MODEL_SIM_CHIP_H
#define MODEL_SIM_CHIP_H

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
    X(core, issue_width)                                                                           \
    X(core, store_buffer)                                                                          \
    X(core, multiplier)                                                                            \
    X(predictor, counters)                                                                         \
    X(predictor, counter_bits)                                                                     \
    X(predictor, history)                                                                          \
    X(predictor, hash_bits)                                                                        \
    X(predictor, btb)                                                                              \
    X(predictor, btb_ways)                                                                         \
    X(predictor, btb_miss)                                                                         \
    X(predictor, return_stack)                                                                     \
    X(vector, bits_per_cycle)                                                                      \
    X(delay, load)                                                                                 \
    X(delay, multiply)                                                                             \
    X(delay, shift)                                                                                \
    X(delay, float)                                                                                \
    X(delay, narrow_load)                                                                          \
    X(delay, float_load)                                                                           \
    X(delay, high_multiply)                                                                        \
    X(delay, divide)                                                                               \
    X(delay, double)                                                                               \
    X(delay, float_divide)                                                                         \
    X(delay, double_divide)                                                                        \
    X(delay, fence)                                                                                \
    X(fetch, size)                                                                                 \
    X(fetch, ways)                                                                                 \
    X(fetch, line)                                                                                 \
    X(fetch, latency)                                                                              \
    X(fetch, width)                                                                                \
    X(fetch, queue)                                                                                \
    X(bus, word)                                                                                   \
    X(bus, line)                                                                                   \
    X(bus, handover)                                                                               \
    X(bus, latency)                                                                                \
    X(cluster, latency)                                                                            \
    X(cluster, banks)                                                                              \
    X(cluster, memory)                                                                             \
    X(network, topology)                                                                           \
    X(network, latency)                                                                            \
    X(network, hop)                                                                                \
    X(network, bytes_per_cycle)                                                                    \
    X(network, link_bytes_per_cycle)                                                               \
    X(dram, latency)                                                                               \
    X(dram, bytes_per_cycle)                                                                       \
    X(dram, write_bytes_per_cycle)                                                                 \
    X(dram, channels)                                                                              \
    X(cache, latency)                                                                              \
    X(cache, size)                                                                                 \
    X(cache, ways)                                                                                 \
    X(cache, line)                                                                                 \
    X(cache, mshrs)                                                                                \
    X(cache, replacement)                                                                          \
    X(cache, writeback)                                                                            \
    X(l2, size)                                                                                    \
    X(l2, ways)                                                                                    \
    X(l2, latency)                                                                                 \
    X(l2, sharing)                                                                                 \
    X(coherence, protocol)                                                                         \
    X(coherence, latency)                                                                          \
    X(coherence, trackers)                                                                         \
    X(coherence, probe)                                                                            \
    X(coherence, hold)                                                                             \
    X(prefetch, streams)                                                                           \
    X(prefetch, distance)                                                                          \
    X(prefetch, degree)                                                                            \
    X(prefetch, level)                                                                             \
    X(atomic, cycles)                                                                              \
    X(atomic, reservation)                                                                         \
    X(atomic, acquire)                                                                             \
    X(dma, setup)                                                                                  \
    X(wake, latency)                                                                               \
    X(energy, chip_milliwatts)                                                                     \
    X(energy, cluster_milliwatts)                                                                  \
    X(energy, instruction)                                                                         \
    X(energy, busy_cycle)                                                                          \
    X(energy, network_byte)                                                                        \
    X(energy, dram_byte)                                                                           \
    X(energy, link_byte)                                                                           \
    X(energy, l2_access)                                                                           \
    X(energy, prefetch)                                                                            \
    X(energy, fetch_miss)                                                                          \
    X(energy, misprediction)                                                                       \
    X(model, quantum)

/* The keys whose values are words. */
enum network_topology { TOPOLOGY_TORUS, TOPOLOGY_MESH, TOPOLOGY_RING, TOPOLOGY_CROSSBAR };
enum multiplier { MULTIPLIER_PIPELINED, MULTIPLIER_ITERATIVE };
enum cluster_memory { CLUSTER_SCRATCH, CLUSTER_DRAM };
enum replacement { REPLACE_LRU, REPLACE_RANDOM };
enum l2_sharing { L2_PRIVATE, L2_CLUSTER, L2_SLICED };
enum protocol { PROTOCOL_DIRECTORY, PROTOCOL_DISTRIBUTED, PROTOCOL_BROADCAST };

struct chip {
#define X(section, key) uint32_t section##_##key;
    CHIP_PARAMETERS(X)
#undef X
    uint32_t vlen; /* a vector register's bits, or 0 */
    bool ideal;    /* an instruction takes a cycle, and all else is free */
};

/* Applies "section.key=value". Returns false if there is no such key, or no such value. */
bool chip_set(struct chip *chip, const char *setting);

/* Returns what is wrong with the chip, or NULL. */
const char *chip_fault(const struct chip *chip);

/* Whether it has any of the parts that cpu/pipeline.c models. */
bool chip_has_pipeline(const struct chip *chip);

void chip_make_ideal(struct chip *chip);

#endif
