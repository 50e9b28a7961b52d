ARCH := -march=rv32im -misa-spec=2.2 -mabi=ilp32 -mcmodel=medany
BOARD_FLAGS := -DHAL_ID_ADDRESS=0xf0020000
BOARD_SOURCES := hal/boards/vexriscv/board.c hal/riscv/locked.c
include boot/bare.mk
