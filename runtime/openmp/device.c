/* The routines for devices' memory, of which only the host's exists. Its number is 0. */
#include <errno.h>
#include <string.h>

#include "runtime/openmp/openmp.h"

static bool is_host(int device) {
    return device == 0 || device == omp_initial_device;
}

int omp_get_num_devices(void) {
    return 0;
}
ALIAS(omp_get_initial_device, omp_get_num_devices);
ALIAS(omp_get_device_num, omp_get_num_devices);

int omp_is_initial_device(void) {
    return true;
}

void *omp_target_alloc(size_t size, int device) {
    return is_host(device) ? omp_alloc(size, omp_default_mem_alloc) : NULL;
}

void omp_target_free(void *block, int device) {
    if (is_host(device))
        omp_free(block, omp_default_mem_alloc);
}

int omp_target_is_present(const void *address, int device) {
    return !address || is_host(device);
}

int omp_target_is_accessible(const void *address, size_t size, int device) {
    (void)address, (void)size;
    return is_host(device);
}

void *omp_get_mapped_ptr(const void *address, int device) {
    return is_host(device) ? (void *)address : NULL;
}

/* The host's storage cannot be associated with anything but itself. */
int omp_target_associate_ptr(const void *address, const void *on_device, size_t size, size_t offset,
                             int device) {
    (void)address, (void)on_device, (void)size, (void)offset, (void)device;
    return EINVAL;
}

int omp_target_disassociate_ptr(const void *address, int device) {
    (void)address, (void)device;
    return EINVAL;
}

int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset, size_t from_offset,
                      int to_device, int from_device) {
    if (!is_host(to_device) || !is_host(from_device))
        return EINVAL;
    memmove((char *)to + to_offset, (const char *)from + from_offset, size);
    return 0;
}

/* Whether the last byte of that part of an array has an offset that a size_t can hold. */
static bool is_addressable(size_t element, int dimensions, const size_t *volume,
                           const size_t *offsets, const size_t *extents) {
    size_t end;
    bool overflows = __builtin_add_overflow(*offsets, *volume, &end);
    for (int i = 1; i < dimensions; i++)
        overflows |= __builtin_mul_overflow(element, extents[i], &element);
    return !overflows && !__builtin_mul_overflow(end, element, &end);
}

int omp_target_memcpy_rect(void *to, const void *from, size_t element, int dimensions,
                           const size_t *volume, const size_t *to_offsets,
                           const size_t *from_offsets, const size_t *to_extents,
                           const size_t *from_extents, int to_device, int from_device) {
    if (!to && !from) /* asks how many dimensions there may be */
        return NO_LIMIT;
    if (!to || !from || dimensions < 1 ||
        !is_addressable(element, dimensions, volume, to_offsets, to_extents) ||
        !is_addressable(element, dimensions, volume, from_offsets, from_extents))
        return EINVAL;
    if (dimensions == 1)
        return omp_target_memcpy(to, from, *volume * element, *to_offsets * element,
                                 *from_offsets * element, to_device, from_device);
    size_t to_slice = element;
    size_t from_slice = element;
    for (int i = 1; i < dimensions; i++) {
        to_slice *= to_extents[i];
        from_slice *= from_extents[i];
    }
    int error = 0;
    for (size_t i = 0; i < *volume && !error; i++)
        error =
            omp_target_memcpy_rect((char *)to + (*to_offsets + i) * to_slice,
                                   (const char *)from + (*from_offsets + i) * from_slice, element,
                                   dimensions - 1, volume + 1, to_offsets + 1, from_offsets + 1,
                                   to_extents + 1, from_extents + 1, to_device, from_device);
    return error;
}

/* The asynchronous copies are undeferred tasks. */
static void await_objects(int count, omp_depend_t *objects) {
    for (int i = 0; i < count; i++)
        GOMP_taskwait_depend((void *[]){NULL, (void *)1, NULL, NULL, NULL, &objects[i]});
}

int omp_target_memcpy_async(void *to, const void *from, size_t size, size_t to_offset,
                            size_t from_offset, int to_device, int from_device, int count,
                            omp_depend_t *objects) {
    await_objects(count, objects);
    return omp_target_memcpy(to, from, size, to_offset, from_offset, to_device, from_device);
}

int omp_target_memcpy_rect_async(void *to, const void *from, size_t element, int dimensions,
                                 const size_t *volume, const size_t *to_offsets,
                                 const size_t *from_offsets, const size_t *to_extents,
                                 const size_t *from_extents, int to_device, int from_device,
                                 int count, omp_depend_t *objects) {
    await_objects(count, objects);
    return omp_target_memcpy_rect(to, from, element, dimensions, volume, to_offsets, from_offsets,
                                  to_extents, from_extents, to_device, from_device);
}
