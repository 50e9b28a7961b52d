/* Where a work-item is, and its barriers. The compiler replaces the calls of ant__cl_ functions. */
#include "types.h"

#define VALUE(name) size_t ant__cl_##name(void) __attribute__((const));
#define BY_DIMENSION(name, beyond)                                                                 \
    VALUE(name##_0) VALUE(name##_1) VALUE(name##_2) BUILT_IN size_t get_##name(uint dimension) {   \
        size_t x = ant__cl_##name##_0(), y = ant__cl_##name##_1(), z = ant__cl_##name##_2();       \
        return dimension == 0 ? x : dimension == 1 ? y : dimension == 2 ? z : beyond;              \
    }

BY_DIMENSION(local_id, 0)
BY_DIMENSION(group_id, 0)
BY_DIMENSION(global_offset, 0)
BY_DIMENSION(num_groups, 1)
BY_DIMENSION(local_size, 1)
BY_DIMENSION(group_start, 0)
VALUE(work_dim)

BUILT_IN size_t get_global_id(uint dimension) {
    return get_group_start(dimension) + get_local_id(dimension);
}

BUILT_IN uint get_work_dim(void) {
    return ant__cl_work_dim();
}

void ant__cl_barrier(void);

/* One hart runs the whole group, so it needs no fence. */
BUILT_IN void barrier(cl_mem_fence_flags flags) {
    ant__cl_barrier();
}

BUILT_IN void mem_fence(cl_mem_fence_flags flags) {
    if (flags & CLK_GLOBAL_MEM_FENCE)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

BUILT_IN void read_mem_fence(cl_mem_fence_flags flags) {
    mem_fence(flags);
}

BUILT_IN void write_mem_fence(cl_mem_fence_flags flags) {
    mem_fence(flags);
}
