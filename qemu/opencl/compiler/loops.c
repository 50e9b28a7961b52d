/* Makes a kernel's function for a whole work-group, as runtime/opencl/launch.c calls it. */
#include "compiler/compiler.h"

#include "runtime/opencl/request.h"

#include <llvm-c/DebugInfo.h>

enum { RANGE_WORDS, ARGUMENTS, LOCAL_MEMORY, PRIVATE_MEMORY, GROUP_X, PARAMETERS = GROUP_X + 3 };

static struct kernel *kernel;
static value_t group;
static value_t *given;                          /* step's arguments */
static value_t *work_item;                      /* those after the kernel's own */
static value_t counters[3], frame, next_region; /* variables */

static value_t declare(void) {
    type_t number = LLVMInt64Type();
    type_t types[PARAMETERS] = {pointer_type(),
                                pointer_type(),
                                LLVMPointerTypeInContext(LLVMGetGlobalContext(), LOCAL_SPACE),
                                pointer_type(),
                                number,
                                number,
                                number};
    value_t function =
        LLVMAddFunction(module, "", LLVMFunctionType(LLVMVoidType(), types, PARAMETERS, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMSetSubprogram(function, LLVMGetSubprogram(kernel->function));
    add_attribute(function, OF_FUNCTION, "nounwind");
    if (is_checked)
        add_attribute(function, OF_FUNCTION, "sanitize_thread");

    const char *name = source_name_of(kernel->function);
    LLVMDeleteFunction(kernel->function);
    name_apart(kernel->function = function, name);
    return function;
}

static value_t load_word(value_t pointer) {
    return LLVMBuildLoad2(builder, LLVMInt64Type(), pointer, "");
}

static value_t load_argument(const struct argument *argument) {
    value_t place = build_offset(LLVMGetParam(group, ARGUMENTS), argument->offset);
    value_t local = LLVMGetParam(group, LOCAL_MEMORY);
    if (argument->is_struct)
        return place;
    if (argument->type != LLVMTypeOf(local))
        return LLVMBuildLoad2(builder, argument->type, place, "");
    value_t offset = load_word(place);
    return LLVMBuildInBoundsGEP2(builder, LLVMInt8Type(), local, &offset, 1, "");
}

static void load_range(void) {
    for (unsigned i = RANGE; i < WORK_ITEM_VALUES; i++) {
        work_item[i] = load_word(
            build_offset(LLVMGetParam(group, RANGE_WORDS), (i - RANGE) * sizeof(uint64_t)));
        set_range(work_item[i], i);
    }
    for (unsigned i = 0; i < 3; i++) {
        work_item[GROUP_ID + i] = LLVMGetParam(group, GROUP_X + i);
        if (kernel->required_size[i])
            work_item[LOCAL_SIZE + i] = word(kernel->required_size[i]);
        value_t before =
            LLVMBuildMul(builder, work_item[GROUP_ID + i], work_item[LOCAL_SIZE + i], "");
        value_t start = LLVMBuildAdd(builder, before, work_item[GLOBAL_OFFSET + i], "");
        /* The mask changes nothing, but LLVM learns the range from it. */
        work_item[GROUP_START + i] =
            is_wide ? start : LLVMBuildAnd(builder, start, word(ANT_CL_NARROW_IDS - 1), "");
    }
}

static value_t build_uniforms(void) {
    value_t bytes =
        LLVMBuildAlloca(builder, LLVMArrayType2(LLVMInt8Type(), kernel->uniform_size), "");
    LLVMSetAlignment(bytes, ANT_CL_ALIGNMENT);
    return bytes;
}

static void build_entry(void) {
    build_at_end(LLVMAppendBasicBlock(group, ""));
    for (unsigned i = 0; i < 3; i++)
        counters[i] = LLVMBuildAlloca(builder, LLVMInt64Type(), "");
    frame = LLVMBuildAlloca(builder, pointer_type(), "");
    next_region = LLVMBuildAlloca(builder, LLVMInt64Type(), "");
    work_item[UNIFORM_NOW] = build_uniforms();
    work_item[UNIFORM_NEXT] = build_uniforms();
    for (unsigned i = 0; i < kernel->argument_count; i++)
        given[i] = load_argument(&kernel->arguments[i]);
    for (unsigned i = 0; i < kernel->local_count; i++)
        work_item[LOCAL_VARIABLES + i] =
            build_offset(LLVMGetParam(group, LOCAL_MEMORY), kernel->local_offsets[i]);
    load_range();
}

static block_t build_next_block(void) {
    block_t next = LLVMAppendBasicBlock(group, "");
    LLVMBuildBr(builder, next);
    build_at_end(next);
    return next;
}

static value_t build_step(size_t region) {
    if (is_checked)
        build_runtime_call("ant__cl_on_item", LLVMVoidType(), NULL, 0);
    work_item[REGION] = word(region);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(kernel->step), kernel->step, given,
                          LLVMCountParams(kernel->step), "");
}

/* An item that has ended, or waits at another barrier, is passed over. */
static value_t build_step_if_due(size_t region) {
    value_t own = build_offset(work_item[FRAME], kernel->next_region_offset);
    block_t due = LLVMAppendBasicBlock(group, "");
    block_t after = LLVMAppendBasicBlock(group, "");
    value_t waits_for = region ? load_word(own) : word(0);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, waits_for, word(region), ""), due,
                    after);
    build_at_end(due);
    LLVMBuildStore(builder, build_step(region), own);
    LLVMBuildBr(builder, after);
    build_at_end(after);
    value_t next = load_word(own);
    return LLVMBuildSelect(builder, LLVMBuildIsNull(builder, next, ""), load_word(next_region),
                           next, "");
}

