# The antler command sets the LITEX_ variables, from the SoC's csr.json.
ARCH := -march=rv32ima -misa-spec=2.2 -mabi=ilp32 -mcmodel=medany
LIBC_ARCH := -march=rv32im -misa-spec=2.2 -mabi=ilp32 -mcmodel=medany
BOARD_FLAGS := $(foreach name,HARTS CLOCK_HZ UART CLINT,-DHAL_LITEX_$(name)=$(LITEX_$(name)))
BOARD_SOURCES := hal/boards/litex-smp/board.c
LINK_FLAGS := -Wl,--defsym=litex_ram=$(LITEX_RAM),--defsym=litex_ram_bytes=$(LITEX_RAM_BYTES)
# GCC has no libgcc for rv32ima, and would take one that does not multiply.
LINK_FLAGS += -L$(dir $(shell $(CROSS_COMPILE)gcc $(LIBC_ARCH) -print-libgcc-file-name))
include boot/bare.mk
