# Builds the chip model as a plugin for one version of QEMU's plugin interface, into $(OUT).

SOURCES := $(wildcard qemu/model/*/*.c)

$(OUT)/model.so: $(SOURCES) $(wildcard qemu/model/*/*.h) hal/device.h hal/events.h qemu/model/model.mk
	cc -std=gnu11 -O2 -flto -flto-partition=one -g -Wall -Wextra -Werror -pthread -shared -fPIC -fvisibility=hidden -I. -iquote qemu/model \
	    -DPLUGIN_INTERFACE=$(PLUGIN_INTERFACE) $(SOURCES) -o $@.new && mv $@.new $@