static void build_item(size_t region) {
    work_item[FRAME] = LLVMBuildLoad2(builder, pointer_type(), frame, "");
    LLVMBuildStore(builder, kernel->diverges ? build_step_if_due(region) : build_step(region),
                   next_region);
    if (kernel->regions > 1) /* or else the items use one frame in turn */
        LLVMBuildStore(builder, build_offset(work_item[FRAME], kernel->frame_size), frame);
}

static void build_loops(size_t region, unsigned dimension) {
    LLVMBuildStore(builder, word(0), counters[dimension]);
    block_t body = build_next_block();
    value_t id = work_item[LOCAL_ID + dimension] = load_word(counters[dimension]);
    if (dimension)
        build_loops(region, dimension - 1);
    else
        build_item(region);
    value_t next = LLVMBuildNUWAdd(builder, id, word(1), "");
    LLVMBuildStore(builder, next, counters[dimension]);
    block_t after = LLVMAppendBasicBlock(group, "");
    LLVMBuildCondBr(builder,
                    LLVMBuildICmp(builder, LLVMIntULT, next, work_item[LOCAL_SIZE + dimension], ""),
                    body, after);
    build_at_end(after);
}

static void build_region(size_t region, const block_t *starts, block_t end) {
    build_at_end(starts[region]);
    LLVMBuildStore(builder, LLVMGetParam(group, PRIVATE_MEMORY), frame);
    LLVMBuildStore(builder, word(0), next_region);
    build_loops(region, 2);
    if (is_checked)
        build_runtime_call("ant__cl_on_barrier", LLVMVoidType(), NULL, 0);
    LLVMBuildMemCpy(builder, work_item[UNIFORM_NOW], ANT_CL_ALIGNMENT, work_item[UNIFORM_NEXT],
                    ANT_CL_ALIGNMENT, word(kernel->uniform_size));
    value_t choice = LLVMBuildSwitch(builder, load_word(next_region), end, 0);
    for (size_t next = 1; next < kernel->regions; next++)
        if (kernel->diverges || kernel->follows[region * kernel->regions + next])
            LLVMAddCase(choice, word(next), starts[next]);
}

value_t make_group(struct kernel *of) {
    kernel = of;
    LLVMSetLinkage(kernel->step, LLVMInternalLinkage); /* until now, LLVM would take it for dead */
    group = declare();
    given = zeroed(LLVMCountParams(kernel->step), sizeof *given);
    work_item = given + kernel->argument_count;
    build_entry();

    block_t *starts = zeroed(kernel->regions, sizeof *starts);
    starts[0] = build_next_block();
    for (size_t region = 1; region < kernel->regions; region++)
        starts[region] = LLVMAppendBasicBlock(group, "");
    block_t end = LLVMAppendBasicBlock(group, "");
    build_at_end(end);
    LLVMBuildRetVoid(builder);
    for (size_t region = 0; region < kernel->regions; region++)
        build_region(region, starts, end);
    return group;
}
