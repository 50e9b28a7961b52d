# Builds the host's half of the OpenCL platform into $(OUT): the ICD, and the compiler of kernels
# with its built-in functions. LLVM is the folder of that installation, and CLANG_FLAGS are those
# of every OpenCL source.

.DEFAULT_GOAL := $(GOAL)

FLAGS := -std=gnu11 -D_GNU_SOURCE -O2 -g -Wall -Wextra -Werror -I. -iquote qemu/opencl
HEADERS := $(wildcard qemu/opencl/*/*.h) runtime/opencl/request.h qemu/opencl/opencl.mk
objects = $(patsubst qemu/opencl/%.c,$(OUT)/objects/%.o,$(wildcard qemu/opencl/$1/*.c qemu/opencl/common/*.c))
BUILT_INS := $(wildcard runtime/opencl/builtins/*.cl)

icd: $(OUT)/libantler-opencl.so
compiler: $(OUT)/compiler $(OUT)/builtins.bc

$(OUT)/objects/icd/%.o $(OUT)/objects/common/%.o: FLAGS += -fPIC -fvisibility=hidden -pthread
$(OUT)/objects/compiler/%.o: FLAGS += -isystem $(LLVM)/include
$(OUT)/objects/%.o: qemu/opencl/%.c $(HEADERS)
	@mkdir -p $(@D)
	cc $(FLAGS) -c $< -o $@.new && mv $@.new $@

# Its threads live as long as the process, so it is never unloaded.
$(OUT)/libantler-opencl.so: $(call objects,icd)
	cc -shared -pthread -Wl,-z,defs,-z,nodelete,-Bsymbolic $^ -o $@.new && mv $@.new $@

$(OUT)/compiler: $(call objects,compiler)
	cc $^ -L$(LLVM)/lib -Wl,-rpath,$(LLVM)/lib -lLLVM -o $@.new && mv $@.new $@

$(OUT)/builtins.bc: $(BUILT_INS) runtime/opencl/builtins/types.h qemu/antler/opencl/clang.py
	printf '#include "%s"\n' opencl-c.h $(BUILT_INS) | $(LLVM)/bin/clang $(CLANG_FLAGS) -Werror - -o $@.new
	mv $@.new $@
