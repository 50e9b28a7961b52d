/* Antler's OpenCL 1.2 platform, which the system's ICD loader loads into a host program.
 *
 * Each device is a chip in a process of its own, and has a thread here that carries out its
 * commands. One lock guards all state. It is never held while waiting for a chip or the compiler,
 * or while calling the program back. */
#ifndef OPENCL_ICD_ICD_H
#define OPENCL_ICD_ICD_H

/* The loader's table has a place for the functions of every version. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

#include "icd/connection.h"
#include "icd/object.h"
#include "runtime/opencl/request.h"

/* ---- platform.c, device.c, context.c, queue.c ---- */

enum { MAX_DEVICES = 64 };

struct _cl_platform_id {
    struct object object;
    struct list devices;
    uint64_t now; /* the host's modelled time, in nanoseconds. It passes only while it waits */
};
extern struct _cl_platform_id platform;

struct _cl_device_id {
    struct object object;
    unsigned index;
    struct connection connection;
    struct description description;
    bool is_lost;
    cl_event first, last;                /* the commands that its thread has yet to run */
    uint64_t chip_free_at, link_free_at; /* that thread's own */
};

/* Starts the devices' processes, the first time. */
void find_devices(void);
cl_device_type device_type(void);
uint64_t max_buffer_size(cl_device_id device);

struct _cl_context {
    struct object object;
    struct list devices;
    struct bytes properties;
    void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *);
    void *user_data;
};

enum { QUEUE_PROPERTIES = CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE };

struct _cl_command_queue {
    struct object object;
    cl_context context;
    cl_device_id device;
    cl_command_queue_properties properties;
    cl_event last;
};

/* ---- event.c, scheduler.c ---- */

enum { QUEUED_AT, SUBMITTED_AT, STARTED_AT, ENDED_AT, TIMES };

/* A user event, a command, or a transfer that a command needs first. */
struct _cl_event {
    struct object object;
    cl_context context;
    cl_command_queue queue; /* only a command has one */
    cl_device_id device;
    cl_command_type type;
    cl_int status;
    uint64_t times[TIMES];
    struct list callbacks;

    struct list needs;     /* events whose failure is its own */
    struct list follows;   /* events that only have to end first */
    struct list arrivals;  /* transfers that it needs */
    struct list transfers; /* those that were made for it */
    struct list buffers;
    /* At submission: sees to it that its buffers will be where it runs. */
    void (*plan)(cl_event command);
    /* On the device's thread, without the lock. It may move its start and end on. */
    cl_int (*run)(cl_event command);
    void *data; /* for those two, from malloc */
    struct executable *executable;
    struct bytes complaint; /* for the context's callback */

    bool is_submitted, has_run_on_chip;
    bool is_finished; /* it has its last status, and its callbacks have returned */
    bool is_reported; /* the program has been told that it failed */
    cl_event next;    /* on its device */
};

cl_event event_new(cl_context context, cl_command_type type, cl_int status);
void event_set_status(cl_event event, cl_int status);
void event_add(struct list *events, cl_event event);
/* Waits until it has finished, and returns whether it succeeded. */
bool event_wait(cl_event event);

/* What every clEnqueue call is given. */
struct enqueue {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    bool is_blocking;
};

#define WAITS_AND_EVENT cl_uint wait_count, const cl_event *waits, cl_event *event
#define CALL(is_blocking) ((struct enqueue){queue, wait_count, waits, event, is_blocking})

cl_int check_enqueue(const struct enqueue *call);
cl_event command_new(const struct enqueue *call, cl_command_type type, size_t data_size);
void command_use(cl_event command, cl_mem buffer);
cl_int command_enqueue(const struct enqueue *call, cl_event command);
/* Submits the commands that no user event holds back any more. */
void submit_commands(void);
void submit_to_device(cl_event event);
void *device_thread(void *device);

/* ---- link.c: for a command's `run` ---- */

