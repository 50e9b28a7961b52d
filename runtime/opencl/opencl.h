/* The chip's half of the OpenCL platform. docs/opencl.md describes the whole. */
#ifndef RUNTIME_OPENCL_OPENCL_H
#define RUNTIME_OPENCL_OPENCL_H

#include <antler.h>

#include "runtime/opencl/request.h"

/* ---- launch.c ---- */

/* Gives each hart its part of its cluster's free scratch. */
void ant__cl_divide_scratch(void);

/* Runs a kernel to its end. Returns false if no memory can hold its private variables. */
bool ant__cl_launch(struct ant_cl_launch *launch, char *global_memory, uint64_t *cycles);

/* ---- What kernels call ---- */

/* async_copy.c. An event of 0 asks for a new one. */
uintptr_t ant__cl_start_copy(void *to, size_t to_stride, const void *from, size_t from_stride,
                             size_t row_bytes, size_t rows, uintptr_t event);
void ant__cl_wait_for_copies(uintptr_t event);

/* printf.c. qemu/opencl/compiler/printf.c packs the arguments. */
struct ant_cl_printed {
    uint32_t offset, element_size, elements, is_real;
};
int ant__cl_printf(const char *format, const struct ant_cl_printed *arguments, size_t count,
                   const char *values);

/* half.c */
float __extendhfsf2(float passed);
float __truncsfhf2(float value);
float __truncdfhf2(double value);

/* check_points.c. Each does nothing; under CHECK, qemu/model/check/opencl.c watches the calls. */
extern bool ant__cl_is_checked;
void ant__cl_on_launch(void);
void ant__cl_on_buffer(void *start, size_t size, size_t red_zone);
void ant__cl_on_group(void *local, size_t local_size, void *private, size_t private_size);
void ant__cl_on_item(void);
void ant__cl_on_barrier(void);
void ant__cl_on_group_end(void);

#endif
