# GCC 12 finds its libgcc only without _zicsr, which the older specification implies.
ARCH := -march=rv32imac -misa-spec=2.2 -mabi=ilp32 -mcmodel=medany
# Shared with the soft cores.
LIBC_ARCH := -march=rv32im -misa-spec=2.2 -mabi=ilp32 -mcmodel=medany
BOARD_DIRS := hal/boards/virt
BOARD_SOURCES := hal/boards/virt/board.c hal/boards/virt/harts.c hal/riscv/semihosting.c
include boot/bare.mk
