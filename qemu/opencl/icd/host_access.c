/* Reading, writing and mapping. All go through the buffer's copy on the host. */
#include "icd/box.h"

#include <stdlib.h>
#include <string.h>

enum {
    NO_READING = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
    NO_WRITING = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    MAP_WRITES = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION,
};

struct access {
    cl_mem whole;
    struct box in_buffer, in_program;
    char *program; /* NULL for a mapping, which is the host's copy itself */
    uint64_t unmoved;
};

struct mapping {
    struct box box;
    bool writes;
};

static void copy_rows(char *to, const struct box *to_box, const char *from,
                      const struct box *from_box) {
    for (uint64_t i = 0; i < to_box->rows * to_box->slices; i++)
        memmove(to + box_row(to_box, i), from + box_row(from_box, i), to_box->row_bytes);
}

static void plan_read(cl_event command) {
    struct access *access = command->data;
    const struct box *box = &access->in_buffer;
    access->unmoved =
        box->span - coherence_fetch(command, access->whole, box->start, box->span, NULL);
}

/* A read takes the link's time even for what the host happens to have. */
static cl_int run_read(cl_event command) {
    const struct access *access = command->data;
    if (access->unmoved)
        charge_link(command, access->unmoved);
    if (access->program)
        copy_rows(access->program, &access->in_program, access->whole->host, &access->in_buffer);
    return CL_COMPLETE;
}

static void plan_write(cl_event command) {
    const struct access *access = command->data;
    const struct box *box = &access->in_buffer;
    if (box_has_gaps(box))
        coherence_fetch(command, access->whole, box->start, box->span, NULL);
    coherence_written(command, access->whole, box->start, box->span, true);
}

static cl_int run_write(cl_event command) {
    const struct access *access = command->data;
    if (access->program)
        copy_rows(access->whole->host, &access->in_buffer, access->program, &access->in_program);
    return upload(command, access->whole, access->in_buffer.start, access->in_buffer.span);
}

enum direction { NEITHER, FROM_DEVICE, TO_DEVICE };

static cl_int enqueue_access(const struct enqueue *call, cl_command_type type, cl_mem buffer,
                             struct access access, enum direction direction) {
    cl_event command = command_new(call, type, sizeof access);
    access.whole = buffer->whole;
    *(struct access *)command->data = access;
    command_use(command, buffer);
    if (direction != NEITHER) {
        command->plan = direction == TO_DEVICE ? plan_write : plan_read;
        command->run = direction == TO_DEVICE ? run_write : run_read;
    }
    return command_enqueue(call, command);
}

static cl_int read_or_write(struct enqueue call, cl_command_type type, cl_mem buffer,
                            struct rectangle in_buffer, const void *program,
                            struct rectangle in_program) {
    bool writes = type == CL_COMMAND_WRITE_BUFFER || type == CL_COMMAND_WRITE_BUFFER_RECT;
    struct access access = {.program = (char *)program};
    LOCKED;
    cl_int status = box_in_buffer(&call, buffer, in_buffer, &access.in_buffer);
    if (status)
        return status;
    if (!program || !box_of(in_program, SIZE_MAX, &access.in_program))
        return CL_INVALID_VALUE;
    if (buffer->flags & (writes ? NO_WRITING : NO_READING))
        return CL_INVALID_OPERATION;
    return enqueue_access(&call, type, buffer, access, writes ? TO_DEVICE : FROM_DEVICE);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *to, WAITS_AND_EVENT) {
    return read_or_write(CALL(blocking), CL_COMMAND_READ_BUFFER, buffer, RANGE(offset, size), to,
                         RANGE(0, size));
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *from, WAITS_AND_EVENT) {
    return read_or_write(CALL(blocking), CL_COMMAND_WRITE_BUFFER, buffer, RANGE(offset, size), from,
                         RANGE(0, size));
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t *origin, const size_t *host_origin,
                               const size_t *region, size_t row_pitch, size_t slice_pitch,
                               size_t host_row_pitch, size_t host_slice_pitch, void *to,
                               WAITS_AND_EVENT) {
    return read_or_write(CALL(blocking), CL_COMMAND_READ_BUFFER_RECT, buffer,
                         (struct rectangle){origin, region, row_pitch, slice_pitch}, to,
                         (struct rectangle){host_origin, region, host_row_pitch, host_slice_pitch});
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t *origin, const size_t *host_origin,
                                const size_t *region, size_t row_pitch, size_t slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *from,
                                WAITS_AND_EVENT) {
    return read_or_write(CALL(blocking), CL_COMMAND_WRITE_BUFFER_RECT, buffer,
                         (struct rectangle){origin, region, row_pitch, slice_pitch}, from,
                         (struct rectangle){host_origin, region, host_row_pitch, host_slice_pitch});
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, WAITS_AND_EVENT,
                         cl_int *error) {
    struct access access = {0};
    LOCKED;
    cl_int status = box_in_buffer(&CALL(blocking), buffer, RANGE(offset, size), &access.in_buffer);
    if (status)
        return refuse(status, error);
    if (flags > CL_MAP_WRITE_INVALIDATE_REGION)
        return refuse(CL_INVALID_VALUE, error);
    if (buffer->flags &
        ((flags & CL_MAP_READ ? NO_READING : 0) | (flags & MAP_WRITES ? NO_WRITING : 0)))
        return refuse(CL_INVALID_OPERATION, error);
    hold(buffer); /* while it waits */
    status = enqueue_access(&CALL(blocking), CL_COMMAND_MAP_BUFFER, buffer, access,
                            flags == CL_MAP_WRITE_INVALIDATE_REGION ? NEITHER : FROM_DEVICE);
    char *mapped = buffer->whole->host + access.in_buffer.start;
    if (!status) {
        struct mapping *mapping = zeroed(1, sizeof *mapping);
        *mapping = (struct mapping){access.in_buffer, flags != CL_MAP_READ};
        list_add(&buffer->mappings, mapping);
    }
    drop(buffer);
    return status ? refuse(status, error) : succeed(mapped, error);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *mapped,
                               WAITS_AND_EVENT) {
    struct access access = {0};
    LOCKED;
    cl_int status = box_in_buffer(&CALL(false), buffer, RANGE(0, 1), &access.in_buffer);
    for (size_t i = status ? 0 : buffer->mappings.count; i--;) {
        struct mapping *mapping = buffer->mappings.at[i];
        if (buffer->whole->host + mapping->box.start != mapped)
            continue;
        enum direction direction = mapping->writes ? TO_DEVICE : NEITHER;
        access.in_buffer = mapping->box;
        list_remove(&buffer->mappings, i);
        free(mapping);
        return enqueue_access(&CALL(false), CL_COMMAND_UNMAP_MEM_OBJECT, buffer, access, direction);
    }
    return status ?: CL_INVALID_VALUE;
}
