/* From a queue to a device's thread.
 *
 * A command is submitted once all that it waits for has been, and each device runs its commands in
 * the order of submission. So no two devices can wait for each other. That order is settled in the
 * program's own thread, and modelled times follow from it alone: they do not depend on how fast the
 * host runs each chip. */
#include "icd/icd.h"

#include <stdlib.h>

static struct list held_back; /* by user events; in the order of enqueuing */

cl_int check_enqueue(const struct enqueue *call) {
    if (!is_a(QUEUE, call->queue))
        return CL_INVALID_COMMAND_QUEUE;
    if (!call->wait_count != !call->waits)
        return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint i = 0; i < call->wait_count; i++) {
        if (!is_a(EVENT, call->waits[i]))
            return CL_INVALID_EVENT_WAIT_LIST;
        if (call->waits[i]->context != call->queue->context)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

/* A failure spreads down its queue until the program has been told of it. */
cl_event command_new(const struct enqueue *call, cl_command_type type, size_t data_size) {
    cl_command_queue queue = call->queue;
    cl_event command = keep_private(event_new(queue->context, type, CL_QUEUED));
    command->queue = hold(queue);
    command->device = queue->device;
    command->data = zeroed(1, data_size);
    for (cl_uint i = 0; i < call->wait_count; i++)
        event_add(&command->needs, call->waits[i]);
    if (queue->last)
        event_add(queue->last->is_reported ? &command->follows : &command->needs, queue->last);
    return command;
}

void command_use(cl_event command, cl_mem buffer) {
    buffer->users++;
    list_add(&command->buffers, hold(buffer));
}

void submit_to_device(cl_event event) {
    cl_device_id device = event->device;
    event->times[SUBMITTED_AT] = platform.now;
    event->is_submitted = true;
    event_set_status(event, CL_SUBMITTED);
    *(device->first ? &device->last->next : &device->first) = event;
    device->last = event;
    announce_change();
}

static bool submit_if_free(cl_event command) {
    for (size_t i = 0; i < command->needs.count; i++)
        if (!((cl_event)command->needs.at[i])->is_submitted)
            return false;
    if (command->plan && !command->device->is_lost)
        command->plan(command);
    for (size_t i = 0; i < command->buffers.count; i++)
        buffer_drop_user(command->buffers.at[i]);
    submit_to_device(command);
    return true;
}

void submit_commands(void) {
    size_t kept = 0;
    for (size_t i = 0; i < held_back.count; i++)
        if (!submit_if_free(held_back.at[i]))
            held_back.at[kept++] = held_back.at[i];
    held_back.count = kept;
}

cl_int command_enqueue(const struct enqueue *call, cl_event command) {
    drop(call->queue->last);
    call->queue->last = hold(command);
    if (call->event) {
        command->object.references++;
        *call->event = command;
    }
    if (!submit_if_free(command))
        list_add(&held_back, command);
    return !call->is_blocking || event_wait(command) ? CL_SUCCESS
                                                     : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

/* ---- The device's thread ---- */

/* Returns whether they have all succeeded. */
static bool await_all(cl_event command, const struct list *events) {
    bool have_succeeded = true;
    for (size_t i = 0; i < events->count; i++) {
        cl_event event = events->at[i];
        while (!event->is_finished)
            await_change();
        have_succeeded &= event->status == CL_COMPLETE;
        if (event->times[ENDED_AT] > command->times[STARTED_AT])
            command->times[STARTED_AT] = event->times[ENDED_AT];
    }
    return have_succeeded;
}

static cl_int carry_out(cl_event command) {
    command->times[STARTED_AT] = command->times[SUBMITTED_AT];
    await_all(command, &command->follows);
    bool may_run = await_all(command, &command->needs);
    may_run &= await_all(command, &command->arrivals);
    command->times[ENDED_AT] = command->times[STARTED_AT];
    if (command->device->is_lost)
        return CL_DEVICE_NOT_AVAILABLE;
    if (!may_run)
        return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    event_set_status(command, CL_RUNNING);
    unlock();
    cl_int status = command->run ? command->run(command) : CL_COMPLETE;
    lock();
    command->device->is_lost = status == CL_DEVICE_NOT_AVAILABLE;
    return status;
}

static void drop_all(struct list *objects) {
    for (size_t i = 0; i < objects->count; i++)
        drop(objects->at[i]);
    list_clear(objects);
}

static void complain(void *argument) {
    cl_event command = argument;
    command->context->notify(command->complaint.at, NULL, 0, command->context->user_data);
}

static void finish(cl_event command, cl_int status) {
    /* A read or a migration is its transfers. A kernel's time is its own. */
    for (size_t i = 0; i < command->transfers.count && !command->has_run_on_chip; i++) {
        uint64_t start = ((cl_event)command->transfers.at[i])->times[STARTED_AT];
        if (start < command->times[STARTED_AT])
            command->times[STARTED_AT] = start;
    }
    if (command->complaint.size && command->context->notify)
        defer(complain, command);
    event_set_status(command, status);
    drop_all(&command->transfers);
    drop_all(&command->arrivals);
    drop_all(&command->needs);
    drop_all(&command->follows);
    drop_all(&command->buffers);
    drop(command->executable);
    free(command->data);
    unlock(); /* for the callbacks */
    lock();
    bytes_clear(&command->complaint);
    command->is_finished = true;
    announce_change();
    drop(command);
}

void *device_thread(void *argument) {
    cl_device_id device = argument;
    for (;;) {
        LOCKED;
        while (!device->first)
            await_change();
        cl_event command = device->first;
        device->first = command->next;
        finish(command, carry_out(command));
    }
    return NULL;
}
