# Builds a board's runtime library and benchmark image into $(OUT).
#
# The antler command runs this, under a lock, with BOARD, BOARD_DIR, OUT, CACHE, CROSS_COMPILE,
# TOOLCHAIN_ID and PYTHON set, and VECTOR if board.toml says so. Other runs may be reading what it
# replaces, and it may be killed, so each product is written as $@.new and then renamed. Every child
# inherits the lock, so no two builds ever write the same draft.

# `parts` is only the libraries and the sources in PARTS, for an image of a few apps.
.DEFAULT_GOAL := $(or $(GOAL),all)

# Where hal_board.h and memory.ld are looked for.
BOARD_DIRS := $(BOARD_DIR)
include $(BOARD_DIR)/board.mk

ifdef VECTOR
BOARD_FLAGS += -DHAL_VECTOR
BOARD_SOURCES += hal/riscv/vector.S
VECTOR_LOOPS := $(wildcard apps/*/rvv.S apps/*/*/rvv.S)
endif

CC := $(CROSS_COMPILE)gcc
AR := $(CROSS_COMPILE)ar

# What a user's program is compiled and linked with too.
TARGET_FLAGS := $(ARCH) -ffunction-sections -fdata-sections -Iruntime/include -Iapps/include \
    $(BOARD_DIRS:%=-I%) -I. $(BOARD_FLAGS)
LINK_FLAGS += -L$(OUT) -Wl,--gc-sections
LIBRARIES := -Wl,--whole-archive -lantler -Wl,--no-whole-archive -lgomp -lantler-irq $(SYSTEM_LIBRARIES)

# No fused multiply-add unless written as one, so that results are the same on every board. No
# scheduling before register allocation: on these simple cores it only causes spills.
OWN_FLAGS := -std=gnu11 -O2 -g -Wall -Wextra -Werror -ffp-contract=off -fno-math-errno \
    -fno-schedule-insns -fdebug-prefix-map="$(CURDIR)"=. -DHAL_BOARD_NAME='"$(BOARD)"'

objects = $(patsubst %,$(OUT)/%.o,$(basename $(sort $1)))
CORE := $(wildcard hal/drivers/*.c runtime/init/*/*.c \
    $(patsubst %,runtime/%/*.c,lib kernel memory sync ipc tasks threads debug init))
PORTABLE := $(CORE) $(wildcard runtime/report/*.c runtime/libc/*.c)
RUNTIME := $(call objects,$(PORTABLE) $(BOARD_SOURCES))
# Linked only if called for, so a program may use the same names for things of its own.
ON_DEMAND := $(call objects,$(ON_DEMAND_SOURCES))
# Linked only if called for too: a program that uses no interrupt runs with them masked.
INTERRUPTS := $(call objects,$(wildcard runtime/*/irq/*.c) $(INTERRUPT_SOURCES))
OPENMP := $(call objects,$(wildcard runtime/openmp/*.c))
APPS := $(call objects,$(wildcard apps/*/*.c apps/*/*/*.c) $(VECTOR_LOOPS))

all: $(OUT)/antler.elf $(OUT)/libapps.a
headers: $(HEADERS)

