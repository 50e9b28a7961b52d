/* Copies between global and local memory. See ../async_copy.c. */
#include "types.h"

event_t ant__cl_start_copy(size_t to, size_t to_stride, size_t from, size_t from_stride,
                           size_t row_bytes, size_t rows, event_t event);
void ant__cl_wait_for_copies(event_t event);

static bool is_first_item(void) {
    return !(get_local_id(0) | get_local_id(1) | get_local_id(2));
}

#define COPIES(type, to_space, from_space, to_stride, from_stride)                                 \
    BUILT_IN event_t async_work_group_copy(to_space type *to, const from_space type *from,         \
                                           size_t count, event_t event) {                          \
        if (!is_first_item())                                                                      \
            return event;                                                                          \
        return ant__cl_start_copy((size_t)to, 0, (size_t)from, 0, count * sizeof *to, 1, event);   \
    }                                                                                              \
    BUILT_IN event_t async_work_group_strided_copy(to_space type *to, const from_space type *from, \
                                                   size_t count, size_t stride, event_t event) {   \
        if (!is_first_item())                                                                      \
            return event;                                                                          \
        return ant__cl_start_copy((size_t)to, to_stride * sizeof *to, (size_t)from,                \
                                  from_stride * sizeof *to, sizeof *to, count, event);             \
    }

#define BOTH_WAYS(type)                                                                            \
    COPIES(type, local, global, 1, stride)                                                         \
    COPIES(type, global, local, stride, 1)                                                         \
    BUILT_IN void prefetch(const global type *from, size_t count) {}

EACH_INTEGER(BOTH_WAYS)
EACH_REAL(BOTH_WAYS)

static void wait_for(int count, event_t *events) {
    if (is_first_item())
        for (int i = 0; i < count; i++)
            ant__cl_wait_for_copies(events[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
}

BUILT_IN void wait_group_events(int count, event_t *events) {
    wait_for(count, events);
}
