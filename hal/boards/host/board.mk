# Not position-independent, so that an address in a backtrace names a line by itself.
ARCH := -pthread -fno-pie $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
    -fno-omit-frame-pointer)
BOARD_FLAGS := -D_GNU_SOURCE
BOARD_SOURCES := $(wildcard hal/boards/host/*.c runtime/libc/host/*.c)
LINK_FLAGS := -no-pie -Wl,--wrap=main -Thal/boards/host/apps.ld
SYSTEM_LIBRARIES := -lm -Wl,--as-needed -latomic
SCRIPTS := hal/boards/host/apps.ld

# The heaps use the very bytes that they forbid to everybody else.
$(OUT)/runtime/memory/%.o $(OUT)/runtime/lib/tlsf.o: OWN_FLAGS += -fno-sanitize=address
