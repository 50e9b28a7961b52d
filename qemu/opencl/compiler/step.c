/* Moves a kernel's code into its `step` function, whose parameters stand for all that is a
 * work-item's or a group's own: ids, private arrays and __local variables. */
#include "compiler/compiler.h"

#include <string.h>

static struct list local_variables; /* of this kernel */

static bool is_used_in(value_t value, value_t function) {
    each_use (use, value) {
        value_t user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user)
                ? LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)) == function
                : !LLVMIsAGlobalValue(user) && is_used_in(user, function))
            return true;
    }
    return false;
}

static void place_local_variables(struct kernel *kernel) {
    local_variables = (struct list){0};
    each_global (global)
        if (is_local_variable(global) && is_used_in(global, kernel->function))
            list_add(&local_variables, global);
    kernel->local_count = (unsigned)local_variables.count;
    kernel->local_offsets = zeroed(kernel->local_count, sizeof *kernel->local_offsets);
    for (size_t i = 0; i < local_variables.count; i++) {
        value_t variable = local_variables.at[i];
        kernel->local_offsets[i] =
            reserve(&kernel->local_size, size_of(LLVMGlobalGetValueType(variable)),
                    LLVMGetAlignment(variable));
    }
}

static bool is_local_pointer(type_t type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
           LLVMGetPointerAddressSpace(type) == LOCAL_SPACE;
}

static void declare(struct kernel *kernel) {
    unsigned own = kernel->argument_count;
    unsigned count = own + LOCAL_VARIABLES + kernel->local_count;
    type_t types[count];
    LLVMGetParamTypes(LLVMGlobalGetValueType(kernel->function), types);
    for (unsigned i = 0; own + i < count; i++)
        types[own + i] = i < FRAME             ? LLVMInt64Type()
                         : i < LOCAL_VARIABLES ? pointer_type()
                                               : LLVMTypeOf(local_variables.at[0]);
    kernel->step =
        LLVMAddFunction(module, "step.0", LLVMFunctionType(LLVMInt64Type(), types, count, false));
    add_attribute(kernel->step, OF_FUNCTION, "alwaysinline");
}

/* Within one step no other work-item runs, so `noalias` holds even if the kernel has barriers. But
 * not of a pointer that an earlier step may have left in memory. */
void mark_distinct_pointers(const struct kernel *kernel) {
    for (unsigned i = 0; i < LLVMCountParams(kernel->step); i++) {
        const struct argument *argument = i < kernel->argument_count ? &kernel->arguments[i] : NULL;
        bool is_distinct = argument ? argument->is_restrict || argument->is_struct ||
                                          is_local_pointer(argument->type)
                                    : i >= kernel->argument_count + FRAME;
        if (is_distinct &&
            (kernel->regions == 1 || attribute_of(kernel->step, (int)i + 1, "nocapture")))
            add_attribute(kernel->step, (int)i + 1, "noalias");
    }
}

/* Returns the constant as instructions, if it has the address of a __local variable in it. */
static value_t localised(const struct kernel *kernel, value_t value) {
    for (unsigned i = 0; i < kernel->local_count; i++)
        if (value == local_variables.at[i])
            return step_parameter(kernel, LOCAL_VARIABLES + i);
    if (!LLVMIsAConstantExpr(value))
        return value;
    unsigned count = (unsigned)LLVMGetNumOperands(value);
    value_t operands[count];
    bool has_changed = false;
    for (unsigned i = 0; i < count; i++) {
        operands[i] = localised(kernel, LLVMGetOperand(value, i));
        has_changed |= operands[i] != LLVMGetOperand(value, i);
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(value);
    if (!has_changed)
        return value;
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(value), operands[0], operands + 1,
                             count - 1, "");
    return count == 1 ? LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(value), "")
                      : LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
}

value_t build_frame_slot(struct kernel *kernel, uint64_t size, uint64_t alignment) {
    if (alignment > kernel->frame_alignment)
        kernel->frame_alignment = alignment;
    return build_offset(step_parameter(kernel, FRAME),
                        reserve(&kernel->frame_size, size, alignment));
}

static void replace(value_t instruction, value_t by) {
    LLVMReplaceAllUsesWith(instruction, by);
    LLVMInstructionEraseFromParent(instruction);
}

static void rewrite(struct kernel *kernel, value_t instruction, const value_t *work_item) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        LLVMSetOperand(instruction, i, localised(kernel, LLVMGetOperand(instruction, i)));
    if (LLVMIsAAllocaInst(instruction)) {
        replace(instruction, build_frame_slot(kernel, size_of(LLVMGetAllocatedType(instruction)),
                                              LLVMGetAlignment(instruction)));
    } else if (LLVMIsACallInst(instruction)) {
        value_t callee = LLVMGetCalledValue(instruction);
        LLVMSetTailCall(instruction, false);
        for (unsigned i = 0; i < WORK_ITEM_VALUES; i++)
            if (callee == work_item[i])
                replace(instruction, step_parameter(kernel, i));
        if (strncmp(name_of(callee), "llvm.lifetime.", strlen("llvm.lifetime.")) == 0)
            LLVMInstructionEraseFromParent(instruction);
    } else if (LLVMIsAReturnInst(instruction)) {
        block_t block = LLVMGetInstructionParent(instruction);
        LLVMInstructionEraseFromParent(instruction);
        build_at_end(block);
        LLVMBuildRet(builder, word(0));
    }
}

void make_step(struct kernel *kernel) {
    place_local_variables(kernel);
    declare(kernel);
    kernel->frame_alignment = sizeof(uint64_t);
    for (unsigned i = 0; i < kernel->argument_count; i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(kernel->function, i), LLVMGetParam(kernel->step, i));

    /* What is built in this block is at hand in every region. */
    block_t entry = LLVMAppendBasicBlock(kernel->step, "");
    build_at_end(entry);
    value_t start = LLVMBuildBr(builder, LLVMGetEntryBasicBlock(kernel->function));
    value_t work_item[WORK_ITEM_VALUES];
    for (unsigned i = 0; i < WORK_ITEM_VALUES; i++)
        work_item[i] = work_item_function(i);
    each_block (block, kernel->function) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(kernel->step, block);
        each_instruction (instruction, block) {
            build_before(start);
            rewrite(kernel, instruction, work_item);
        }
    }
}
