#include "runtime/opencl/opencl.h"

/* Or GCC would give them all one address. */
#define DISTINCT __attribute__((no_icf))
#define UNUSED __attribute__((unused))

bool ant__cl_is_checked;

DISTINCT void ant__cl_on_launch(void) {}
DISTINCT void ant__cl_on_buffer(UNUSED void *start, UNUSED size_t size, UNUSED size_t red_zone) {}
DISTINCT void ant__cl_on_group(UNUSED void *local, UNUSED size_t local_size, UNUSED void *private,
                               UNUSED size_t private_size) {}
DISTINCT void ant__cl_on_item(void) {}
DISTINCT void ant__cl_on_barrier(void) {}
DISTINCT void ant__cl_on_group_end(void) {}
