/* Enqueuing a kernel. */
#include "icd/icd.h"

#include <stdio.h>
#include <string.h>

enum { GROUPS_A_HART = 4 };
#define MAX_ITEMS (UINT64_C(1) << 48)

struct launch {
    const struct signature *signature;                      /* the command holds its executable */
    bool is_written[ANT_CL_MAX_ARGUMENTS / sizeof(cl_mem)]; /* by the command's buffers */
    struct ant_cl_launch request;
};

/* Enough groups to even out the harts' loads, but none so small that harts share a cache line. */
static void choose_local_size(const size_t *global, uint64_t items, uint64_t harts, size_t *local) {
    uint64_t room = items / harts / GROUPS_A_HART;
    uint64_t least = items / harts < PREFERRED_ITEMS ? items / harts : PREFERRED_ITEMS;
    room = room > ANT_CL_MAX_GROUP ? ANT_CL_MAX_GROUP : room > least ? room : least ?: 1;
    for (size_t i = 0; i < 3; i++) {
        for (local[i] = room; global[i] % local[i];)
            local[i]--;
        room /= local[i];
    }
}

static cl_int make_range(const struct signature *signature, cl_device_id device, cl_uint dimensions,
                         const size_t *offset, const size_t *given_global,
                         const size_t *given_local, struct ant_cl_range *range) {
    size_t global[3] = {1, 1, 1};
    size_t local[3] = {1, 1, 1};
    uint64_t items = 1;
    if (dimensions < 1 || dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    *range = (struct ant_cl_range){.dimensions = dimensions};
    for (cl_uint i = 0; i < dimensions; i++) {
        if (!given_global || !given_global[i] || given_global[i] > MAX_ITEMS / items)
            return CL_INVALID_GLOBAL_WORK_SIZE;
        items *= global[i] = given_global[i];
        if (offset && (range->offset[i] = offset[i]) > SIZE_MAX - global[i])
            return CL_INVALID_GLOBAL_OFFSET;
        local[i] = given_local ? given_local[i] : 1;
    }
    const size_t *required = signature->required_size;
    if (!given_local && required[0])
        memcpy(local, required, sizeof local);
    else if (!given_local)
        choose_local_size(global, items, device->description.harts, local);
    for (size_t i = 0; i < 3; i++) {
        if (!local[i] || global[i] % local[i] || (required[i] && required[i] != local[i]))
            return CL_INVALID_WORK_GROUP_SIZE;
        range->local_size[i] = local[i];
        range->groups[i] = global[i] / local[i];
    }
    return local[0] * local[1] * local[2] > ANT_CL_MAX_GROUP ? CL_INVALID_WORK_GROUP_SIZE
                                                             : CL_SUCCESS;
}

static bool is_wide(const struct ant_cl_range *range) {
    for (size_t i = 0; i < 3; i++)
        if (range->offset[i] + range->groups[i] * range->local_size[i] >= ANT_CL_NARROW_IDS)
            return true;
    return false;
}

static cl_mem buffer_at(cl_kernel kernel, const struct parameter *parameter) {
    cl_mem buffer = NULL;
    if (parameter->space == GLOBAL || parameter->space == CONSTANT)
        memcpy(&buffer, &kernel->arguments[parameter->offset], sizeof(cl_mem));
    return buffer;
}

static cl_int check_arguments(cl_kernel kernel) {
    for (cl_uint i = 0; i < kernel->signature->parameter_count; i++) {
        cl_mem buffer = buffer_at(kernel, &kernel->signature->parameters[i]);
        if (!kernel->is_set[i] || (buffer && !is_buffer(buffer)))
            return CL_INVALID_KERNEL_ARGS;
    }
    if (kernel_local_size(kernel, NULL) <= ANT_CL_LOCAL_SIZE)
        return CL_SUCCESS;
    fprintf(stderr, "antler: %s needs %llu bytes of __local memory, and a work-group has %d\n",
            kernel->signature->name, (unsigned long long)kernel_local_size(kernel, NULL),
            ANT_CL_LOCAL_SIZE);
    return CL_OUT_OF_RESOURCES;
}

/* A program may cast `const` away, or write to a read-only buffer, and work on other platforms. */
static bool may_write(const struct parameter *parameter, cl_mem buffer) {
    return !parameter->is_only_read && parameter->space != CONSTANT &&
           !(buffer->flags & CL_MEM_READ_ONLY && strstr(parameter->qualifiers, "const"));
}

static void take_arguments(cl_event command, cl_kernel kernel) {
    struct launch *launch = command->data;
    struct ant_cl_launch *request = &launch->request;
    memcpy(request->arguments, kernel->arguments, sizeof request->arguments);
    request->local_size = kernel_local_size(kernel, request->arguments);
    for (cl_uint i = 0; i < kernel->signature->parameter_count; i++) {
        const struct parameter *parameter = &kernel->signature->parameters[i];
        cl_mem buffer = buffer_at(kernel, parameter);
        request->arguments_size = parameter->offset + parameter->size;
        if (!buffer)
            continue;
        uint64_t address = buffer->whole->address + buffer->origin;
        memcpy(&request->arguments[parameter->offset], &address, sizeof address);
        launch->is_written[request->pointer_count] = may_write(parameter, buffer);
        request->pointers[request->pointer_count++] =
            (struct ant_cl_pointer){parameter->offset, buffer->whole->address, buffer->whole->size};
        command_use(command, buffer);
    }
}

static void plan(cl_event command) {
    const struct launch *launch = command->data;
    for (size_t i = 0; i < command->buffers.count; i++) {
        cl_mem buffer = command->buffers.at[i];
        coherence_fetch(command, buffer->whole, buffer->origin, buffer->size, command->device);
        if (launch->is_written[i])
            coherence_written(command, buffer->whole, buffer->origin, buffer->size, false);
    }
}

static cl_int run(cl_event command) {
    struct launch *launch = command->data;
    struct ant_cl_launch *request = &launch->request;
    uint64_t table;
    cl_int status = load_code(command, &table);
    request->entry = table + launch->signature->index * sizeof(uint64_t);
    return status
               ?: run_on_chip(command, ANT_CL_LAUNCH, request,
                              sizeof *request + request->pointer_count * sizeof *request->pointers);
}

static cl_int enqueue_kernel(struct enqueue call, cl_command_type type, cl_kernel kernel,
                             cl_uint dimensions, const size_t *offset, const size_t *global,
                             const size_t *local) {
    struct ant_cl_range range;
    LOCKED;
    cl_int status = check_enqueue(&call);
    if (status || !is_a(KERNEL, kernel))
        return status ?: CL_INVALID_KERNEL;
    if (kernel->program->context != call.queue->context)
        return CL_INVALID_CONTEXT;
    const struct signature *signature = kernel->signature;
    status = make_range(signature, call.queue->device, dimensions, offset, global, local, &range)
                 ?: check_arguments(kernel);
    if (status)
        return status;
    struct executable *executable =
        is_wide(&range) ? wide_executable(kernel->program) : kernel->program->executable;
    if (!executable)
        return CL_OUT_OF_RESOURCES;
    signature = executable->kernels.at[signature->index];

    cl_event command = command_new(&call, type,
                                   sizeof(struct launch) +
                                       signature->parameter_count * sizeof(struct ant_cl_pointer));
    struct launch *launch = command->data;
    uint64_t items = range.local_size[0] * range.local_size[1] * range.local_size[2];
    launch->signature = signature;
    launch->request.range = range;
    launch->request.private_size = signature->private_size * (signature->has_barriers ? items : 1);
    memcpy(launch->request.name, signature->name, strlen(signature->name));
    take_arguments(command, kernel);
    command->executable = hold(executable);
    command->plan = plan;
    command->run = run;
    return command_enqueue(&call, command);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              WAITS_AND_EVENT) {
    return enqueue_kernel(CALL(false), CL_COMMAND_NDRANGE_KERNEL, kernel, dimensions, offset,
                          global, local);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, WAITS_AND_EVENT) {
    const size_t one = 1;
    return enqueue_kernel(CALL(false), CL_COMMAND_TASK, kernel, 1, NULL, &one, &one);
}
