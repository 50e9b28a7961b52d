# What every bare-metal board shares. Its board.mk sets ARCH, and includes this.

LIBC_ARCH ?= $(ARCH)
LIBC := $(CACHE)/newlib/$(patsubst -march=%,%,$(filter -march=%,$(LIBC_ARCH)))-$(TOOLCHAIN_ID)

BOARD_FLAGS += -D__DYNAMIC_REENT__ -isystem $(LIBC)/include
BOARD_SOURCES += $(wildcard boot/*.[cS] runtime/libc/*.c) hal/riscv/switch.S hal/riscv/context.c
LINK_FLAGS += -nostdlib -static $(BOARD_DIRS:%=-L%) -L$(LIBC)/lib -Tlinker/antler.ld \
    -Wl,--orphan-handling=error
SYSTEM_LIBRARIES := -Wl,--start-group -lm -lc -lgcc -Wl,--end-group
SCRIPTS := linker/antler.ld $(wildcard $(BOARD_DIRS:%=%/memory.ld))
HEADERS := $(LIBC)/ready

$(LIBC)/ready:
	runtime/libc/build-newlib.sh "$(CROSS_COMPILE)" "$(LIBC_ARCH)" $(LIBC)
