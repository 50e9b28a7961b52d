/* Buffers and sub-buffers. Each buffer has a copy on the host, which is the program's own memory
 * with CL_MEM_USE_HOST_PTR. */
#include "icd/icd.h"

#include <stdlib.h>
#include <string.h>

enum {
    KERNEL_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    HOST_POINTER = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

struct destructor {
    void(CL_CALLBACK *function)(cl_mem, void *);
    cl_mem buffer;
    void *user_data;
};

static void call_destructor(void *argument) {
    struct destructor *destructor = argument;
    destructor->function(destructor->buffer, destructor->user_data);
    free(destructor);
}

static void destroy(void *object) {
    cl_mem buffer = object;
    for (size_t i = buffer->destructors.count; i--;)
        defer(call_destructor, buffer->destructors.at[i]);
    for (size_t i = 0; i < buffer->mappings.count; i++)
        free(buffer->mappings.at[i]);
    list_clear(&buffer->destructors);
    list_clear(&buffer->mappings);
    coherence_end(buffer);
    free(buffer->allocation);
    drop(buffer->whole == buffer ? NULL : buffer->whole);
    drop(buffer->context);
}

void buffer_drop_user(cl_mem buffer) {
    if (--buffer->users)
        return;
    if (buffer->whole == buffer)
        address_free(buffer->address);
    else
        buffer_drop_user(buffer->whole);
}

static bool are_valid(cl_mem_flags flags) {
    return !(flags & ~(cl_mem_flags)(KERNEL_ACCESS | HOST_ACCESS | HOST_POINTER)) &&
           __builtin_popcountll(flags & KERNEL_ACCESS) <= 1 &&
           __builtin_popcountll(flags & HOST_ACCESS) <= 1 &&
           (!(flags & CL_MEM_USE_HOST_PTR) || (flags & HOST_POINTER) == CL_MEM_USE_HOST_PTR);
}

static cl_mem buffer_new(cl_context context, cl_mem_flags flags, size_t size) {
    cl_mem buffer = object_new(BUFFER, sizeof *buffer, destroy);
    buffer->context = hold(context);
    buffer->whole = buffer;
    buffer->flags = flags;
    buffer->size = size;
    buffer->users = 1;
    return buffer;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *error) {
    LOCKED;
    if (!is_a(CONTEXT, context))
        return refuse(CL_INVALID_CONTEXT, error);
    cl_device_id device = context->devices.at[0]; /* they are all alike */
    if (!are_valid(flags))
        return refuse(CL_INVALID_VALUE, error);
    if (!size || size > max_buffer_size(device))
        return refuse(CL_INVALID_BUFFER_SIZE, error);
    if (!host != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return refuse(CL_INVALID_HOST_PTR, error);
    char *allocation = NULL;
    if (!(flags & CL_MEM_USE_HOST_PTR) && !(allocation = calloc(1, size + ANT_CL_ALIGNMENT)))
        return refuse(CL_OUT_OF_HOST_MEMORY, error);
    uint64_t address;
    if (!address_allocate(size, device->description.global_size, &address)) {
        free(allocation);
        return refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, error);
    }

    cl_mem buffer = buffer_new(context, flags ? flags : CL_MEM_READ_WRITE, size);
    buffer->address = address;
    buffer->allocation = allocation;
    buffer->host = allocation ? allocation + -(uintptr_t)allocation % ANT_CL_ALIGNMENT : host;
    if (allocation && host)
        memcpy(buffer->host, host, size);
    coherence_begin(buffer, host);
    return succeed(buffer, error);
}

/* A sub-buffer may allow less than its buffer, but not more. */
static bool suit(cl_mem_flags flags, cl_mem_flags whole) {
    cl_mem_flags kernel = flags & KERNEL_ACCESS;
    cl_mem_flags host = flags & HOST_ACCESS;
    return are_valid(flags) && !(flags & HOST_POINTER) &&
           (!kernel || kernel & whole || !(whole & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))) &&
           (!host || host & (whole | CL_MEM_HOST_NO_ACCESS) || !(whole & HOST_ACCESS));
}

cl_mem clCreateSubBuffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *info, cl_int *error) {
    const cl_buffer_region *region = info;
    LOCKED;
    if (!is_buffer(whole) || whole->whole != whole)
        return refuse(CL_INVALID_MEM_OBJECT, error);
    if (!suit(flags, whole->flags) || type != CL_BUFFER_CREATE_TYPE_REGION || !region ||
        region->origin > whole->size || region->size > whole->size - region->origin)
        return refuse(CL_INVALID_VALUE, error);
    if (!region->size)
        return refuse(CL_INVALID_BUFFER_SIZE, error);
    if (region->origin % ANT_CL_ALIGNMENT)
        return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, error);
    flags |= whole->flags & (HOST_POINTER | (flags & KERNEL_ACCESS ? 0 : KERNEL_ACCESS) |
                             (flags & HOST_ACCESS ? 0 : HOST_ACCESS));
    cl_mem buffer = buffer_new(whole->context, flags, region->size);
    buffer->whole = hold(whole);
    buffer->origin = region->origin;
    whole->users++;
    return succeed(buffer, error);
}

bool is_buffer(cl_mem buffer) {
    return is_a(BUFFER, buffer) && buffer->users;
}

cl_int clRetainMemObject(cl_mem buffer) {
    LOCKED;
    if (!is_buffer(buffer))
        return CL_INVALID_MEM_OBJECT;
    buffer->users++;
    return retain(BUFFER, buffer, CL_INVALID_MEM_OBJECT);
}

cl_int clReleaseMemObject(cl_mem buffer) {
    LOCKED;
    if (is_buffer(buffer) && buffer->object.references)
        buffer_drop_user(buffer);
    return release(BUFFER, buffer, CL_INVALID_MEM_OBJECT);
}

cl_int clSetMemObjectDestructorCallback(cl_mem buffer, void(CL_CALLBACK *function)(cl_mem, void *),
                                        void *user_data) {
    LOCKED;
    if (!is_buffer(buffer))
        return CL_INVALID_MEM_OBJECT;
    if (!function)
        return CL_INVALID_VALUE;
    struct destructor *destructor = zeroed(1, sizeof *destructor);
    *destructor = (struct destructor){function, buffer, user_data};
    list_add(&buffer->destructors, destructor);
    return CL_SUCCESS;
}

cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info name, size_t size, void *out,
                          size_t *size_out) {
    LOCKED;
    if (!is_buffer(buffer))
        return CL_INVALID_MEM_OBJECT;
    switch (name) {
    case CL_MEM_TYPE:
        return ANSWER(cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
        return ANSWER(cl_mem_flags, buffer->flags);
    case CL_MEM_SIZE:
        return ANSWER(size_t, buffer->size);
    case CL_MEM_HOST_PTR:
        return ANSWER(void *, buffer->flags &CL_MEM_USE_HOST_PTR
                                  ? buffer->whole->host + buffer->origin
                                  : NULL);
    case CL_MEM_MAP_COUNT:
        return ANSWER(cl_uint, (cl_uint)buffer->mappings.count);
    case CL_MEM_REFERENCE_COUNT:
        return ANSWER(cl_uint, buffer->object.references);
    case CL_MEM_CONTEXT:
        return ANSWER(cl_context, buffer->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return ANSWER(cl_mem, buffer->whole == buffer ? NULL : buffer->whole);
    case CL_MEM_OFFSET:
        return ANSWER(size_t, buffer->origin);
    default:
        return CL_INVALID_VALUE;
    }
}
