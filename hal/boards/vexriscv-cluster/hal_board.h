/* The vexriscv board, with its 8 cores in two clusters. Each has a banked scratchpad off the shared
 * bus, and a DMA engine. qemu/antler/soc/cluster.py is that hardware. */
#ifndef HAL_BOARDS_VEXRISCV_CLUSTER_HAL_BOARD_H
#define HAL_BOARDS_VEXRISCV_CLUSTER_HAL_BOARD_H

#include "hal/boards/vexriscv/hal_board.h"

#define HAL_BOARD_CLUSTER_HARTS 4
#define HAL_BOARD_SCRATCH_SIZE (128 << 10)
#define HAL_BOARD_HAS_DMA 1
#define HAL_BOARD_HAS_WAKE_UNIT 1

#define hal_board_hart_online(self) hal_join_wake_unit()
void hal_join_wake_unit(void);

#endif
