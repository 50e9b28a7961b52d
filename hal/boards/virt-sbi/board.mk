ARCH := -march=rv64gc -mabi=lp64d -mcmodel=medany
BOARD_FLAGS := -DHAL_SUPERVISOR
BOARD_DIRS += hal/boards/virt
BOARD_SOURCES := hal/boards/virt/board.c hal/boards/virt-sbi/harts.c hal/riscv/semihosting.c
include boot/bare.mk
