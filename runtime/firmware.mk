# Builds a board's runtime library and benchmark image into $(OUT).
#
# The antler command runs this, under a lock, with BOARD, OUT, LIBC and CROSS_COMPILE set. Other
# runs may be reading what it replaces, so each product appears by a rename.

include hal/boards/$(BOARD)/board.mk

CC := $(CROSS_COMPILE)gcc
AR := $(CROSS_COMPILE)ar

# What a user's program is compiled and linked with too.
TARGET_FLAGS := $(ARCH) -D__DYNAMIC_REENT__ -ffunction-sections -fdata-sections \
    -Iruntime/include -Iapps/include -Ihal/boards/$(BOARD) -I. -isystem $(LIBC)/include
LINK_FLAGS := -nostdlib -static -Lhal/boards/$(BOARD) -L$(OUT) -L$(LIBC)/lib -Tlinker/antler.ld \
    -Wl,--gc-sections,--orphan-handling=error
LIBRARIES := -Wl,--whole-archive -lantler -Wl,--no-whole-archive \
    -Wl,--start-group -lm -lc -lgcc -Wl,--end-group

# No fused multiply-add unless written as one, so that results are the same on every board. No
# scheduling before register allocation: on these simple cores it only causes spills.
OWN_FLAGS := -std=gnu11 -O2 -g -Wall -Wextra -Werror -ffp-contract=off -fno-math-errno \
    -fno-schedule-insns -fdebug-prefix-map="$(CURDIR)"=.

objects = $(patsubst %,$(OUT)/%.o,$(basename $(sort $1)))
RUNTIME := $(call objects,$(wildcard boot/*.[cS] hal/drivers/*.c runtime/*/*.c) $(BOARD_SOURCES))
APPS := $(call objects,$(wildcard apps/*/*.c apps/*/*/*.c))

all: $(OUT)/antler.elf $(OUT)/libapps.a

# Rewritten only if it would differ, and everything depends on it.
define SETTINGS
compile $(TARGET_FLAGS)
link $(LINK_FLAGS)
libraries $(LIBRARIES)
own $(OWN_FLAGS)
endef
define remember
ifneq ($$(file <$(OUT)/$1),$$($2))
$$(file >$(OUT)/$1,$$($2))
endif
endef
OBJECTS := $(RUNTIME) $(APPS)
$(eval $(call remember,settings,SETTINGS))
$(eval $(call remember,objects,OBJECTS))

$(LIBC)/ready:
	runtime/libc/build-newlib.sh "$(CROSS_COMPILE)" "$(ARCH)" $(LIBC)

$(OUT)/%.o: %.c $(OUT)/settings $(LIBC)/ready
	@mkdir -p $(@D)
	$(CC) $(TARGET_FLAGS) $(OWN_FLAGS) -MMD -MP -c $< -o $@

$(OUT)/%.o: %.S $(OUT)/settings
	@mkdir -p $(@D)
	$(CC) $(TARGET_FLAGS) $(OWN_FLAGS) -MMD -MP -c $< -o $@

$(OUT)/libantler.a: $(RUNTIME)
$(OUT)/libapps.a: $(APPS)
$(OUT)/libantler.a $(OUT)/libapps.a: $(OUT)/objects
	rm -f $@.new && $(AR) qcsD $@.new $(filter %.o,$^) && mv $@.new $@

$(OUT)/antler.elf: $(OUT)/libantler.a $(OUT)/libapps.a linker/antler.ld hal/boards/$(BOARD)/memory.ld
	$(CC) $(ARCH) $(LINK_FLAGS) -Wl,--whole-archive -lapps $(LIBRARIES) -o $@.new && mv $@.new $@

.DELETE_ON_ERROR:
-include $(OBJECTS:.o=.d)
