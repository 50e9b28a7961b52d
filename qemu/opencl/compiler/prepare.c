/* Links a program with the built-in functions, and inlines into its kernels all that depends on the
 * work-item. */
#include "compiler/compiler.h"

#include "runtime/opencl/request.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

#include <string.h>

/* A library's functions are read only when they are needed. */
static LLVMModuleRef read_bitcode(const char *file, bool is_lazy) {
    LLVMMemoryBufferRef bytes;
    LLVMModuleRef read;
    char *error;
    if (LLVMCreateMemoryBufferWithContentsOfFile(file, &bytes, &error))
        fail("%s: %s", file, error);
    if ((is_lazy ? LLVMGetBitcodeModule2 : LLVMParseBitcode2)(bytes, &read))
        fail("%s is not LLVM's bitcode", file);
    target_adopt(read);
    return read;
}

static bool is_kernel(value_t function) {
    return !LLVMIsDeclaration(function) && metadata_of(function, "kernel_arg_addr_space").at;
}

bool is_local_variable(value_t value) {
    return LLVMIsAGlobalVariable(value) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == LOCAL_SPACE;
}

value_t work_item_function(unsigned which) {
    static const char *const by_dimension[] = {"local_id",      "group_id",   "group_start",
                                               "global_offset", "num_groups", "local_size"};
    char name[32] = "ant__cl_work_dim";
    if (which < WORK_ITEM_VALUES - 1)
        snprintf(name, sizeof name, "ant__cl_%s_%u", by_dimension[which / 3], which % 3);
    return LLVMGetNamedFunction(module, name);
}

void set_range(value_t instruction, unsigned which) {
    bool is_size = which >= LOCAL_SIZE;
    bool is_local = is_size || which < GROUP_ID;
    value_t bounds[] = {word(is_size),
                        word(is_local ? ANT_CL_MAX_GROUP + is_size : ANT_CL_NARROW_IDS)};
    if (is_local || !is_wide)
        LLVMSetMetadata(instruction, LLVMGetMDKindID("range", strlen("range")),
                        LLVMMDNode(bounds, 2));
}

/* Only a barrier keeps `convergent`: the rest is plain code, which LLVM may copy as it likes. */
static void drop_foreign_attributes(value_t function_or_call) {
    static const char *const names[] = {"target-cpu", "target-features", "frame-pointer",
                                        "optnone",    "no-builtins",     "nobuiltin",
                                        "convergent"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        remove_attribute(function_or_call, OF_FUNCTION, names[i]);
}

static void adopt(value_t function) {
    drop_foreign_attributes(function);
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    if (LLVMIsDeclaration(function))
        return;
    if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage) /* all of libclc has this attribute */
        remove_attribute(function, OF_FUNCTION, "alwaysinline");
    LLVMSetLinkage(function, is_kernel(function) ? LLVMExternalLinkage : LLVMInternalLinkage);
    if (is_checked) /* so that no load is made before it is known to be needed */
        add_attribute(function, OF_FUNCTION, "sanitize_thread");
    each_block (block, function)
        each_instruction (instruction, block)
            if (LLVMIsACallInst(instruction)) {
                drop_foreign_attributes(instruction);
                LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
            }
}

static void adopt_all(void) {
    each_function (function)
        adopt(function);
    each_global (global) {
        if (is_local_variable(global)) { /* other work-items change it, at any barrier */
            LLVMSetInitializer(global, NULL);
            LLVMSetLinkage(global, LLVMExternalLinkage);
        } else if (!LLVMIsDeclaration(global) && strncmp(name_of(global), "llvm.", 5) != 0) {
            LLVMSetLinkage(global, LLVMPrivateLinkage);
        }
    }
    run_passes("globaldce");
}

static void refuse_if_undefined(value_t value) {
    const char *name = name_of(value);
    if (!LLVMIsDeclaration(value) || is_local_variable(value) || strncmp(name, "llvm.", 5) == 0 ||
        strncmp(name, "ant__cl_", 8) == 0)
        return;
    if (strstr(name, "ocl_image") || strstr(name, "sampler"))
        fail("the program uses images or samplers, which this device does not have");
    fail("%s is used, but is not defined", name);
}

static void force_inlining(value_t function) {
    remove_attribute(function, OF_FUNCTION, "noinline");
    add_attribute(function, OF_FUNCTION, "alwaysinline");
}

/* Gives an attribute to each function that uses the value, or calls one that does. */
static void mark_users(value_t value, const char *attribute) {
    each_use (use, value) {
        value_t user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user)) {
            user = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
            if (attribute_of(user, OF_FUNCTION, attribute))
                continue;
            add_attribute(user, OF_FUNCTION, attribute);
        }
        mark_users(user, attribute);
    }
}

