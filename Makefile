# A thin front for the antler command: `make run HARTS=64` is `antler run --harts 64`.

root := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
.DEFAULT_GOAL := help

# Every variable on the command line, and none from the environment, is passed on as it was typed.
given := $(foreach name,$(.VARIABLES),$(if $(filter command line,$(origin $(name))),$(name)))
unexport $(given)
comma := ,
quote = '$(subst ','\'',$1)'
pass = $(foreach name,$1,$(call quote,--$(name)=$(value $(name))))
antler = @exec $(root)/qemu/bin/antler

commands := run debug gdbserver sweep compare image bitstream report list build install dist help
checks := test test-full lint bench
.PHONY: setup clean $(commands) $(checks)

# `make -j setup run` sets up first.
$(commands) $(checks): | $(filter setup,$(MAKECMDGOALS))

setup:
	@$(root)/qemu/setup.sh $(if $(filter $(checks),$(MAKECMDGOALS)),test) \
	    $(if $(filter test-full,$(MAKECMDGOALS)),full) \
	    $(if $(filter debug gdbserver,$(MAKECMDGOALS)),debug) $(filter bench bitstream,$(MAKECMDGOALS)) \
	    $(if $(filter BOARD,$(given)),$(filter vexriscv,$(subst $(comma), ,$(value BOARD))))

$(commands):
	$(antler) $@ $(call pass,$(given))

$(checks):
	@$(root)/tests/run.sh $@ $(call pass,$(given))

# Keeps .cache, with newlib and the Python environment.
clean:
	rm -rf $(root)/build
