#include "runtime/opencl/opencl.h"

#define UNUSED __attribute__((unused))

bool ant__cl_is_checked;

void ant__cl_on_launch(void) {}
void ant__cl_on_buffer(UNUSED void *start, UNUSED size_t size, UNUSED size_t red_zone) {}
void ant__cl_on_group(UNUSED void *local, UNUSED size_t local_size, UNUSED void *private,
                      UNUSED size_t private_size) {}
void ant__cl_on_item(void) {}
void ant__cl_on_barrier(void) {}
void ant__cl_on_group_end(void) {}
