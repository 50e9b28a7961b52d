/* A shared bus, which takes the place of scratch, network and data cache. */
#ifndef MODEL_MEMORY_BUS_H
#define MODEL_MEMORY_BUS_H

#include "sim/model.h"

enum bus_use { BUS_LOAD, BUS_STORE, BUS_FETCH };
void bus_init(void);
/* Charges what it takes on a free bus. Any wait for the bus is charged later. */
void bus_request(struct hart *hart, enum bus_use use);
/* Lets other harts run until all of this one's waits are known and charged. */
void bus_catch_up(struct hart *hart);

#endif
