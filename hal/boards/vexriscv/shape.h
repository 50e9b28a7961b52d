/* The settings that change the runtime's code. vexriscv-model shares them, to run the same code. */
#ifndef HAL_BOARDS_VEXRISCV_SHAPE_H
#define HAL_BOARDS_VEXRISCV_SHAPE_H

#define HAL_MAX_HARTS 8
#define HAL_ARGUMENTS_MAX 2048
#define HAL_BOARD_GUARDS_STACKS 0
/* Few: each poll takes the bus from a hart that works. */
#define HAL_BOARD_SPINS 8

#endif
