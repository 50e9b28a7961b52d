/* Programs. All of a platform's devices are alike, so one build serves them all. */
#include "icd/icd.h"

#include <string.h>

/* Clang's bitcode follows; see qemu/antler/opencl/compiler.py. */
struct binary_header {
    char mark[8];
    uint64_t type, size;
};

cl_program_binary_type binary_type(struct bytes binary) {
    struct binary_header header;
    if (binary.size < sizeof header)
        return CL_PROGRAM_BINARY_TYPE_NONE;
    memcpy(&header, binary.at, sizeof header);
    bool is_ours = memcmp(header.mark, "AntlerCL", sizeof header.mark) == 0 &&
                   header.size == binary.size - sizeof header;
    return is_ours ? (cl_program_binary_type)header.type : CL_PROGRAM_BINARY_TYPE_NONE;
}

static void destroy(void *object) {
    cl_program program = object;
    list_clear(&program->devices);
    bytes_clear(&program->source);
    bytes_clear(&program->binary);
    bytes_clear(&program->options);
    bytes_clear(&program->log);
    drop(program->executable);
    drop(program->wide);
    drop(program->context);
}

cl_program program_new(cl_context context, cl_uint device_count, const cl_device_id *devices) {
    cl_program program = object_new(PROGRAM, sizeof *program, destroy);
    program->context = hold(context);
    program->status = CL_BUILD_NONE;
    for (size_t i = 0; i < (devices ? device_count : context->devices.count); i++)
        list_add(&program->devices, devices ? devices[i] : context->devices.at[i]);
    return program;
}

cl_int check_devices(const struct list *among, cl_uint count, const cl_device_id *devices) {
    if (!count != !devices)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        if (!list_has(among, devices[i]))
            return CL_INVALID_DEVICE;
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *error) {
    LOCKED;
    if (!is_a(CONTEXT, context))
        return refuse(CL_INVALID_CONTEXT, error);
    if (!count || !strings || list_has(&(struct list){(void **)strings, count}, NULL))
        return refuse(CL_INVALID_VALUE, error);
    cl_program program = program_new(context, 0, NULL);
    for (cl_uint i = 0; i < count; i++)
        bytes_append(&program->source, strings[i],
                     lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]));
    return succeed(program, error);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *error) {
    LOCKED;
    if (!is_a(CONTEXT, context))
        return refuse(CL_INVALID_CONTEXT, error);
    cl_int status = count && lengths && binaries ? check_devices(&context->devices, count, devices)
                                                 : CL_INVALID_VALUE;
    if (status)
        return refuse(status, error);
    for (cl_uint i = 0; i < count; i++) {
        cl_int own = !lengths[i] || !binaries[i] ? CL_INVALID_VALUE
                     : !binary_type((struct bytes){(char *)binaries[i], lengths[i]})
                         ? CL_INVALID_BINARY
                         : CL_SUCCESS;
        if (statuses)
            statuses[i] = own;
        status = status ?: own;
    }
    if (status)
        return refuse(status, error);
    cl_program program = program_new(context, count, devices);
    bytes_append(&program->binary, binaries[0], lengths[0]);
    return succeed(program, error);
}

cl_int clRetainProgram(cl_program program) {
    LOCKED;
    return retain(PROGRAM, program, CL_INVALID_PROGRAM);
}

cl_int clReleaseProgram(cl_program program) {
    LOCKED;
    return release(PROGRAM, program, CL_INVALID_PROGRAM);
}

static cl_int answer_with_names(const struct list *kernels, size_t size, void *out,
                                size_t *size_out) {
    struct bytes names = {0};
    for (size_t i = 0; i < kernels->count; i++) {
        const char *name = ((const struct signature *)kernels->at[i])->name;
        bytes_append(&names, ";", i > 0);
        bytes_append(&names, name, strlen(name));
    }
    cl_int status = ANSWER_TEXT(text_of(names));
    bytes_clear(&names);
    return status;
}

/* `out` holds the program's own pointers, one for each device. */
static cl_int answer_with_binaries(cl_program program, size_t size, char **out, size_t *size_out) {
    size_t needed = program->devices.count * sizeof *out;
    if (out && size < needed)
        return CL_INVALID_VALUE;
    for (size_t i = 0; out && program->binary.size && i < program->devices.count; i++)
        if (out[i])
            memcpy(out[i], program->binary.at, program->binary.size);
    return answer(NULL, needed, 0, NULL, size_out);
}

static cl_int answer_with_sizes(cl_program program, size_t size, void *out, size_t *size_out) {
    size_t sizes[program->devices.count];
    for (size_t i = 0; i < program->devices.count; i++)
        sizes[i] = program->binary.size;
    return ANSWER_BYTES(sizes, sizeof sizes);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t size, void *out,
                        size_t *size_out) {
    LOCKED;
    if (!is_a(PROGRAM, program))
        return CL_INVALID_PROGRAM;
    const struct executable *executable = program->executable;
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return ANSWER(cl_uint, program->object.references);
    case CL_PROGRAM_CONTEXT:
        return ANSWER(cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES:
        return ANSWER(cl_uint, (cl_uint)program->devices.count);
    case CL_PROGRAM_DEVICES:
        return ANSWER_LIST(program->devices);
    case CL_PROGRAM_SOURCE:
        return ANSWER_TEXT(text_of(program->source));
    case CL_PROGRAM_BINARY_SIZES:
        return answer_with_sizes(program, size, out, size_out);
    case CL_PROGRAM_BINARIES:
        return answer_with_binaries(program, size, out, size_out);
    case CL_PROGRAM_NUM_KERNELS:
        return executable ? ANSWER(size_t, executable->kernels.count)
                          : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_KERNEL_NAMES:
        return executable ? answer_with_names(&executable->kernels, size, out, size_out)
                          : CL_INVALID_PROGRAM_EXECUTABLE;
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t size, void *out, size_t *size_out) {
    LOCKED;
    if (!is_a(PROGRAM, program))
        return CL_INVALID_PROGRAM;
    if (!list_has(&program->context->devices, device))
        return CL_INVALID_DEVICE;
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return ANSWER(cl_build_status, program->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return ANSWER_TEXT(text_of(program->options));
    case CL_PROGRAM_BUILD_LOG:
        return ANSWER_TEXT(text_of(program->log));
    case CL_PROGRAM_BINARY_TYPE:
        return ANSWER(cl_program_binary_type, binary_type(program->binary));
    default:
        return CL_INVALID_VALUE;
    }
}
