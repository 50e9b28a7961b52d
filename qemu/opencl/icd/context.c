#include "icd/icd.h"

typedef void CL_CALLBACK notify_fn(const char *, const void *, size_t, void *);

static void destroy(void *object) {
    cl_context context = object;
    list_clear(&context->devices);
    bytes_clear(&context->properties);
}

/* Also counts their words, with the zero that ends them. */
static cl_int check_properties(const cl_context_properties *properties, size_t *count) {
    bool has_platform = false;
    bool has_sync = false;
    for (*count = 0; properties && properties[(*count)++]; ++*count) {
        cl_context_properties name = properties[*count - 1];
        bool *has_it = name == CL_CONTEXT_PLATFORM ? &has_platform : &has_sync;
        if (*has_it || (name != CL_CONTEXT_PLATFORM && name != CL_CONTEXT_INTEROP_USER_SYNC))
            return CL_INVALID_PROPERTY;
        if (name == CL_CONTEXT_PLATFORM && (cl_platform_id)properties[*count] != &platform)
            return CL_INVALID_PLATFORM;
        *has_it = true;
    }
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices, notify_fn *notify, void *user_data,
                           cl_int *error) {
    LOCKED;
    size_t words;
    cl_int status = check_properties(properties, &words);
    if (status)
        return refuse(status, error);
    if (!devices || !count || (user_data && !notify))
        return refuse(CL_INVALID_VALUE, error);
    for (cl_uint i = 0; i < count; i++)
        if (!is_a(DEVICE, devices[i]))
            return refuse(CL_INVALID_DEVICE, error);

    cl_context context = object_new(CONTEXT, sizeof *context, destroy);
    for (cl_uint i = 0; i < count; i++)
        if (!list_has(&context->devices, devices[i]))
            list_add(&context->devices, devices[i]);
    bytes_append(&context->properties, properties, words * sizeof *properties);
    context->notify = notify;
    context->user_data = user_data;
    return succeed(context, error);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   notify_fn *notify, void *user_data, cl_int *error) {
    cl_device_id devices[MAX_DEVICES];
    cl_uint count;
    cl_int status = clGetDeviceIDs(&platform, type, MAX_DEVICES, devices, &count);
    return status ? refuse(status, error)
                  : clCreateContext(properties, count, devices, notify, user_data, error);
}

cl_int clRetainContext(cl_context context) {
    LOCKED;
    return retain(CONTEXT, context, CL_INVALID_CONTEXT);
}

cl_int clReleaseContext(cl_context context) {
    LOCKED;
    return release(CONTEXT, context, CL_INVALID_CONTEXT);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *out,
                        size_t *size_out) {
    LOCKED;
    if (!is_a(CONTEXT, context))
        return CL_INVALID_CONTEXT;
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return ANSWER(cl_uint, context->object.references);
    case CL_CONTEXT_NUM_DEVICES:
        return ANSWER(cl_uint, (cl_uint)context->devices.count);
    case CL_CONTEXT_DEVICES:
        return ANSWER_LIST(context->devices);
    case CL_CONTEXT_PROPERTIES:
        return ANSWER_BYTES(context->properties.at, context->properties.size);
    default:
        return CL_INVALID_VALUE;
    }
}
