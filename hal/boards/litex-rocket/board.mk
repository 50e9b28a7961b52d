ARCH := $(if $(filter 0x1,$(LITEX_FPU)),-march=rv64gc -mabi=lp64d,-march=rv64imac -misa-spec=2.2 -mabi=lp64) \
    -mcmodel=medany
BOARD_DIRS += hal/boards/litex-smp
BOARD_SOURCES := hal/boards/litex-rocket/harts.c
include hal/boards/litex-smp/litex.mk
