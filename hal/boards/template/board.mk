# GCC 12 finds its libgcc only without _zicsr, which the older specification implies.
ARCH := -march=rv32imac -misa-spec=2.2 -mabi=ilp32 -mcmodel=medany
# The C library is built once for each value, and may use fewer extensions.
LIBC_ARCH := -march=rv32im -misa-spec=2.2 -mabi=ilp32 -mcmodel=medany
BOARD_SOURCES := $(BOARD_DIR)/board.c
include boot/bare.mk
