/* The table through which the ICD loader calls the platform. */
#include "icd/icd.h"

/* What this platform lacks: images, samplers, sharing with graphics, and all of OpenCL 2 and 3.
 * Each stands for functions of several types, whose arguments are all words or pointers. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
typedef uintptr_t any;

static cl_int lacks(void) {
    return CL_INVALID_OPERATION;
}

static cl_int no_partitions(void) {
    return CL_INVALID_VALUE;
}

static void *no_memory(void) {
    return NULL;
}

static cl_int no_image_formats(any context, any flags, any type, any room, any formats,
                               cl_uint *count) {
    if (count)
        *count = 0;
    return CL_SUCCESS;
}

/* For a function that returns an object, by the number of arguments before its error's address. */
#define LACKS_AFTER(count, ...)                                                                    \
    static void *lacks_after_##count(__VA_ARGS__, cl_int *error) {                                 \
        return refuse(CL_INVALID_OPERATION, error);                                                \
    }
LACKS_AFTER(1, any a)
LACKS_AFTER(2, any a, any b)
LACKS_AFTER(3, any a, any b, any c)
LACKS_AFTER(4, any a, any b, any c, any d)
LACKS_AFTER(5, any a, any b, any c, any d, any e)
LACKS_AFTER(6, any a, any b, any c, any d, any e, any f)
LACKS_AFTER(7, any a, any b, any c, any d, any e, any f, any g)
LACKS_AFTER(9, any a, any b, any c, any d, any e, any f, any g, any h, any i)
LACKS_AFTER(11, any a, any b, any c, any d, any e, any f, any g, any h, any i, any j, any k)
/* NOLINTEND(misc-unused-parameters) */

#define HAS(name) .name = name
#define AS(stand_in, name) .name = (void *)stand_in