# For CFLAGS=-nolibc: what needs no C library, and the little that stands in for one.
WITHOUT_LIBC := $(call objects,$(addprefix nolibc/,$(wildcard runtime/libc/minimal/*.c) \
    runtime/libc/compiler/atomic.c \
    $(CORE) $(filter boot/% hal/% $(BOARD_DIR)/%,$(BOARD_SOURCES))))
nolibc: $(OUT)/nolibc/libantler.a $(OUT)/libantler-irq.a

# The kernel under a Linux program, which takes a few functions from the C library.
LINUX := $(call objects,$(wildcard runtime/linux/*.c runtime/linux/*/*.c) runtime/libc/summary.c \
    hal/riscv/user.c hal/riscv/user_trap.S $(CORE) $(filter boot/% hal/%,$(BOARD_SOURCES)))
linux: $(OUT)/linux/antler.elf

# An OpenCL device: an ordinary program, whose own code counts as the runtime's.
OPENCL := $(call objects,$(wildcard runtime/opencl/*.c))
opencl: $(OUT)/opencl/antler.elf
$(OUT)/runtime/opencl/check_points.o: OWN_FLAGS += -fno-ipa-icf # the model tells them by address

# Rewritten only if it would differ, and everything depends on it.
define SETTINGS
compile $(TARGET_FLAGS)
link $(LINK_FLAGS)
libraries $(LIBRARIES)
nolibc -Wl,--whole-archive -l:nolibc/libantler.a -Wl,--no-whole-archive -lantler-irq -lgcc
own $(OWN_FLAGS)
endef
define remember
ifneq ($$(file <$(OUT)/$1),$$($2))
$$(file >$(OUT)/$1.new,$$($2))
$$(shell mv $(OUT)/$1.new $(OUT)/$1)
endif
endef
OBJECTS := $(sort $(RUNTIME) $(INTERRUPTS) $(ON_DEMAND) $(OPENMP) $(APPS) $(WITHOUT_LIBC) $(LINUX) $(OPENCL))
$(eval $(call remember,settings,SETTINGS))
$(eval $(call remember,objects,OBJECTS))

# The list of headers is renamed first, so that no object is ever without one.
define compile
@mkdir -p $(@D)
$(CC) $(TARGET_FLAGS) $(OWN_FLAGS) $1 -MMD -MP -MT $@ -MF $(@:.o=.d).new -c $< -o $@.new
@mv $(@:.o=.d).new $(@:.o=.d) && mv $@.new $@
endef

include $(wildcard apps/*/*/*.mk)

# These may give single objects flags of their own.
RULES := runtime/firmware.mk $(BOARD_DIR)/board.mk

$(OUT)/%.o: %.c $(OUT)/settings $(RULES) $(HEADERS)
	$(call compile)

$(OUT)/%.o: %.S $(OUT)/settings $(RULES)
	$(call compile)

# Seldom timed, and a port may have only 128 KiB.
SMALL := $(addprefix runtime/,init/% libc/small/% report/report report/format kernel/panic \
    kernel/deadlock) apps/harness/%
$(addprefix $(OUT)/,$(SMALL:=.o)): OWN_FLAGS += -Os

# For size, with shared prologues. Freestanding, or GCC makes memset's loop a call to memset.
FOR_SIZE := -Os -msave-restore -fno-move-loop-invariants -fno-tree-loop-im -fno-inline-small-functions
$(OUT)/nolibc/%.o: %.c $(OUT)/settings $(RULES) $(HEADERS)
	$(call compile,$(FOR_SIZE) -ffreestanding)

$(OUT)/nolibc/%.o: %.S $(OUT)/settings $(RULES)
	$(call compile)

# The apps' own names go out of sight, so that none can clash with one in a user's app.
$(OUT)/apps.o: $(APPS) $(OUT)/objects runtime/firmware.mk
	$(CC) $(ARCH) -r -nostdlib $(APPS) -o $@.new
	$(CROSS_COMPILE)objcopy -w -G main -G '!ant__app_*' -G 'ant_*' $@.new && mv $@.new $@

$(OUT)/libantler.a: $(RUNTIME)
$(OUT)/libapps.a: $(OUT)/apps.o
$(OUT)/libantler-posix.a: $(ON_DEMAND)
$(OUT)/libantler-irq.a: $(INTERRUPTS)
$(OUT)/libgomp.a: $(OPENMP)
ARCHIVES := $(patsubst %,$(OUT)/lib%.a,antler antler-irq antler-posix gomp apps)
parts: $(filter-out %/libapps.a,$(ARCHIVES)) $(call objects,$(PARTS))
$(OUT)/nolibc/libantler.a: $(WITHOUT_LIBC)
$(OUT)/linux/libantler.a: $(LINUX)
$(OUT)/opencl/libantler.a: $(OPENCL)
$(ARCHIVES) $(patsubst %,$(OUT)/%/libantler.a,nolibc linux opencl): $(OUT)/objects
	@mkdir -p $(@D)
	rm -f $@.new && $(AR) qcsD $@.new $(filter %.o,$^) && mv $@.new $@

$(OUT)/antler.elf: $(ARCHIVES) $(SCRIPTS)
	$(CC) $(ARCH) $(LINK_FLAGS) -Wl,--whole-archive -lapps $(LIBRARIES) -o $@.new && mv $@.new $@

$(OUT)/linux/antler.elf: $(OUT)/linux/libantler.a $(OUT)/libantler-irq.a $(OUT)/libantler-posix.a $(SCRIPTS)
	$(CC) $(ARCH) $(LINK_FLAGS) -Wl,--whole-archive $< -Wl,--no-whole-archive $(SYSTEM_LIBRARIES) \
	    -o $@.new && mv $@.new $@

$(OUT)/opencl/antler.elf: $(OUT)/opencl/libantler.a $(filter-out %/libapps.a,$(ARCHIVES)) $(SCRIPTS)
	$(CC) $(ARCH) $(LINK_FLAGS) -u ant__cl_exports -u ant__cl_code -Wl,--whole-archive $< \
	    $(LIBRARIES) -o $@.new && mv $@.new $@

-include $(OBJECTS:.o=.d) $(patsubst %.o,%.d,$(call objects,$(PARTS)))
