/* The program that makes the chip an OpenCL device. qemu/antler/opencl/chip.py is the other end.
 *
 * The host shares the chip's RAM. It writes code, buffers and requests there itself, and says by a
 * byte on a pipe that a request is ready. The machine stands still while it waits for that byte,
 * so no cycle count depends on the host. */
#include <stdlib.h>
#include <string.h>

#include "runtime/opencl/opencl.h"

enum { CODE_SIZE = 256 << 20, PAGE = 4096 };

/* Kernels are linked here. No address is used twice, so each has one meaning to the analyses. */
_Alignas(PAGE) char ant__cl_code[CODE_SIZE] __attribute__((section(".noinit")));

struct {
    uint64_t global_memory, cycles_per_second; /* from the start */
    uint64_t cycles, is_refused;               /* of the last request */
    union {
        struct ant_cl_launch launch;
        struct ant_cl_copy copy;
        struct ant_cl_fill fill;
        char room[sizeof(struct ant_cl_launch) +
                  ANT_CL_MAX_ARGUMENTS / sizeof(uint64_t) * sizeof(struct ant_cl_pointer)];
    };
} ant__cl_mailbox;

static char *global_memory;

static void copy(const struct ant_cl_copy *copy) {
    const struct ant_cl_box *to = &copy->to;
    const struct ant_cl_box *from = &copy->from;
    for (uint64_t z = 0; z < copy->slices; z++)
        ant_dma_copy_strided(global_memory + to->start + z * to->slice_pitch, to->row_pitch,
                             global_memory + from->start + z * from->slice_pitch, from->row_pitch,
                             copy->row_bytes, copy->rows);
}

/* Each transfer doubles what is filled. */
static void fill(const struct ant_cl_fill *fill) {
    char *start = global_memory + fill->start;
    memcpy(start, fill->pattern, fill->pattern_size);
    for (uint64_t done = fill->pattern_size; done < fill->size; done *= 2)
        ant_dma_copy(start + done, start, done < fill->size - done ? done : fill->size - done);
}

static void fence_instructions(void *unused) {
    (void)unused;
    __builtin___clear_cache(ant__cl_code, ant__cl_code + CODE_SIZE);
}

static void serve(enum ant_cl_request_kind kind) {
    ant__cl_mailbox.is_refused = false;
    if (kind == ANT_CL_LAUNCH) {
        ant__cl_mailbox.is_refused =
            !ant__cl_launch(&ant__cl_mailbox.launch, global_memory, &ant__cl_mailbox.cycles);
        return;
    }
    uint64_t began = ant_cycles();
    if (kind == ANT_CL_COPY)
        copy(&ant__cl_mailbox.copy);
    else if (kind == ANT_CL_FILL)
        fill(&ant__cl_mailbox.fill);
    else
        ant_on_all(fence_instructions, NULL);
    ant__cl_mailbox.cycles = ant_cycles() - began;
}

static intptr_t open_pipe(const char *name, enum hal_host_mode mode) {
    return hal_host_open(name, strlen(name), mode);
}

/* The arguments are the size of global memory, and 1 under CHECK. */
int main(int argc, char **argv) {
    if (argc != 3)
        ant_panic("this image is for `antler opencl`");
    global_memory = ant_alloc_aligned(ANT_DRAM, strtoull(argv[1], NULL, 10), PAGE);
    if (!global_memory)
        ant_panic("DRAM has no room for %s bytes of global memory", argv[1]);
    ant__cl_is_checked = argv[2][0] == '1';
    ant__cl_divide_scratch();
    ant__cl_mailbox.global_memory = (uintptr_t)global_memory;
    ant__cl_mailbox.cycles_per_second = ant_cycles_per_second();

    intptr_t requests = open_pipe("requests", HAL_HOST_READ);
    intptr_t replies = open_pipe("replies", HAL_HOST_WRITE);
    uint8_t kind = 0;
    while (hal_host_write(replies, &kind, 1) == 1 && hal_host_read(requests, &kind, 1) == 1 &&
           kind != ANT_CL_QUIT)
        serve(kind);
    return 0;
}
