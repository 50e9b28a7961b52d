/* DRAM: its channels, and the way between them and a cluster. Lines are dealt to the channels in
 * turn. If the network's links contend, each channel's controller sits at a router. */
#ifndef MODEL_MEMORY_DRAM_H
#define MODEL_MEMORY_DRAM_H

#include "network/network.h"

enum dram_way { DRAM_READ, DRAM_WRITE };

/* For which lines have queued for a channel, by way. */
extern uint64_t dram_wait_cycles[2] __attribute__((visibility("hidden")));

void dram_init(void);
/* Returns when the line has reached that cluster. */
uint64_t dram_read(unsigned cluster, uint64_t line, uint64_t time);
/* Returns when the line has left it. */
uint64_t dram_write(unsigned cluster, uint64_t line, uint64_t time);
/* Appends the tables between DRAM and a cluster's port to a stream's path, and returns its end. */
struct reservation_table **dram_path(struct reservation_table **path, unsigned cluster,
                                     enum dram_way way);

#endif
