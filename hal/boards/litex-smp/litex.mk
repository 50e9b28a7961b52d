# What stock LiteX SoCs share. The antler command sets the LITEX_ variables, from their csr.json.
BOARD_FLAGS := $(foreach name,HARTS CLOCK_HZ UART CLINT,-DHAL_LITEX_$(name)=$(LITEX_$(name)))
BOARD_SOURCES += hal/boards/litex-smp/board.c
LINK_FLAGS += -Wl,--defsym=litex_ram=$(LITEX_RAM),--defsym=litex_ram_bytes=$(LITEX_RAM_BYTES)
include boot/bare.mk
