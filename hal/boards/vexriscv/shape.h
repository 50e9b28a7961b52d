/* What shapes the runtime's code here, and so on vexriscv-model too. */
#ifndef HAL_BOARDS_VEXRISCV_SHAPE_H
#define HAL_BOARDS_VEXRISCV_SHAPE_H

#define HAL_MAX_HARTS 8
#define HAL_ARGUMENTS_MAX 2048
#define HAL_BOARD_GUARDS_STACKS 0
/* Few: each poll takes the bus from a hart that works. */
#define HAL_BOARD_SPINS 8

#endif
