# rocket-model includes this, with HAS_RTL = 0.
HAS_RTL ?= 1
ARCH := -march=rv64gc -mabi=lp64d -mcmodel=medany
BOARD_FLAGS := -DHAL_ROCKET_HAS_RTL=$(HAS_RTL)
BOARD_SOURCES := $(addprefix hal/boards/rocket/,board.c migrate.c suspend.S) hal/riscv/semihosting.c
include boot/bare.mk
