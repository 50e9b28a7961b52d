ARCH := -march=rv64gc -mabi=lp64d -mcmodel=medany
BOARD_SOURCES := hal/boards/virt/board.c hal/riscv/semihosting.c
