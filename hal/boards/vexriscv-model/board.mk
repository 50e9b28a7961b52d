ARCH := -march=rv32im -misa-spec=2.2 -mabi=ilp32 -mcmodel=medany
BOARD_DIRS += hal/boards/vexriscv
BOARD_SOURCES := hal/boards/virt/board.c hal/boards/vexriscv-model/harts.c hal/riscv/locked.c \
    hal/riscv/semihosting.c
include boot/bare.mk
