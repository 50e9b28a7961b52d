/* Copying and filling, which a chip does by DMA; and migrating. */
#include "icd/box.h"

#include <string.h>

struct copy {
    cl_mem to, from; /* whole buffers */
    struct box to_box, from_box;
};

static void plan_copy(cl_event command) {
    const struct copy *copy = command->data;
    const struct box *to = &copy->to_box;
    coherence_fetch(command, copy->from, copy->from_box.start, copy->from_box.span,
                    command->device);
    if (box_has_gaps(to))
        coherence_fetch(command, copy->to, to->start, to->span, command->device);
    coherence_written(command, copy->to, to->start, to->span, false);
}

static struct ant_cl_box on_chip(cl_mem whole, const struct box *box) {
    return (struct ant_cl_box){whole->address + box->start, box->row_pitch, box->slice_pitch};
}

static cl_int run_copy(cl_event command) {
    const struct copy *copy = command->data;
    const struct box *shape = &copy->to_box;
    struct ant_cl_copy request = {on_chip(copy->to, &copy->to_box),
                                  on_chip(copy->from, &copy->from_box), shape->row_bytes,
                                  shape->rows, shape->slices};
    return run_on_chip(command, ANT_CL_COPY, &request, sizeof request);
}

static cl_int enqueue_copy(struct enqueue call, cl_command_type type, cl_mem to,
                           struct rectangle to_part, cl_mem from, struct rectangle from_part) {
    struct copy copy;
    LOCKED;
    cl_int status = box_in_buffer(&call, from, from_part, &copy.from_box)
                        ?: box_in_buffer(&call, to, to_part, &copy.to_box);
    if (status)
        return status;
    copy.to = to->whole;
    copy.from = from->whole;
    if (copy.to == copy.from && boxes_overlap(&copy.to_box, &copy.from_box))
        return CL_MEM_COPY_OVERLAP;
    cl_event command = command_new(&call, type, sizeof copy);
    *(struct copy *)command->data = copy;
    command->plan = plan_copy;
    command->run = run_copy;
    command_use(command, to);
    command_use(command, from);
    return command_enqueue(&call, command);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, WAITS_AND_EVENT) {
    return enqueue_copy(CALL(false), CL_COMMAND_COPY_BUFFER, to, RANGE(to_offset, size), from,
                        RANGE(from_offset, size));
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t *from_origin, const size_t *to_origin,
                               const size_t *region, size_t from_row_pitch, size_t from_slice_pitch,
                               size_t to_row_pitch, size_t to_slice_pitch, WAITS_AND_EVENT) {
    return enqueue_copy(CALL(false), CL_COMMAND_COPY_BUFFER_RECT, to,
                        (struct rectangle){to_origin, region, to_row_pitch, to_slice_pitch}, from,
                        (struct rectangle){from_origin, region, from_row_pitch, from_slice_pitch});
}

static void plan_fill(cl_event command) {
    const struct ant_cl_fill *fill = command->data;
    cl_mem whole = ((cl_mem)command->buffers.at[0])->whole;
    coherence_written(command, whole, fill->start - whole->address, fill->size, false);
}

static cl_int run_fill(cl_event command) {
    return run_on_chip(command, ANT_CL_FILL, command->data, sizeof(struct ant_cl_fill));
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, WAITS_AND_EVENT) {
    struct box box;
    LOCKED;
    cl_int status =
        box_in_buffer(&CALL(false), buffer, size ? RANGE(offset, size) : RANGE(0, 1), &box);
    if (status)
        return status;
    if (!pattern || __builtin_popcountll(pattern_size) != 1 || pattern_size > ANT_CL_ALIGNMENT ||
        (offset | size) % pattern_size)
        return CL_INVALID_VALUE;
    cl_event command =
        command_new(&CALL(false), CL_COMMAND_FILL_BUFFER, sizeof(struct ant_cl_fill));
    struct ant_cl_fill *fill = command->data;
    *fill = (struct ant_cl_fill){buffer->whole->address + box.start, size, pattern_size, {0}};
    memcpy(fill->pattern, pattern, pattern_size);
    command->plan = size ? plan_fill : NULL;
    command->run = size ? run_fill : NULL;
    command_use(command, buffer);
    return command_enqueue(&CALL(false), command);
}

static void plan_migration(cl_event command) {
    cl_mem_migration_flags flags = *(cl_mem_migration_flags *)command->data;
    for (size_t i = 0; i < command->buffers.count; i++) {
        cl_mem buffer = command->buffers.at[i];
        if (!(flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))
            coherence_fetch(command, buffer->whole, buffer->origin, buffer->size,
                            flags & CL_MIGRATE_MEM_OBJECT_HOST ? NULL : command->device);
        else
            coherence_written(command, buffer->whole, buffer->origin, buffer->size, true);
    }
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *buffers,
                                  cl_mem_migration_flags flags, WAITS_AND_EVENT) {
    struct box box;
    LOCKED;
    cl_int status = check_enqueue(&CALL(false));
    if (!status && (!count || !buffers ||
                    flags > (CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)))
        status = CL_INVALID_VALUE;
    for (cl_uint i = 0; !status && i < count; i++)
        status = box_in_buffer(&CALL(false), buffers[i], RANGE(0, 1), &box);
    if (status)
        return status;
    cl_event command = command_new(&CALL(false), CL_COMMAND_MIGRATE_MEM_OBJECTS, sizeof flags);
    *(cl_mem_migration_flags *)command->data = flags;
    command->plan = plan_migration;
    for (cl_uint i = 0; i < count; i++)
        command_use(command, buffers[i]);
    return command_enqueue(&CALL(false), command);
}
