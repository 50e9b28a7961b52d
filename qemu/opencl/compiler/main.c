/* Usage: compiler VECTOR_BITS IS_CHECKED IS_WIDE PROGRAM.bc OBJECT KERNELS LIBRARY.bc...
 *
 * The object starts its constants with a table of the kernels' addresses, in the order in which the
 * file KERNELS describes them. Standard error is the build log. */
#include "compiler/compiler.h"

#include <llvm-c/Analysis.h>

#include <stdlib.h>
#include <string.h>

enum { VECTOR_BITS = 1, IS_CHECKED, IS_WIDE, PROGRAM, OBJECT, KERNELS, LIBRARIES };

bool is_checked, is_wide;

static void add_table(value_t *groups, size_t count) {
    value_t addresses = LLVMConstArray2(pointer_type(), groups, count);
    value_t table = LLVMAddGlobal(module, LLVMTypeOf(addresses), "ant__cl_kernels");
    LLVMSetInitializer(table, addresses);
    LLVMSetGlobalConstant(table, true);
}

/* Whatever still needs a work-item could not be inlined into a kernel. */
static void refuse_leftover(value_t value) {
    each_use (use, value) {
        value_t user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            fail("%s is recursive, which OpenCL C does not allow",
                 source_name_of(LLVMGetBasicBlockParent(LLVMGetInstructionParent(user))));
        if (LLVMIsAGlobalVariable(user))
            fail("%s starts with the address of a __local variable; assign that to it instead",
                 name_of(user));
        refuse_leftover(user);
    }
}

static void refuse_leftovers(void) {
    run_passes("globaldce");
    for (unsigned i = 0; i < WORK_ITEM_VALUES; i++)
        refuse_leftover(work_item_function(i));
    refuse_leftover(LLVMGetNamedFunction(module, BARRIER));
    each_global (global)
        if (is_local_variable(global))
            refuse_leftover(global);
}

int main(int argc, char **argv) {
    if (argc <= LIBRARIES)
        fail("this program is for `antler opencl`");
    FILE *descriptions = fopen(argv[KERNELS], "we");
    if (!descriptions)
        fail("cannot write %s", argv[KERNELS]);
    is_checked = strcmp(argv[IS_CHECKED], "1") == 0;
    is_wide = strcmp(argv[IS_WIDE], "1") == 0;
    builder = LLVMCreateBuilder();
    target_choose((unsigned)strtoul(argv[VECTOR_BITS], NULL, 10));

    struct list kernels = prepare(argv[PROGRAM], argv + LIBRARIES);
    optimise_work_items();
    inline_users_of_local_variables();
    for (size_t i = 0; i < kernels.count; i++) {
        make_step(kernels.at[i]);
        cut_at_barriers(kernels.at[i]);
    }
    run_passes("function(mem2reg),cgscc(function-attrs)");
    struct list groups = {0};
    for (size_t i = 0; i < kernels.count; i++) {
        mark_distinct_pointers(kernels.at[i]);
        describe(kernels.at[i], descriptions);
        list_add(&groups, make_group(kernels.at[i]));
    }
    add_table((value_t *)groups.at, groups.count);
    refuse_leftovers();

    char *fault;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &fault))
        fail("Antler's compiler has made invalid code: %s", fault);
    optimise_groups();
    target_emit(argv[OBJECT]);
    if (fclose(descriptions))
        fail("cannot write %s", argv[KERNELS]);
    _Exit(EXIT_SUCCESS); /* it would take LLVM a while to free everything */
}
