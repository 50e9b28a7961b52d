/* Events as the program sees them: their status, callbacks and times. */
#include "icd/icd.h"

#include <stdlib.h>

struct callback {
    void(CL_CALLBACK *function)(cl_event, cl_int, void *);
    void *user_data;
    cl_event event;
    cl_int status;
};

static void destroy(void *object) {
    cl_event event = object;
    for (size_t i = 0; i < event->callbacks.count; i++)
        free(event->callbacks.at[i]);
    list_clear(&event->callbacks);
    drop(event->queue);
    drop(event->context);
}

cl_event event_new(cl_context context, cl_command_type type, cl_int status) {
    cl_event event = object_new(EVENT, sizeof *event, destroy);
    event->context = hold(context);
    event->type = type;
    event->status = status;
    event->times[QUEUED_AT] = platform.now;
    return event;
}

void event_add(struct list *events, cl_event event) {
    list_add(events, hold(event));
}

static void call_back(void *argument) {
    struct callback *callback = argument;
    callback->function(callback->event, callback->status, callback->user_data);
    LOCKED;
    drop(callback->event);
    free(callback);
}

void event_set_status(cl_event event, cl_int status) {
    event->status = status;
    for (size_t i = 0; i < event->callbacks.count;) {
        struct callback *callback = event->callbacks.at[i];
        if (callback->status < status) {
            i++;
            continue;
        }
        callback->status = status < 0 ? status : callback->status;
        callback->event = hold(event);
        defer(call_back, callback);
        list_remove(&event->callbacks, i);
    }
}

/* The host learns of a kernel's end by a message over the link. */
static void observe_end(cl_event event) {
    uint64_t known_at = event->times[ENDED_AT];
    if (event->type == CL_COMMAND_NDRANGE_KERNEL || event->type == CL_COMMAND_TASK)
        known_at += event->device->description.link_nanoseconds;
    platform.now = known_at > platform.now ? known_at : platform.now;
    event->is_reported = event->status < 0;
}

bool event_wait(cl_event event) {
    hold(event);
    while (!event->is_finished)
        await_change();
    observe_end(event);
    bool has_succeeded = event->status == CL_COMPLETE;
    drop(event);
    return has_succeeded;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    LOCKED;
    if (!count || !events)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!is_a(EVENT, events[i]))
            return CL_INVALID_EVENT;
        if (events[i]->context != events[0]->context)
            return CL_INVALID_CONTEXT;
    }
    bool have_succeeded = true;
    for (cl_uint i = 0; i < count; i++)
        have_succeeded &= event_wait(events[i]);
    return have_succeeded ? CL_SUCCESS : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

cl_event clCreateUserEvent(cl_context context, cl_int *error) {
    LOCKED;
    if (!is_a(CONTEXT, context))
        return refuse(CL_INVALID_CONTEXT, error);
    return succeed(event_new(context, CL_COMMAND_USER, CL_SUBMITTED), error);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
    LOCKED;
    if (!is_a(EVENT, event) || event->type != CL_COMMAND_USER)
        return CL_INVALID_EVENT;
    if (status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    if (event->is_finished)
        return CL_INVALID_OPERATION;
    event->is_submitted = event->is_finished = true;
    event_set_status(event, status);
    submit_commands();
    announce_change();
    return CL_SUCCESS;
}

cl_int clSetEventCallback(cl_event event, cl_int status,
                          void(CL_CALLBACK *function)(cl_event, cl_int, void *), void *user_data) {
    LOCKED;
    if (!is_a(EVENT, event))
        return CL_INVALID_EVENT;
    if (!function || status < CL_COMPLETE || status > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    struct callback *callback = zeroed(1, sizeof *callback);
    *callback = (struct callback){function, user_data, .status = status};
    list_add(&event->callbacks, callback);
    event_set_status(event, event->status);
    return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event) {
    LOCKED;
    return retain(EVENT, event, CL_INVALID_EVENT);
}

cl_int clReleaseEvent(cl_event event) {
    LOCKED;
    return release(EVENT, event, CL_INVALID_EVENT);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *out,
                      size_t *size_out) {
    LOCKED;
    if (!is_a(EVENT, event))
        return CL_INVALID_EVENT;
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
        return ANSWER(cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT:
        return ANSWER(cl_context, event->context);
    case CL_EVENT_COMMAND_TYPE:
        return ANSWER(cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        if (event->status <= CL_COMPLETE)
            observe_end(event);
        return ANSWER(cl_int, event->status);
    case CL_EVENT_REFERENCE_COUNT:
        return ANSWER(cl_uint, event->object.references);
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *out,
                               size_t *size_out) {
    LOCKED;
    if (!is_a(EVENT, event))
        return CL_INVALID_EVENT;
    if (!event->queue || !(event->queue->properties & CL_QUEUE_PROFILING_ENABLE) ||
        event->status != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    if (name < CL_PROFILING_COMMAND_QUEUED || name > CL_PROFILING_COMMAND_END)
        return CL_INVALID_VALUE;
    return ANSWER(cl_ulong, event->times[name - CL_PROFILING_COMMAND_QUEUED]);
}
