/* A host program in C, for what pyopencl hides: callbacks, threads and processes. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <errno.h>
#include <pthread.h>
#include <sys/wait.h>

#include "tests/check.h"

enum { ITEMS = 64, THREADS = 4, ROUNDS = 50 };

static cl_device_id devices[2];
static cl_context context;
static cl_program program;
static char complaint[256];

static void CL_CALLBACK keep_complaint(const char *text, const void *data, size_t size, void *own) {
    (void)data, (void)size, (void)own;
    snprintf(complaint, sizeof complaint, "%s", text);
}

static __attribute__((constructor)) void set_up(void) {
    const char *source = "kernel void add(global int *x) {\n x[get_global_id(0)]++;\n}";
    cl_platform_id platform;
    CHECK(!clGetPlatformIDs(1, &platform, NULL));
    CHECK(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 2, devices, NULL));
    context = clCreateContext(NULL, 2, devices, keep_complaint, NULL, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    CHECK(!clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
}

static cl_mem zeros(void) {
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, ITEMS * sizeof(int), (int[ITEMS]){0},
                          NULL);
}

static cl_event add(cl_command_queue queue, cl_mem buffer, cl_event after) {
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    cl_event event;
    CHECK(!clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    CHECK(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, after != NULL,
                                  after ? &after : NULL, &event));
    CHECK(!clReleaseKernel(kernel));
    return event;
}

static void CL_CALLBACK note_status(cl_event event, cl_int status, void *place) {
    *(cl_int *)place = status;
    CHECK(!clReleaseEvent(event));
}

static void CL_CALLBACK note_destruction(cl_mem buffer, void *place) {
    *(cl_mem *)place = buffer;
}

CASE(a_command_keeps_what_the_program_has_released) {
    cl_command_queue queue = clCreateCommandQueue(context, devices[0], 0, NULL);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_mem buffer = zeros();
    cl_mem destroyed = NULL;
    cl_int status = CL_QUEUED;
    CHECK(!clSetMemObjectDestructorCallback(buffer, note_destruction, &destroyed));
    CHECK(!clSetEventCallback(add(queue, buffer, gate), CL_COMPLETE, note_status, &status));
    CHECK(!clReleaseMemObject(buffer) && !destroyed && status == CL_QUEUED);
    CHECK(!clSetUserEventStatus(gate, CL_COMPLETE) && !clFinish(queue));
    CHECK(destroyed == buffer && status == CL_COMPLETE);
    CHECK(!clReleaseEvent(gate) && !clReleaseCommandQueue(queue));
}

static void *add_on_both_devices(void *unused) {
    cl_command_queue queues[2];
    for (int i = 0; i < 2; i++)
        queues[i] = clCreateCommandQueue(context, devices[i], 0, NULL);
    cl_mem buffer = zeros();
    cl_event last = add(queues[0], buffer, NULL);
    for (int round = 1; round < ROUNDS; round++) {
        cl_event next = add(queues[round % 2], buffer, last);
        CHECK(!clReleaseEvent(last));
        last = next;
    }
    int got[ITEMS];
    CHECK(!clEnqueueReadBuffer(queues[0], buffer, CL_TRUE, 0, sizeof got, got, 1, &last, NULL));
    CHECK(got[0] == ROUNDS && got[ITEMS - 1] == ROUNDS);
    CHECK(!clReleaseEvent(last) && !clReleaseMemObject(buffer));
    CHECK(!clReleaseCommandQueue(queues[0]) && !clReleaseCommandQueue(queues[1]));
    return unused;
}

CASE(threads_share_the_devices) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK(!pthread_create(&threads[i], NULL, add_on_both_devices, NULL));
    for (int i = 0; i < THREADS; i++)
        CHECK(!pthread_join(threads[i], NULL));
}

CASE(a_trap_is_told_once) {
    cl_command_queue queue = clCreateCommandQueue(context, devices[1], 0, NULL);
    CHECK(!clReleaseEvent(add(queue, NULL, NULL)));
    CHECK_EQUAL(clFinish(queue), CL_OUT_OF_RESOURCES);
    CHECK(strstr(complaint, "device 1") && strstr(complaint, "at add (program.cl:2)"));
    CHECK(!clFinish(queue) && !clReleaseCommandQueue(queue));
}

CASE(what_the_platform_lacks_gives_an_error) {
    cl_int error = CL_SUCCESS;
    CHECK(!clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &error));
    CHECK_EQUAL(error, CL_INVALID_OPERATION);
}

CASE(the_program_has_no_children) {
    CHECK(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}
