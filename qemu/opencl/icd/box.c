#include "icd/box.h"

typedef unsigned __int128 wide_t;

bool box_of(struct rectangle given, uint64_t limit, struct box *box) {
    const size_t *origin = given.origin;
    const size_t *region = given.region;
    if (!origin || !region || !region[0] || !region[1] || !region[2])
        return false;
    wide_t row = given.row_pitch ? given.row_pitch : region[0];
    wide_t slice = given.slice_pitch ? given.slice_pitch : row * region[1];
    if (row < region[0] || slice < row * region[1] || slice > INT64_MAX)
        return false;
    wide_t start = origin[0] + origin[1] * row + origin[2] * slice;
    wide_t span = region[0] + (region[1] - 1) * row + (region[2] - 1) * slice;
    *box = (struct box){(uint64_t)start, (uint64_t)row, (uint64_t)slice, (uint64_t)span,
                        region[0],       region[1],     region[2]};
    return start <= limit && span <= limit - start;
}

cl_int box_in_buffer(const struct enqueue *call, cl_mem buffer, struct rectangle given,
                     struct box *box) {
    if (!is_a(QUEUE, call->queue))
        return CL_INVALID_COMMAND_QUEUE;
    if (!is_buffer(buffer))
        return CL_INVALID_MEM_OBJECT;
    if (buffer->context != call->queue->context)
        return CL_INVALID_CONTEXT;
    if (!box_of(given, buffer->size, box))
        return CL_INVALID_VALUE;
    box->start += buffer->origin;
    return check_enqueue(call);
}

/* Each box's rows are in the order of their addresses. */
bool boxes_overlap(const struct box *one, const struct box *other) {
    uint64_t rows = one->rows * one->slices;
    for (uint64_t i = 0, j = 0; i < rows && j < rows;) {
        if (box_row(one, i) + one->row_bytes <= box_row(other, j))
            i++;
        else if (box_row(other, j) + one->row_bytes <= box_row(one, i))
            j++;
        else
            return true;
    }
    return false;
}
