# Builds the chip model as a plugin for one version of QEMU's plugin interface, into $(OUT).

SOURCES := $(wildcard qemu/model/*.c qemu/model/*/*.c)

$(OUT)/model.so: $(SOURCES) $(wildcard qemu/model/*.h qemu/model/*/*.h) hal/device.h qemu/model/model.mk
	cc -std=gnu11 -O2 -flto -g -Wall -Wextra -Werror -pthread -shared -fPIC -fvisibility=hidden -I. \
	    -DPLUGIN_INTERFACE=$(PLUGIN_INTERFACE) $(SOURCES) -o $@.new && mv $@.new $@