void charge_link(cl_event command, uint64_t bytes);
/* These two move a range of a whole buffer between its copy on the host and that on the device. */
cl_int upload(cl_event command, cl_mem whole, uint64_t start, uint64_t size);
cl_int download(cl_event command, cl_mem whole, uint64_t start, uint64_t size);
/* Returns where the table of the executable's kernels is. */
cl_int load_code(cl_event command, uint64_t *table);
cl_int run_on_chip(cl_event command, enum ant_cl_request_kind kind, const void *request,
                   size_t size);

/* ---- buffer.c, coherence.c, address_space.c ---- */

struct _cl_mem {
    struct object object;
    cl_context context;
    cl_mem whole; /* itself, unless it is a sub-buffer */
    cl_mem_flags flags;
    uint64_t origin, size;
    struct list mappings, destructors;
    /* The program, sub-buffers, and commands not yet submitted. When these have gone, so has its
     * place in global memory: that moment does not depend on how fast the chips run. */
    unsigned users;

    /* Of a whole buffer. */
    uint64_t address; /* in every device's global memory */
    char *host, *allocation;
    struct list extents;
};

bool is_buffer(cl_mem buffer);
void buffer_drop_user(cl_mem buffer);

bool address_allocate(uint64_t size, uint64_t limit, uint64_t *address);
void address_free(uint64_t address);

/* A place is a device, or NULL for the host. Ranges are in the whole buffer. */
void coherence_begin(cl_mem whole, bool host_has_it);
void coherence_end(cl_mem whole);
/* Has the command wait for what it takes to bring that range there. Returns the bytes that
 * have to move. */
uint64_t coherence_fetch(cl_event command, cl_mem whole, uint64_t start, uint64_t size,
                         cl_device_id place);
/* Only the command's device will have that range, and perhaps the host. */
void coherence_written(cl_event command, cl_mem whole, uint64_t start, uint64_t size,
                       bool host_has_it);

/* ---- program.c, build.c, kernel_table.c, kernel.c ---- */

enum address_space { PRIVATE, GLOBAL, CONSTANT, LOCAL }; /* as in Clang's metadata */

struct parameter {
    enum address_space space;
    uint64_t offset, size;
    bool is_only_read;
    const char *name, *type, *qualifiers;
};

struct signature {
    const char *name, *attributes;
    size_t required_size[3];
    uint64_t local_size, private_size; /* a group's, and an item's */
    bool has_barriers;
    cl_uint parameter_count;
    struct parameter *parameters;
    uint64_t index;
};

struct executable {
    struct object object;
    struct bytes code, table;
    struct list kernels;             /* their signatures, which point into `table` */
    uint64_t loaded_at[MAX_DEVICES]; /* each device's thread has its own */
};

struct executable *executable_new(struct bytes code, struct bytes table);

struct _cl_program {
    struct object object;
    cl_context context;
    struct list devices;
    struct bytes source, binary, options, log;
    cl_build_status status;
    struct executable *executable, *wide; /* the second is built when a launch needs it */
    unsigned kernels;
};

cl_program program_new(cl_context context, cl_uint device_count, const cl_device_id *devices);
/* Returns NULL if it fails. The lock is given up meanwhile. */
struct executable *wide_executable(cl_program program);
cl_program_binary_type binary_type(struct bytes binary);
/* Each of those must be in `among`. */
cl_int check_devices(const struct list *among, cl_uint count, const cl_device_id *devices);

enum { PREFERRED_ITEMS = 16 }; /* so many floats fill a line of the cache */

struct _cl_kernel {
    struct object object;
    cl_program program;
    const struct signature *signature;
    bool *is_set;
    /* A buffer stands here as its handle, and __local memory as its size. */
    _Alignas(uint64_t) uint8_t arguments[ANT_CL_MAX_ARGUMENTS];
};

/* If `offsets` is given, each __local argument there becomes its offset in the group's memory. */
uint64_t kernel_local_size(cl_kernel kernel, uint8_t *offsets);

#endif
