ARCH := -march=rv64gc -mabi=lp64d -mcmodel=medany
BOARD_SOURCES := hal/boards/virt/board.c hal/boards/virt/harts.c hal/riscv/semihosting.c
include boot/bare.mk
