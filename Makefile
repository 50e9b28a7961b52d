# A thin front for the antler command: `make run HARTS=64` is `antler run --harts 64`.

.DEFAULT_GOAL := help

# Every variable on the command line, and none from the environment, is passed on as it was typed.
given := $(foreach name,$(.VARIABLES),$(if $(filter command line,$(origin $(name))),$(name)))
unexport $(given)
comma := ,
hash := \#
quote = '$(subst ','\'',$1)'
pass = $(foreach name,$1,$(call quote,--$(name)=$(value $(name))))

# This file is last in MAKEFILE_LIST, but its path may have spaces: drop words until it is found.
root := $(call quote,$(shell rest=$(call quote,$(MAKEFILE_LIST)); \
    until folder=$${rest%"$${rest$(hash)$(hash)*/}"}.; [ -f "$$folder/qemu/bin/antler" ]; do \
        case $$rest in (*' '*) rest=$${rest$(hash)* } ;; (*) break ;; esac; \
    done; printf %s "$$folder"))
antler = @exec $(root)/qemu/bin/antler

cxx_sources = $(if $(filter SRC,$(given)),$(filter %.cc %.cpp %.cxx %.c++ %.C,$(value SRC)))

commands := run debug gdbserver sweep compare opencl image bitstream report list build install dist help
checks := test test-full lint bench figures
.PHONY: setup clean $(commands) $(checks)

# `make -j setup run` sets up first.
$(commands) $(checks): | $(filter setup,$(MAKECMDGOALS))

setup:
	@$(root)/qemu/setup.sh $(if $(filter $(checks),$(MAKECMDGOALS)),test) \
	    $(if $(filter test-full,$(MAKECMDGOALS)),full) \
	    $(if $(filter debug gdbserver,$(MAKECMDGOALS)),debug) $(filter bitstream,$(MAKECMDGOALS)) \
	    $(if $(filter opencl install,$(MAKECMDGOALS)),opencl) \
	    $(if $(filter install,$(MAKECMDGOALS))$(cxx_sources),c++) \
	    $(if $(filter BOARD,$(given)),$(filter vexriscv rocket,$(subst -cluster,,$(subst $(comma), ,$(value BOARD)))))

$(commands):
	$(antler) $@ $(call pass,$(given))

$(checks):
	@$(root)/tests/run.sh $@ $(call pass,$(given))

# Keeps .cache, with newlib and the Python environment.
clean:
	rm -rf $(root)/build
