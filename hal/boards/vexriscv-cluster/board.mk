BOARD_DIRS += hal/boards/vexriscv
include hal/boards/vexriscv/board.mk
BOARD_SOURCES += hal/boards/vexriscv-cluster/board.c
