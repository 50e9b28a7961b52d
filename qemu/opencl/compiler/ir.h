/* The module that is being compiled, and helpers over LLVM's C interface. The compiler is a short
 * process, so it frees nothing. */
#ifndef OPENCL_COMPILER_IR_H
#define OPENCL_COMPILER_IR_H

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/containers.h"

typedef LLVMValueRef value_t;
typedef LLVMBasicBlockRef block_t;
typedef LLVMTypeRef type_t;

enum { LOCAL_SPACE = 3 }; /* as Clang numbers it for the target that libclc is built for */

extern LLVMModuleRef module;
extern LLVMTargetDataRef layout;
extern LLVMBuilderRef builder;

/* The current one may be erased or moved. */
#define each_linked(type, name, first, next)                                                       \
    for (type name = first, name##_next = NULL; name && (name##_next = next(name), true);          \
         name = name##_next)
#define each_function(name)                                                                        \
    each_linked (value_t, name, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define each_global(name) each_linked (value_t, name, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define each_block(name, function)                                                                 \
    each_linked (block_t, name, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define each_instruction(name, block)                                                              \
    each_linked (value_t, name, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
/* A null value has none. */
#define each_use(name, value) each_linked (LLVMUseRef, name, first_use(value), LLVMGetNextUse)

static inline LLVMUseRef first_use(value_t value) {
    return value ? LLVMGetFirstUse(value) : NULL;
}

/* Puts the message in the build log, and ends. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

const char *name_of(value_t value);
/* Adds a suffix, which the analyses leave out: a program may define memcpy or sinf, and LLVM's own
 * calls of those must not find it. */
void name_apart(value_t function, const char *name);
char *source_name_of(value_t value);
struct list users_of(value_t value);

enum { OF_FUNCTION = LLVMAttributeFunctionIndex }; /* a parameter's index counts from 1 */
LLVMAttributeRef attribute_of(value_t function, int index, const char *name);
void add_attribute(value_t function, int index, const char *name);
void remove_attribute(value_t function_or_call, int index, const char *name);

/* The operands of a function's metadata of that kind, if it has any. */
struct list metadata_of(value_t function, const char *kind);

value_t word(uint64_t number);
type_t pointer_type(void);
uint64_t size_of(type_t type);
/* Makes room at the end of `*size` bytes, and returns its offset. */
uint64_t reserve(uint64_t *size, uint64_t bytes, uint64_t alignment);

/* These leave the builder without a source line. */
void build_before(value_t instruction);
void build_at_end(block_t block);
void move_here(value_t instruction);
value_t build_offset(value_t pointer, uint64_t bytes);
/* Of a function in runtime/opencl, which is declared by the arguments' types. */
value_t build_runtime_call(const char *name, type_t result, value_t *arguments, unsigned count);

#endif
