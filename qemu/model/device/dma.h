/* The clusters' DMA engines. */
#ifndef MODEL_DEVICE_DMA_H
#define MODEL_DEVICE_DMA_H

#include "sim/model.h"

void dma_init(void);
/* Both return false if the transfer leaves RAM. */
bool dma_start(struct hart *hart, struct hal_device_transfer *transfer);
bool dma_wait(struct hart *hart, const struct hal_device_transfer *transfer);

#endif
