/* Command queues. Every one runs its commands in order, which the standard allows of an
 * out-of-order one too. So a marker and a barrier are the same. */
#include "icd/icd.h"

static void destroy(void *object) {
    drop(((cl_command_queue)object)->context);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *error) {
    LOCKED;
    if (!is_a(CONTEXT, context))
        return refuse(CL_INVALID_CONTEXT, error);
    if (!list_has(&context->devices, device))
        return refuse(CL_INVALID_DEVICE, error);
    if (properties & ~(cl_command_queue_properties)QUEUE_PROPERTIES)
        return refuse(CL_INVALID_VALUE, error);
    cl_command_queue queue = object_new(QUEUE, sizeof *queue, destroy);
    queue->context = hold(context);
    queue->device = device;
    queue->properties = properties;
    return succeed(queue, error);
}

/* It is of OpenCL 2.0, but programs call it without asking for the version. */
cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *list,
                                                    cl_int *error) {
    cl_command_queue_properties properties = 0;
    for (; list && list[0]; list += 2) {
        if (list[0] != CL_QUEUE_PROPERTIES)
            return refuse(CL_INVALID_VALUE, error);
        properties = list[1];
    }
    return clCreateCommandQueue(context, device, properties, error);
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
    LOCKED;
    return retain(QUEUE, queue, CL_INVALID_COMMAND_QUEUE);
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
    LOCKED;
    if (is_a(QUEUE, queue) && queue->object.references == 1) { /* that event holds the queue */
        drop(queue->last);
        queue->last = NULL;
    }
    return release(QUEUE, queue, CL_INVALID_COMMAND_QUEUE);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size,
                             void *out, size_t *size_out) {
    LOCKED;
    if (!is_a(QUEUE, queue))
        return CL_INVALID_COMMAND_QUEUE;
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return ANSWER(cl_context, queue->context);
    case CL_QUEUE_DEVICE:
        return ANSWER(cl_device_id, queue->device);
    case CL_QUEUE_REFERENCE_COUNT:
        return ANSWER(cl_uint, queue->object.references);
    case CL_QUEUE_PROPERTIES:
        return ANSWER(cl_command_queue_properties, queue->properties);
    default:
        return CL_INVALID_VALUE;
    }
}

/* A command is submitted as soon as it can be. */
cl_int clFlush(cl_command_queue queue) {
    LOCKED;
    return is_a(QUEUE, queue) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clFinish(cl_command_queue queue) {
    LOCKED;
    if (!is_a(QUEUE, queue))
        return CL_INVALID_COMMAND_QUEUE;
    return !queue->last || queue->last->is_reported || event_wait(queue->last)
               ? CL_SUCCESS
               : CL_OUT_OF_RESOURCES;
}

static cl_int enqueue_nothing(struct enqueue call, cl_command_type type) {
    LOCKED;
    return check_enqueue(&call) ?: command_enqueue(&call, command_new(&call, type, 0));
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, WAITS_AND_EVENT) {
    return enqueue_nothing(CALL(false), CL_COMMAND_MARKER);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, WAITS_AND_EVENT) {
    return enqueue_nothing(CALL(false), CL_COMMAND_BARRIER);
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    return event ? clEnqueueMarkerWithWaitList(queue, 0, NULL, event) : CL_INVALID_VALUE;
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events) {
    cl_int status = count && events ? clEnqueueBarrierWithWaitList(queue, count, events, NULL)
                                    : CL_INVALID_VALUE;
    return status == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : status;
}
