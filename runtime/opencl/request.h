/* What a host asks of the chip. qemu/opencl/icd fills a request in, and qemu/antler/opencl/chip.py
 * puts it in the chip's RAM. Buffers are named by their offsets in global memory, which the host
 * divides: no state of the runtime lies where a kernel's overrun could reach it. */
#ifndef RUNTIME_OPENCL_REQUEST_H
#define RUNTIME_OPENCL_REQUEST_H

#include <stdint.h>

enum {
    ANT_CL_MAX_GROUP = 1024,      /* work-items */
    ANT_CL_NARROW_IDS = 1 << 30,  /* ids from here on need a build of their own, a wide one */
    ANT_CL_MAX_NAME = 256,        /* of a kernel, with its terminator */
    ANT_CL_MAX_ARGUMENTS = 4096,  /* bytes */
    ANT_CL_LOCAL_SIZE = 64 << 10, /* a group's __local memory */
    ANT_CL_ALIGNMENT = 128,       /* of the widest type */
    ANT_CL_RED_ZONE = 128,        /* unused bytes before each buffer, and after it */
};

/* qemu/opencl/compiler/loops.c reads this as ten words. */
struct ant_cl_range {
    uint64_t offset[3], groups[3], local_size[3], dimensions;
};

/* An argument that is an offset in global memory, and the whole buffer that it lies in. */
struct ant_cl_pointer {
    uint64_t argument; /* its place in `arguments` */
    uint64_t start, size;
};

struct ant_cl_launch {
    char name[ANT_CL_MAX_NAME];
    struct ant_cl_range range;
    uint64_t entry;                    /* where the address of the kernel's code is */
    uint64_t local_size, private_size; /* a group's */
    uint64_t arguments_size, pointer_count;
    uint8_t arguments[ANT_CL_MAX_ARGUMENTS];
    struct ant_cl_pointer pointers[]; /* at most one for each word of the arguments */
};

struct ant_cl_box {
    uint64_t start, row_pitch, slice_pitch;
};

struct ant_cl_copy {
    struct ant_cl_box to, from;
    uint64_t row_bytes, rows, slices;
};

struct ant_cl_fill {
    uint64_t start, size, pattern_size;
    uint8_t pattern[ANT_CL_ALIGNMENT];
};

enum ant_cl_request_kind { ANT_CL_LAUNCH, ANT_CL_COPY, ANT_CL_FILL, ANT_CL_NEW_CODE, ANT_CL_QUIT };

#endif
