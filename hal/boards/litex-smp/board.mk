ARCH := -march=rv32ima -misa-spec=2.2 -mabi=ilp32 -mcmodel=medany
LIBC_ARCH := -march=rv32im -misa-spec=2.2 -mabi=ilp32 -mcmodel=medany
BOARD_SOURCES := hal/boards/litex-smp/harts.c
# GCC has no libgcc for rv32ima, and would take one that does not multiply.
LINK_FLAGS := -L$(dir $(shell $(CROSS_COMPILE)gcc $(LIBC_ARCH) -print-libgcc-file-name))
include hal/boards/litex-smp/litex.mk
