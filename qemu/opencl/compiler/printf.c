/* Replaces each call of printf by one of ant__cl_printf(), since C's variable arguments have no
 * place for vectors. */
#include "compiler/compiler.h"

enum { FIELDS = 4 }; /* of a struct ant_cl_printed */

static void describe_argument(value_t *fields, type_t type, uint64_t offset) {
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    type_t element = is_vector ? LLVMGetElementType(type) : type;
    LLVMTypeKind kind = LLVMGetTypeKind(element);
    uint64_t numbers[FIELDS] = {offset, size_of(element), is_vector ? LLVMGetVectorSize(type) : 1,
                                kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind};
    for (size_t i = 0; i < FIELDS; i++)
        fields[i] = LLVMConstInt(LLVMInt32Type(), numbers[i], false);
}

static void lower_call(value_t call) {
    unsigned count = LLVMGetNumArgOperands(call) - 1;
    type_t types[count + 1];
    value_t fields[FIELDS * count + 1];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(LLVMGetOperand(call, i + 1));
    type_t record = LLVMStructType(types, count, false);
    value_t caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
    build_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(caller)));
    value_t values = LLVMBuildAlloca(builder, record, "");

    LLVMPositionBuilderBefore(builder, call);
    for (unsigned i = 0; i < count; i++) {
        uint64_t offset = LLVMOffsetOfElement(layout, record, i);
        describe_argument(&fields[FIELDS * i], types[i], offset);
        LLVMBuildStore(builder, LLVMGetOperand(call, i + 1), build_offset(values, offset));
    }
    value_t described = LLVMConstArray2(LLVMInt32Type(), fields, FIELDS * count);
    value_t table = LLVMAddGlobal(module, LLVMTypeOf(described), "printf.arguments");
    LLVMSetInitializer(table, described);
    LLVMSetGlobalConstant(table, true);

    value_t arguments[] = {LLVMGetOperand(call, 0), table, word(count), values};
    LLVMReplaceAllUsesWith(call, build_runtime_call("ant__cl_printf", LLVMInt32Type(), arguments,
                                                    sizeof arguments / sizeof *arguments));
    LLVMInstructionEraseFromParent(call);
}

void lower_printf(void) {
    value_t function = LLVMGetNamedFunction(module, "printf");
    each_use (use, function)
        lower_call(LLVMGetUser(use));
}
