/* Kernels and their arguments. */
#include "icd/icd.h"

#include <stdlib.h>
#include <string.h>

static void destroy(void *object) {
    cl_kernel kernel = object;
    free(kernel->is_set);
    kernel->program->kernels--;
    drop(kernel->program);
}

static cl_kernel kernel_new(cl_program program, const struct signature *signature) {
    cl_kernel kernel = object_new(KERNEL, sizeof *kernel, destroy);
    kernel->program = hold(program);
    kernel->signature = signature;
    kernel->is_set = zeroed(signature->parameter_count, sizeof *kernel->is_set);
    program->kernels++;
    return kernel;
}

static cl_int check_built(cl_program program) {
    return !is_a(PROGRAM, program) ? CL_INVALID_PROGRAM
           : !program->executable  ? CL_INVALID_PROGRAM_EXECUTABLE
                                   : CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *error) {
    LOCKED;
    cl_int status = check_built(program);
    if (status || !name)
        return refuse(status ?: CL_INVALID_VALUE, error);
    for (size_t i = 0; i < program->executable->kernels.count; i++) {
        const struct signature *signature = program->executable->kernels.at[i];
        if (strcmp(signature->name, name) == 0)
            return succeed(kernel_new(program, signature), error);
    }
    return refuse(CL_INVALID_KERNEL_NAME, error);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
                                cl_uint *count) {
    LOCKED;
    cl_int status = check_built(program);
    if (status)
        return status;
    const struct list *signatures = &program->executable->kernels;
    if (kernels && room < signatures->count)
        return CL_INVALID_VALUE;
    for (size_t i = 0; kernels && i < signatures->count; i++)
        kernels[i] = kernel_new(program, signatures->at[i]);
    if (count)
        *count = (cl_uint)signatures->count;
    return CL_SUCCESS;
}

cl_int clRetainKernel(cl_kernel kernel) {
    LOCKED;
    return retain(KERNEL, kernel, CL_INVALID_KERNEL);
}

cl_int clReleaseKernel(cl_kernel kernel) {
    LOCKED;
    return release(KERNEL, kernel, CL_INVALID_KERNEL);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    LOCKED;
    if (!is_a(KERNEL, kernel))
        return CL_INVALID_KERNEL;
    if (index >= kernel->signature->parameter_count)
        return CL_INVALID_ARG_INDEX;
    const struct parameter *parameter = &kernel->signature->parameters[index];
    cl_mem buffer = NULL;
    if (parameter->space == LOCAL ? value != NULL : parameter->space == PRIVATE && !value)
        return CL_INVALID_ARG_VALUE;
    if (parameter->space == LOCAL ? !size : size != parameter->size)
        return CL_INVALID_ARG_SIZE;
    if (parameter->space == LOCAL) {
        value = &size;
    } else if (parameter->space != PRIVATE) {
        if (value)
            memcpy(&buffer, value, sizeof(cl_mem));
        if (buffer && (!is_buffer(buffer) || buffer->context != kernel->program->context))
            return CL_INVALID_MEM_OBJECT;
        value = &buffer;
    }
    memcpy(&kernel->arguments[parameter->offset], value, parameter->size);
    kernel->is_set[index] = true;
    return CL_SUCCESS;
}

uint64_t kernel_local_size(cl_kernel kernel, uint8_t *offsets) {
    uint64_t total = kernel->signature->local_size;
    for (cl_uint i = 0; i < kernel->signature->parameter_count; i++) {
        const struct parameter *parameter = &kernel->signature->parameters[i];
        uint64_t size;
        if (parameter->space != LOCAL || !kernel->is_set[i])
            continue;
        memcpy(&size, &kernel->arguments[parameter->offset], sizeof size);
        size = size < UINT32_MAX ? size : UINT32_MAX;
        /* An array's size is a multiple of its elements' alignment. */
        uint64_t alignment = (size | ANT_CL_ALIGNMENT) & -(size | ANT_CL_ALIGNMENT);
        total = (total + alignment - 1) & -alignment;
        if (offsets)
            memcpy(&offsets[parameter->offset], &total, sizeof total);
        total += size;
    }
    return total;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t size, void *out,
                       size_t *size_out) {
    LOCKED;
    if (!is_a(KERNEL, kernel))
        return CL_INVALID_KERNEL;
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
        return ANSWER_TEXT(kernel->signature->name);
    case CL_KERNEL_NUM_ARGS:
        return ANSWER(cl_uint, kernel->signature->parameter_count);
    case CL_KERNEL_REFERENCE_COUNT:
        return ANSWER(cl_uint, kernel->object.references);
    case CL_KERNEL_CONTEXT:
        return ANSWER(cl_context, kernel->program->context);
    case CL_KERNEL_PROGRAM:
        return ANSWER(cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES:
        return ANSWER_TEXT(kernel->signature->attributes);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_kernel_arg_type_qualifier qualifiers_of(const struct parameter *parameter) {
    return (strstr(parameter->qualifiers, "const") ? CL_KERNEL_ARG_TYPE_CONST : 0) |
           (strstr(parameter->qualifiers, "restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
           (strstr(parameter->qualifiers, "volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t size,
                          void *out, size_t *size_out) {
    static const cl_kernel_arg_address_qualifier spaces[] = {
        [PRIVATE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        [GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
        [LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL};
    LOCKED;
    if (!is_a(KERNEL, kernel))
        return CL_INVALID_KERNEL;
    if (index >= kernel->signature->parameter_count)
        return CL_INVALID_ARG_INDEX;
    if (kernel->program->source.at &&
        !strstr(text_of(kernel->program->options), "-cl-kernel-arg-info"))
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    const struct parameter *parameter = &kernel->signature->parameters[index];
    switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(cl_kernel_arg_address_qualifier, spaces[parameter->space]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return ANSWER(cl_kernel_arg_access_qualifier, CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_NAME:
        return ANSWER_TEXT(parameter->type);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return ANSWER(cl_kernel_arg_type_qualifier, qualifiers_of(parameter));
    case CL_KERNEL_ARG_NAME:
        return ANSWER_TEXT(parameter->name);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void *out,
                                size_t *size_out) {
    LOCKED;
    if (!is_a(KERNEL, kernel))
        return CL_INVALID_KERNEL;
    const struct list *devices = &kernel->program->devices;
    if (device ? !list_has(devices, device) : devices->count > 1)
        return CL_INVALID_DEVICE;
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return ANSWER(size_t, ANT_CL_MAX_GROUP);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return ANSWER_BYTES(kernel->signature->required_size,
                            sizeof kernel->signature->required_size);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return ANSWER(cl_ulong, kernel_local_size(kernel, NULL));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(size_t, PREFERRED_ITEMS);
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return ANSWER(cl_ulong, kernel->signature->private_size);
    default:
        return CL_INVALID_VALUE;
    }
}
