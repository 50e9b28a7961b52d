# What every bare-metal board shares. Its board.mk sets ARCH, and includes this.

LIBC_ARCH ?= $(ARCH)
NEWLIB_RECIPE := runtime/libc/newlib/build.sh runtime/libc/include/machine/_types.h
# Debian builds glibc for rv64gc alone.
SUITS_GLIBC := $(and $(filter -march=rv64gc% -march=rv64imafdc%,$(ARCH)),$(filter -mabi=lp64d,$(ARCH)))
GLIBC := $(if $(SUITS_GLIBC),$(dir $(wildcard /usr/riscv64-linux-gnu/lib/libm.a)))
LIBC_ID := $(firstword $(shell echo $(LIBC_ARCH) $(GLIBC) | cat - $(NEWLIB_RECIPE) | cksum))
LIBC := $(CACHE)/newlib/$(patsubst -march=%,%,$(filter -march=%,$(LIBC_ARCH)))-$(TOOLCHAIN_ID)-$(LIBC_ID)

BOARD_FLAGS += -D__DYNAMIC_REENT__ -isystem runtime/libc/include -isystem $(LIBC)/include
BOARD_FLAGS += -Bruntime/openmp/driver/ -specs=openmp.specs
# Or another file's thread-local variable is reached through the GOT.
BOARD_FLAGS += -ftls-model=local-exec
# Without the A extension an atomic store must take a lock: see runtime/libc/compiler/atomic.c.
ifeq ($(filter __riscv_atomic,$(shell $(CROSS_COMPILE)gcc $(ARCH) -dM -E -xc /dev/null)),)
BOARD_FLAGS += -fno-inline-atomics
endif
BOARD_FLAGS += -include hal/riscv/builtins.h
BOARD_SOURCES += $(wildcard boot/*.[cS] runtime/libc/newlib/*.c) hal/riscv/switch.S hal/riscv/context.c \
    hal/riscv/pmp.S
INTERRUPT_SOURCES := $(wildcard hal/riscv/irq/*.[cS])
LINK_FLAGS += -nostdlib -static $(BOARD_DIRS:%=-L%) -L$(LIBC)/lib \
    $(if $(RUNS_IN_ROM),-Llinker/rom) -Llinker -Tlinker/antler.ld
BOARD_FLAGS += $(if $(RUNS_IN_ROM),-DHAL_BOOT_HART=$(or $(BOOT_HART),0))
SYSTEM_LIBRARIES := -Wl,--start-group -lantler-posix -lantler-irq -lm -lc -lgcc -Wl,--end-group
SCRIPTS := $(wildcard linker/*.ld linker/*/*.ld) $(wildcard $(BOARD_DIRS:%=%/memory.ld))
ON_DEMAND_SOURCES := $(wildcard $(patsubst %,runtime/libc/%/*.c,convert files posix proxy pthread compiler \
    math/$(if $(GLIBC),glibc,newlib)))
HEADERS := $(LIBC)/ready $(wildcard runtime/libc/include/*.h runtime/libc/include/*/*.h)

$(LIBC)/ready:
	$(if $(SUITS_GLIBC),$(if $(GLIBC),,echo "antler: without Debian's libc6-dev-riscv64-cross," \
	    "which 'make setup' installs, programs get newlib's less exact libm" >&2))
	runtime/libc/newlib/build.sh "$(CROSS_COMPILE)" "$(LIBC_ARCH)" $(LIBC) $(CACHE)/sources $(GLIBC)
