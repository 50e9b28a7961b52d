/* What a device says of itself. */
#include "icd/icd.h"

enum { LEAST_MAX_BUFFER = 128 << 20, PRINTF_BUFFER = 1 << 20 };

/* qemu/antler/opencl/clang.py has the same list. */
static const char device_extensions[] =
    "cl_khr_byte_addressable_store cl_khr_fp64 cl_khr_global_int32_base_atomics "
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
    "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics";

uint64_t max_buffer_size(cl_device_id device) {
    uint64_t whole = device->description.global_size - 2 * ANT_CL_RED_ZONE;
    uint64_t half = device->description.global_size / 2;
    return half >= LEAST_MAX_BUFFER ? half : whole < LEAST_MAX_BUFFER ? whole : LEAST_MAX_BUFFER;
}

static cl_uint lanes(const struct description *chip, unsigned bytes) {
    uint64_t count = chip->vector_bits / 8 / bytes;
    return count < 1 ? 1 : count > 16 ? 16 : (cl_uint)count;
}

static cl_int answer_on_arithmetic(const struct description *chip, cl_device_info name, size_t size,
                                   void *out, size_t *size_out) {
    const cl_device_fp_config ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                                     CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;
    switch (name) {
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
        return ANSWER(cl_uint, lanes(chip, 1));
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
        return ANSWER(cl_uint, lanes(chip, 2));
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        return ANSWER(cl_uint, lanes(chip, 4));
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
        return ANSWER(cl_uint, lanes(chip, 8));
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config, ieee | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config, ieee);
    case CL_DEVICE_HALF_FP_CONFIG:
        return ANSWER(cl_device_fp_config, 0);
    case CL_DEVICE_ADDRESS_BITS:
        return ANSWER(cl_uint, 64);
    case CL_DEVICE_ENDIAN_LITTLE:
        return ANSWER(cl_bool, CL_TRUE);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int answer_on_memory(cl_device_id device, cl_device_info name, size_t size, void *out,
                               size_t *size_out) {
    const struct description *chip = &device->description;
    switch (name) {
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(cl_ulong, chip->global_size);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return ANSWER(cl_ulong, max_buffer_size(device));
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
        return ANSWER(cl_device_mem_cache_type, CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
        return ANSWER(cl_uint, (cl_uint)chip->cache_line);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return ANSWER(cl_ulong, chip->cache_size);
    case CL_DEVICE_LOCAL_MEM_TYPE:
        return ANSWER(cl_device_local_mem_type, CL_LOCAL);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(cl_ulong, ANT_CL_LOCAL_SIZE);
    case CL_DEVICE_MAX_PARAMETER_SIZE:
        return ANSWER(size_t, ANT_CL_MAX_ARGUMENTS);
    case CL_DEVICE_MAX_CONSTANT_ARGS:
        return ANSWER(cl_uint, ANT_CL_MAX_ARGUMENTS / sizeof(uint64_t));
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
        return ANSWER(cl_uint, 8 * ANT_CL_ALIGNMENT);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
        return ANSWER(cl_uint, ANT_CL_ALIGNMENT);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: /* the least that the standard allows; there is no limit */
        return ANSWER(size_t, PRINTF_BUFFER);
    default:
        return answer_on_arithmetic(chip, name, size, out, size_out);
    }
}

static cl_int answer_on_what_it_lacks(cl_device_id device, cl_device_info name, size_t size,
                                      void *out, size_t *size_out) {
    switch (name) {
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_SAMPLERS:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    case CL_DEVICE_VENDOR_ID:
        return ANSWER(cl_uint, 0);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
    case CL_DEVICE_PARENT_DEVICE:
    case CL_DEVICE_PARTITION_PROPERTIES:
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
    case CL_DEVICE_PARTITION_TYPE:
        return ANSWER(uint64_t, 0);
    case CL_DEVICE_BUILT_IN_KERNELS:
        return ANSWER_TEXT("");
    default:
        return answer_on_memory(device, name, size, out, size_out);
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *out,
                       size_t *size_out) {
    static const size_t item_sizes[] = {ANT_CL_MAX_GROUP, ANT_CL_MAX_GROUP, ANT_CL_MAX_GROUP};
    LOCKED;
    if (!is_a(DEVICE, device))
        return CL_INVALID_DEVICE;
    const struct description *chip = &device->description;
    switch (name) {
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, device_type());
    case CL_DEVICE_NAME:
        return ANSWER_TEXT(chip->name);
    case CL_DEVICE_VENDOR:
        return ANSWER_TEXT("Antler");
    case CL_DRIVER_VERSION:
        return ANSWER_TEXT(chip->version);
    case CL_DEVICE_PROFILE:
    case CL_DEVICE_VERSION:
        return clGetPlatformInfo(
            &platform, name == CL_DEVICE_PROFILE ? CL_PLATFORM_PROFILE : CL_PLATFORM_VERSION, size,
            out, size_out);
    case CL_DEVICE_OPENCL_C_VERSION:
        return ANSWER_TEXT("OpenCL C 1.2 Antler");
    case CL_DEVICE_EXTENSIONS:
        return ANSWER_TEXT(device_extensions);
    case CL_DEVICE_PLATFORM:
        return ANSWER(cl_platform_id, &platform);
    case CL_DEVICE_AVAILABLE:
        return ANSWER(cl_bool, !device->is_lost);
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
    case CL_DEVICE_REFERENCE_COUNT:
        return ANSWER(cl_uint, 1);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(cl_uint, (cl_uint)chip->harts);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return ANSWER(cl_uint, (cl_uint)chip->megahertz);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
        return ANSWER(size_t, (1000 + chip->megahertz - 1) / chip->megahertz);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
        return ANSWER(cl_uint, 3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return ANSWER_BYTES(item_sizes, sizeof item_sizes);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, ANT_CL_MAX_GROUP);
    case CL_DEVICE_EXECUTION_CAPABILITIES:
        return ANSWER(cl_device_exec_capabilities, CL_EXEC_KERNEL);
    case CL_DEVICE_QUEUE_PROPERTIES:
        return ANSWER(cl_command_queue_properties, QUEUE_PROPERTIES);
    default:
        return answer_on_what_it_lacks(device, name, size, out, size_out);
    }
}

cl_int clRetainDevice(cl_device_id device) {
    LOCKED;
    return is_a(DEVICE, device) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device) {
    return clRetainDevice(device);
}
