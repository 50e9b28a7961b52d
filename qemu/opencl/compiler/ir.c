#include "compiler/ir.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

LLVMModuleRef module;
LLVMTargetDataRef layout;
LLVMBuilderRef builder;

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    _Exit(EXIT_FAILURE);
}

const char *name_of(value_t value) {
    size_t length;
    return LLVMGetValueName2(value, &length);
}

void name_apart(value_t function, const char *name) {
    char *longer = zeroed(strlen(name) + sizeof ".0", 1);
    LLVMSetValueName2(function, longer, (size_t)sprintf(longer, "%s.0", name));
    free(longer);
}

char *source_name_of(value_t value) {
    return checked(strndup(name_of(value), strcspn(name_of(value), ".")));
}

struct list users_of(value_t value) {
    struct list users = {0};
    each_use (use, value)
        list_add(&users, LLVMGetUser(use));
    return users;
}

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef attribute_of(value_t function, int index, const char *name) {
    return attribute_kind(name)
               ? LLVMGetEnumAttributeAtIndex(function, index, attribute_kind(name))
               : LLVMGetStringAttributeAtIndex(function, index, name, (unsigned)strlen(name));
}

void add_attribute(value_t function, int index, const char *name) {
    LLVMContextRef context = LLVMGetGlobalContext();
    LLVMAddAttributeAtIndex(
        function, index,
        attribute_kind(name)
            ? LLVMCreateEnumAttribute(context, attribute_kind(name), 0)
            : LLVMCreateStringAttribute(context, name, (unsigned)strlen(name), "", 0));
}

void remove_attribute(value_t function_or_call, int index, const char *name) {
    bool is_call = LLVMIsACallInst(function_or_call);
    if (attribute_kind(name))
        (is_call ? LLVMRemoveCallSiteEnumAttribute
                 : LLVMRemoveEnumAttributeAtIndex)(function_or_call, index, attribute_kind(name));
    else
        (is_call ? LLVMRemoveCallSiteStringAttribute : LLVMRemoveStringAttributeAtIndex)(
            function_or_call, index, name, (unsigned)strlen(name));
}

struct list metadata_of(value_t function, const char *kind) {
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) !=
            LLVMGetMDKindID(kind, (unsigned)strlen(kind)))
            continue;
        value_t node = LLVMMetadataAsValue(LLVMGetGlobalContext(),
                                           LLVMValueMetadataEntriesGetMetadata(entries, i));
        struct list operands = {.count = LLVMGetMDNodeNumOperands(node)};
        operands.at = zeroed(operands.count, sizeof *operands.at);
        LLVMGetMDNodeOperands(node, (value_t *)operands.at);
        return operands;
    }
    return (struct list){0};
}

value_t word(uint64_t number) {
    return LLVMConstInt(LLVMInt64Type(), number, false);
}

type_t pointer_type(void) {
    return LLVMPointerTypeInContext(LLVMGetGlobalContext(), 0);
}

uint64_t size_of(type_t type) {
    return LLVMABISizeOfType(layout, type);
}

uint64_t reserve(uint64_t *size, uint64_t bytes, uint64_t alignment) {
    uint64_t offset = (*size + alignment - 1) & -alignment;
    *size = offset + bytes;
    return offset;
}

void build_before(value_t instruction) {
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMSetCurrentDebugLocation2(builder, NULL);
}

void build_at_end(block_t block) {
    LLVMPositionBuilderAtEnd(builder, block);
    LLVMSetCurrentDebugLocation2(builder, NULL);
}

void move_here(value_t instruction) {
    LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilder(builder, instruction);
}

value_t build_offset(value_t pointer, uint64_t bytes) {
    return LLVMBuildInBoundsGEP2(builder, LLVMInt8Type(), pointer, (value_t[]){word(bytes)}, 1, "");
}

value_t build_runtime_call(const char *name, type_t result, value_t *arguments, unsigned count) {
    value_t function = LLVMGetNamedFunction(module, name);
    if (!function) {
        type_t types[count + 1];
        for (unsigned i = 0; i < count; i++)
            types[i] = LLVMTypeOf(arguments[i]);
        function = LLVMAddFunction(module, name, LLVMFunctionType(result, types, count, false));
        add_attribute(function, OF_FUNCTION, "nounwind");
    }
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count,
                          "");
}
