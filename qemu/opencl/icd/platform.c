/* The platform, and how it finds its devices. */
#include "icd/icd.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

struct _cl_platform_id platform = {.object = {&dispatch, PLATFORM}};

/* `antler opencl` sets this. Without it, the ICD is one among the machine's others. */
static const char *launched_devices(void) {
    return getenv("ANTLER_OPENCL_DEVICES");
}

/* Many programs ask for a GPU, or a CPU, and take nothing else. */
cl_device_type device_type(void) {
    return CL_DEVICE_TYPE_ACCELERATOR |
           (launched_devices() ? CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU : 0);
}

static bool start_thread(cl_device_id device) {
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before); /* the program's handlers are not for it */
    bool has_started = !pthread_create(&thread, NULL, device_thread, device);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_started && !pthread_detach(thread);
}

static void open_devices(void) {
    cl_device_id devices[MAX_DEVICES];
    unsigned long count = launched_devices() ? strtoul(launched_devices(), NULL, 10) : 1;
    count = count < MAX_DEVICES ? count : MAX_DEVICES;
    for (unsigned i = 0; i < count; i++) {
        char number[16];
        snprintf(number, sizeof number, "%u", i);
        lock();
        devices[i] = object_new(DEVICE, sizeof *devices[i], NULL);
        unlock();
        devices[i]->index = i;
        connection_open(&devices[i]->connection, "opencl_device", number);
    }
    for (unsigned i = 0; i < count; i++) {
        cl_device_id device = devices[i];
        struct message hello;
        if (receive(&device->connection, &hello, sizeof hello) &&
            receive(&device->connection, &device->description, sizeof device->description) &&
            start_thread(device))
            list_add(&platform.devices, device);
        else /* its process has said why */
            connection_close(&device->connection);
    }
}

void find_devices(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_devices);
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    if ((platforms && !room) || (!platforms && !count))
        return CL_INVALID_VALUE;
    if (platforms)
        platforms[0] = &platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

EXPORTED cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    return clGetPlatformIDs(room, platforms, count);
}

EXPORTED cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info name, size_t size, void *out,
                                  size_t *size_out) {
    if (id && id != &platform)
        return CL_INVALID_PLATFORM;
    switch (name) {
    case CL_PLATFORM_PROFILE:
        return ANSWER_TEXT("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return ANSWER_TEXT("OpenCL 1.2 Antler");
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return ANSWER_TEXT("Antler");
    case CL_PLATFORM_EXTENSIONS:
        return ANSWER_TEXT("cl_khr_icd");
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *devices,
                      cl_uint *count) {
    if (id && id != &platform)
        return CL_INVALID_PLATFORM;
    if (type != CL_DEVICE_TYPE_ALL && (!type || type >= 2 * CL_DEVICE_TYPE_CUSTOM))
        return CL_INVALID_DEVICE_TYPE;
    if ((devices && !room) || (!devices && !count))
        return CL_INVALID_VALUE;
    size_t found = 0;
    if (type & (device_type() | CL_DEVICE_TYPE_DEFAULT)) {
        find_devices();
        found = type & device_type() ? platform.devices.count : platform.devices.count > 0;
    }
    for (size_t i = 0; devices && i < found && i < room; i++)
        devices[i] = platform.devices.at[i];
    if (count)
        *count = (cl_uint)found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

EXPORTED void *clGetExtensionFunctionAddress(const char *name) {
    return name && strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? clIcdGetPlatformIDsKHR : NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id id, const char *name) {
    return id == &platform ? clGetExtensionFunctionAddress(name) : NULL;
}

cl_int clUnloadCompiler(void) {
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id id) {
    return id == &platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}