const cl_icd_dispatch dispatch = {
    HAS(clGetPlatformIDs),
    HAS(clGetPlatformInfo),
    HAS(clGetDeviceIDs),
    HAS(clGetDeviceInfo),
    HAS(clCreateContext),
    HAS(clCreateContextFromType),
    HAS(clRetainContext),
    HAS(clReleaseContext),
    HAS(clGetContextInfo),
    HAS(clCreateCommandQueue),
    HAS(clRetainCommandQueue),
    HAS(clReleaseCommandQueue),
    HAS(clGetCommandQueueInfo),
    HAS(clCreateBuffer),
    HAS(clRetainMemObject),
    HAS(clReleaseMemObject),
    HAS(clGetMemObjectInfo),
    HAS(clCreateProgramWithSource),
    HAS(clCreateProgramWithBinary),
    HAS(clRetainProgram),
    HAS(clReleaseProgram),
    HAS(clBuildProgram),
    HAS(clUnloadCompiler),
    HAS(clGetProgramInfo),
    HAS(clGetProgramBuildInfo),
    HAS(clCreateKernel),
    HAS(clCreateKernelsInProgram),
    HAS(clRetainKernel),
    HAS(clReleaseKernel),
    HAS(clSetKernelArg),
    HAS(clGetKernelInfo),
    HAS(clGetKernelWorkGroupInfo),
    HAS(clWaitForEvents),
    HAS(clGetEventInfo),
    HAS(clRetainEvent),
    HAS(clReleaseEvent),
    HAS(clGetEventProfilingInfo),
    HAS(clFlush),
    HAS(clFinish),
    HAS(clEnqueueReadBuffer),
    HAS(clEnqueueWriteBuffer),
    HAS(clEnqueueCopyBuffer),
    HAS(clEnqueueMapBuffer),
    HAS(clEnqueueUnmapMemObject),
    HAS(clEnqueueNDRangeKernel),
    HAS(clEnqueueTask),
    HAS(clEnqueueMarker),
    HAS(clEnqueueWaitForEvents),
    HAS(clEnqueueBarrier),
    HAS(clGetExtensionFunctionAddress),
    HAS(clSetEventCallback),
    HAS(clCreateSubBuffer),
    HAS(clSetMemObjectDestructorCallback),
    HAS(clCreateUserEvent),
    HAS(clSetUserEventStatus),
    HAS(clEnqueueReadBufferRect),
    HAS(clEnqueueWriteBufferRect),
    HAS(clEnqueueCopyBufferRect),
    HAS(clRetainDevice),
    HAS(clReleaseDevice),
    HAS(clCompileProgram),
    HAS(clLinkProgram),
    HAS(clUnloadPlatformCompiler),
    HAS(clGetKernelArgInfo),
    HAS(clEnqueueFillBuffer),
    HAS(clEnqueueMigrateMemObjects),
    HAS(clEnqueueMarkerWithWaitList),
    HAS(clEnqueueBarrierWithWaitList),
    HAS(clGetExtensionFunctionAddressForPlatform),
    HAS(clCreateCommandQueueWithProperties),

    AS(no_image_formats, clGetSupportedImageFormats),
    AS(no_partitions, clCreateSubDevices),
    AS(no_memory, clSVMAlloc),
    AS(lacks, clSetCommandQueueProperty),
    AS(lacks, clGetImageInfo),
    AS(lacks, clRetainSampler),
    AS(lacks, clReleaseSampler),
    AS(lacks, clGetSamplerInfo),
    AS(lacks, clEnqueueReadImage),
    AS(lacks, clEnqueueWriteImage),
    AS(lacks, clEnqueueCopyImage),
    AS(lacks, clEnqueueCopyImageToBuffer),
    AS(lacks, clEnqueueCopyBufferToImage),
    AS(lacks, clEnqueueNativeKernel),
    AS(lacks, clGetGLObjectInfo),
    AS(lacks, clGetGLTextureInfo),
    AS(lacks, clEnqueueAcquireGLObjects),
    AS(lacks, clEnqueueReleaseGLObjects),
    AS(lacks, clGetGLContextInfoKHR),
    AS(lacks, clCreateSubDevicesEXT),
    AS(lacks, clRetainDeviceEXT),
    AS(lacks, clReleaseDeviceEXT),
    AS(lacks, clEnqueueFillImage),
    AS(lacks, clEnqueueAcquireEGLObjectsKHR),
    AS(lacks, clEnqueueReleaseEGLObjectsKHR),
    AS(lacks, clGetPipeInfo),
    AS(lacks, clSVMFree),
    AS(lacks, clEnqueueSVMFree),
    AS(lacks, clEnqueueSVMMemcpy),
    AS(lacks, clEnqueueSVMMemFill),
    AS(lacks, clEnqueueSVMMap),
    AS(lacks, clEnqueueSVMUnmap),
    AS(lacks, clSetKernelArgSVMPointer),
    AS(lacks, clSetKernelExecInfo),
    AS(lacks, clGetKernelSubGroupInfoKHR),
    AS(lacks, clEnqueueSVMMigrateMem),
    AS(lacks, clGetDeviceAndHostTimer),
    AS(lacks, clGetHostTimer),
    AS(lacks, clGetKernelSubGroupInfo),
    AS(lacks, clSetDefaultDeviceCommandQueue),
    AS(lacks, clSetProgramReleaseCallback),
    AS(lacks, clSetProgramSpecializationConstant),
    AS(lacks, clSetContextDestructorCallback),
    AS(lacks_after_1, clCloneKernel),
    AS(lacks_after_2, clCreateEventFromGLsyncKHR),
    AS(lacks_after_2, clCreateSamplerWithProperties),
    AS(lacks_after_3, clCreateFromGLBuffer),
    AS(lacks_after_3, clCreateFromGLRenderbuffer),
    AS(lacks_after_3, clCreateEventFromEGLSyncKHR),
    AS(lacks_after_3, clCreateProgramWithIL),
    AS(lacks_after_4, clCreateSampler),
    AS(lacks_after_4, clCreateProgramWithBuiltInKernels),
    AS(lacks_after_5, clCreateFromGLTexture2D),
    AS(lacks_after_5, clCreateFromGLTexture3D),
    AS(lacks_after_5, clCreateImage),
    AS(lacks_after_5, clCreateFromGLTexture),
    AS(lacks_after_5, clCreateFromEGLImageKHR),
    AS(lacks_after_5, clCreatePipe),
    AS(lacks_after_5, clCreateBufferWithProperties),
    AS(lacks_after_6, clCreateImageWithProperties),
    AS(lacks_after_7, clCreateImage2D),
    AS(lacks_after_9, clCreateImage3D),
    AS(lacks_after_11, clEnqueueMapImage),
};
