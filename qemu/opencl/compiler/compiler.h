/* Turns Clang's bitcode of an OpenCL program into an object for the chip.
 *
 * A kernel describes one work-item, and the runtime wants a function for a whole work-group. So the
 * kernel is cut at its barriers into regions, and becomes a `step` function, which runs one item
 * through one region and returns the next. The group's function has a loop over the items for each
 * region. LLVM inlines `step` into each, and keeps only that region's code. */
#ifndef OPENCL_COMPILER_COMPILER_H
#define OPENCL_COMPILER_COMPILER_H

#include "compiler/ir.h"

#include <stdio.h>

#define BARRIER "ant__cl_barrier"

/* The parameters of `step` that follow the kernel's own. Its __local variables come last. */
enum step_parameter {
    LOCAL_ID = 0,
    GROUP_ID = 3,
    GROUP_START = 6, /* the global id of its first item */
    RANGE = 9,       /* the words of a struct ant_cl_range */
    GLOBAL_OFFSET = RANGE,
    LOCAL_SIZE = RANGE + 6,
    WORK_ITEM_VALUES = RANGE + 10,
    REGION = WORK_ITEM_VALUES, /* 0 is the start, and as a result the end */
    FRAME,                     /* the item's private memory */
    UNIFORM_NOW,               /* values that are the same in all items, at the last barrier */
    UNIFORM_NEXT,              /* and at the next */
    LOCAL_VARIABLES,
};

struct argument {
    type_t type;
    bool is_struct;        /* it is passed as a pointer to its bytes */
    bool is_restrict;      /* by its declaration */
    uint64_t offset, size; /* among the launch's arguments */
};

struct kernel {
    value_t function, step;
    struct argument *arguments;
    unsigned argument_count;
    uint64_t required_size[3]; /* of a group, or zeros */

    uint64_t *local_offsets;
    unsigned local_count;
    uint64_t local_size, frame_size, frame_alignment, uniform_size;

    size_t regions;
    bool *follows; /* [a * regions + b]: region a may end where b starts */
    /* Items may reach different barriers, so each keeps its next region in its frame. */
    bool diverges;
    uint64_t next_region_offset;
};

static inline value_t step_parameter(const struct kernel *kernel, unsigned which) {
    return LLVMGetParam(kernel->step, kernel->argument_count + which);
}

/* Under CHECK=race, the model is told where each work-item's code starts. */
extern bool is_checked;
/* Otherwise ids are known to fit in an int, so addresses that are made from them step evenly. */
extern bool is_wide;

/* target.c. `vector_bits` is 0 without RVV. */
void target_choose(unsigned vector_bits);
void target_adopt(LLVMModuleRef other);
void run_passes(const char *passes);
void optimise_work_items(void);
void optimise_groups(void);
void target_emit(char *file);

/* prepare.c. Returns the kernels, each with all that depends on its work-item inlined. */
struct list prepare(const char *program, char **libraries);
void inline_users_of_local_variables(void);
value_t work_item_function(unsigned which); /* NULL if the program never calls it */
/* Tells LLVM what that call, or load, of a work-item's value may give. */
void set_range(value_t instruction, unsigned which);
bool is_local_variable(value_t value);

/* printf.c */
void lower_printf(void);

/* step.c */
void make_step(struct kernel *kernel);
/* Once LLVM has found which of its parameters `step` captures. */
void mark_distinct_pointers(const struct kernel *kernel);
/* Returns the address of so many more bytes of the frame. */
value_t build_frame_slot(struct kernel *kernel, uint64_t size, uint64_t alignment);

/* regions.c */
void cut_at_barriers(struct kernel *kernel);

/* loops.c. Returns the group's function, which replaces the kernel. */
value_t make_group(struct kernel *kernel);

/* describe.c */
void describe(const struct kernel *kernel, FILE *file);

#endif