static void inline_into_kernels(void) {
    value_t barrier = LLVMGetNamedFunction(module, BARRIER);
    mark_users(barrier, "convergent");
    for (unsigned i = 0; i < WORK_ITEM_VALUES; i++) {
        each_use (use, work_item_function(i))
            set_range(LLVMGetUser(use), i);
        mark_users(work_item_function(i), "uses-work-item");
    }
    each_function (function) {
        bool has_barrier = attribute_of(function, OF_FUNCTION, "convergent");
        if (has_barrier || attribute_of(function, OF_FUNCTION, "uses-work-item") ||
            is_kernel(function))
            force_inlining(function);
        /* `restrict` does not keep other work-items from writing there, at a barrier. */
        for (int i = 1; has_barrier && i <= (int)LLVMCountParams(function); i++)
            remove_attribute(function, i, "noalias");
    }
    if (barrier) {
        add_attribute(barrier, OF_FUNCTION, "convergent");
        add_attribute(barrier, OF_FUNCTION, "noduplicate");
    }
    run_passes("always-inline,globaldce");
}

/* The optimiser may have moved such a variable's address into a function that it is passed to. */
void inline_users_of_local_variables(void) {
    each_global (global)
        if (is_local_variable(global))
            mark_users(global, "uses-local");
    each_function (function)
        if (attribute_of(function, OF_FUNCTION, "uses-local"))
            force_inlining(function);
    run_passes("always-inline,globaldce");
}

static struct kernel *kernel_of(value_t function) {
    struct kernel *kernel = zeroed(1, sizeof *kernel);
    kernel->function = function;
    kernel->argument_count = LLVMCountParams(function);
    kernel->arguments = zeroed(kernel->argument_count, sizeof *kernel->arguments);
    uint64_t total = 0;
    for (int i = 0; i < (int)kernel->argument_count; i++) {
        struct argument *argument = &kernel->arguments[i];
        LLVMAttributeRef by_value = attribute_of(function, i + 1, "byval");
        argument->is_struct = by_value;
        argument->is_restrict = attribute_of(function, i + 1, "noalias");
        argument->type =
            by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(LLVMGetParam(function, i));
        argument->size = size_of(argument->type);
        uint64_t bits = argument->size | ANT_CL_ALIGNMENT; /* a size is a multiple of that */
        argument->offset = reserve(&total, argument->size, bits & -bits);
    }
    if (total > ANT_CL_MAX_ARGUMENTS)
        fail("the arguments of %s take %llu bytes; the limit is %d", source_name_of(function),
             (unsigned long long)total, ANT_CL_MAX_ARGUMENTS);
    if (strlen(source_name_of(function)) >= ANT_CL_MAX_NAME)
        fail("%s has a name of more than %d bytes", source_name_of(function), ANT_CL_MAX_NAME - 1);
    struct list required = metadata_of(function, "reqd_work_group_size");
    for (size_t i = 0; i < required.count; i++)
        kernel->required_size[i] = LLVMConstIntGetZExtValue(required.at[i]);
    return kernel;
}

/* Each work-item gets a copy, which LLVM drops if nothing changes it. */
static void copy_structs(const struct kernel *kernel) {
    for (int i = 0; i < (int)kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        value_t given = LLVMGetParam(kernel->function, i);
        if (!argument->is_struct)
            continue;
        unsigned alignment =
            (unsigned)LLVMGetEnumAttributeValue(attribute_of(kernel->function, i + 1, "align"));
        build_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel->function)));
        value_t copy = LLVMBuildAlloca(builder, argument->type, "");
        LLVMSetAlignment(copy, alignment);
        LLVMReplaceAllUsesWith(given, copy);
        LLVMBuildMemCpy(builder, copy, alignment, given, alignment, word(argument->size));
        remove_attribute(kernel->function, i + 1, "byval");
        add_attribute(kernel->function, i + 1, "noalias");
        add_attribute(kernel->function, i + 1, "readonly");
    }
}

struct list prepare(const char *program, char **libraries) {
    module = read_bitcode(program, false);
    lower_printf();
    each_function (function)
        if (!LLVMIsDeclaration(function) && strncmp(name_of(function), "_Z", 2) != 0)
            name_apart(function, name_of(function));
    /* Ours come first, and whole: libclc calls some of them, and others replace its own. */
    for (; *libraries; libraries++)
        if (LLVMLinkModules2(module, read_bitcode(*libraries, true)))
            fail("the program does not link with %s", *libraries);
    adopt_all();
    each_function (function)
        refuse_if_undefined(function);
    each_global (global)
        refuse_if_undefined(global);

    struct list kernels = {0};
    each_function (function)
        if (is_kernel(function))
            list_add(&kernels, kernel_of(function));
    inline_into_kernels();
    for (size_t i = 0; i < kernels.count; i++) {
        const struct kernel *kernel = kernels.at[i];
        if (LLVMGetFirstUse(kernel->function))
            fail("%s is recursive, which OpenCL C does not allow",
                 source_name_of(kernel->function));
        copy_structs(kernel);
    }
    return kernels;
}
