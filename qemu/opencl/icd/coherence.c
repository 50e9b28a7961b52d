/* Which places have each part of a buffer, as it will be once all submitted commands have run.
 *
 * Devices exchange data by way of the host. Parts are tracked to the byte, so devices may write
 * different sub-buffers of one buffer at once. */
#include "icd/icd.h"

#include <stdlib.h>
#include <string.h>

enum { HOST = MAX_DEVICES, PLACES };

/* What the host has of a part that kernels have written since. */
struct checkpoint {
    cl_event first_kernel; /* NULL if there is no checkpoint */
    cl_event host_copy;
};

struct extent {
    uint64_t start, end;
    /* By place: the transfer that brings it there, or `present`; NULL if it is not there. Nobody
     * has what has never been written. */
    cl_event copies[PLACES];
    struct checkpoint checkpoint;
};

struct transfer {
    cl_mem whole;
    uint64_t start, size;
};

/* The program itself orders a command after the one that has written what it reads. */
static struct _cl_event present = {.object.holds = 1, .is_submitted = true, .is_finished = true};

static void assign(cl_event *variable, cl_event event) {
    cl_event old = *variable;
    *variable = event ? hold(event) : NULL;
    drop(old);
}

static void set_copy(struct extent *extent, size_t place, cl_event arrival) {
    assign(&extent->copies[place], arrival);
}

static void set_checkpoint(struct extent *extent, struct checkpoint checkpoint) {
    assign(&extent->checkpoint.first_kernel, checkpoint.first_kernel);
    assign(&extent->checkpoint.host_copy, checkpoint.host_copy);
}

static bool are_same(struct checkpoint a, struct checkpoint b) {
    return a.first_kernel == b.first_kernel && a.host_copy == b.host_copy;
}

static void remove_extent(cl_mem whole, size_t index) {
    for (size_t place = 0; place < PLACES; place++)
        set_copy(whole->extents.at[index], place, NULL);
    set_checkpoint(whole->extents.at[index], (struct checkpoint){0});
    free(whole->extents.at[index]);
    list_remove(&whole->extents, index);
}

void coherence_begin(cl_mem whole, bool host_has_it) {
    struct extent *extent = zeroed(1, sizeof *extent);
    extent->end = whole->size;
    set_copy(extent, HOST, host_has_it ? &present : NULL);
    list_add(&whole->extents, extent);
}

void coherence_end(cl_mem whole) {
    while (whole->extents.count)
        remove_extent(whole, whole->extents.count - 1);
    list_clear(&whole->extents);
}

/* Returns the index of the extent that starts there. */
static size_t split(cl_mem whole, uint64_t at) {
    size_t index = whole->extents.count;
    while (index && ((struct extent *)whole->extents.at[index - 1])->end > at)
        index--;
    struct extent *first = index < whole->extents.count ? whole->extents.at[index] : NULL;
    if (!first || first->start == at)
        return index;
    struct extent *second = zeroed(1, sizeof *second);
    second->end = first->end;
    second->start = first->end = at;
    for (size_t place = 0; place < PLACES; place++)
        set_copy(second, place, first->copies[place]);
    set_checkpoint(second, first->checkpoint);
    list_insert(&whole->extents, index + 1, second);
    return index + 1;
}

static void merge_with_previous(cl_mem whole, size_t index) {
    if (!index || index >= whole->extents.count)
        return;
    struct extent *previous = whole->extents.at[index - 1];
    const struct extent *extent = whole->extents.at[index];
    if (are_same(previous->checkpoint, extent->checkpoint) &&
        memcmp(previous->copies, extent->copies, sizeof extent->copies) == 0) {
        previous->end = extent->end;
        remove_extent(whole, index);
    }
}

static struct checkpoint checkpoint_before(cl_event command, const struct extent *extent) {
    static cl_event nowhere[PLACES];
    if (!command->executable)
        return (struct checkpoint){0};
    bool host_is_current =
        extent->copies[HOST] || memcmp(extent->copies, nowhere, sizeof nowhere) == 0;
    return host_is_current ? (struct checkpoint){command, extent->copies[HOST]}
                           : extent->checkpoint;
}

void coherence_written(cl_event command, cl_mem whole, uint64_t start, uint64_t size,
                       bool host_has_it) {
    cl_device_id device = command->device;
    size_t first = split(whole, start);
    size_t end = split(whole, start + size);
    struct extent *extent = whole->extents.at[first];
    struct checkpoint checkpoint = checkpoint_before(command, extent);
    while (--end > first) {
        if (!are_same(checkpoint, checkpoint_before(command, whole->extents.at[end])))
            checkpoint = (struct checkpoint){0};
        remove_extent(whole, end);
    }
    extent->end = start + size;
    set_checkpoint(extent, checkpoint);
    for (size_t place = 0; place < PLACES; place++)
        set_copy(extent, place,
                 place == device->index || (place == HOST && host_has_it) ? &present : NULL);
    merge_with_previous(whole, first + 1);
    merge_with_previous(whole, first);
}

static cl_int run_transfer(cl_event event) {
    const struct transfer *transfer = event->data;
    return (event->type == CL_COMMAND_WRITE_BUFFER ? upload : download)(
        event, transfer->whole, transfer->start, transfer->size);
}

/* It follows all that the program has the command wait for, but does not share in their failure:
 * later commands may need it too. */
static void add_transfer(cl_event command, cl_mem whole, struct extent *extent, cl_device_id device,
                         bool is_upload) {
    cl_command_type type = is_upload ? CL_COMMAND_WRITE_BUFFER : CL_COMMAND_READ_BUFFER;
    cl_event event = keep_private(event_new(command->context, type, CL_QUEUED));
    struct transfer *transfer = event->data = zeroed(1, sizeof *transfer);
    *transfer = (struct transfer){whole, extent->start, extent->end - extent->start};
    event->device = device;
    event->run = run_transfer;
    list_add(&event->buffers, hold(whole));
    for (size_t i = 0; i < command->needs.count; i++)
        event_add(&event->follows, command->needs.at[i]);
    event_add(&event->needs, extent->copies[is_upload ? HOST : device->index]);
    set_copy(extent, is_upload ? device->index : HOST, event);
    event_add(&command->transfers, event);
    submit_to_device(event);
}

static bool is_sound(const struct extent *extent, size_t place) {
    return extent->copies[place] && extent->copies[place]->status >= 0;
}

/* The command's own, if that has it. One that is lost comes last, and its transfer will fail. */
static cl_device_id source_of(const struct extent *extent, cl_event command) {
    cl_device_id best = NULL;
    int best_rank = 0;
    for (size_t i = 0; i < platform.devices.count; i++) {
        cl_device_id device = platform.devices.at[i];
        int rank = !extent->copies[device->index] ? 0
                   : device->is_lost || !is_sound(extent, device->index)
                       ? 1
                       : 2 + (device == command->device);
        best = rank > best_rank ? device : best;
        best_rank = rank > best_rank ? rank : best_rank;
    }
    return best;
}

/* A kernel that never ran, or was lost with its device, has written nothing. Nor have those after
 * it, which failed with it. So another device can take over their work. */
static void roll_back_if_failed(struct extent *extent) {
    cl_event kernel = extent->checkpoint.first_kernel;
    if (!kernel || (kernel->status != CL_DEVICE_NOT_AVAILABLE &&
                    kernel->status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST))
        return;
    for (size_t place = 0; place < PLACES; place++)
        set_copy(extent, place, place == HOST ? extent->checkpoint.host_copy : NULL);
    set_checkpoint(extent, (struct checkpoint){0});
}

uint64_t coherence_fetch(cl_event command, cl_mem whole, uint64_t start, uint64_t size,
                         cl_device_id place) {
    size_t target = place ? place->index : HOST;
    uint64_t moved = 0;
    size_t first = split(whole, start);
    for (size_t i = first, end = split(whole, start + size); i < end; i++) {
        struct extent *extent = whole->extents.at[i];
        roll_back_if_failed(extent);
        if (!is_sound(extent, target)) {
            cl_device_id source = is_sound(extent, HOST) ? NULL : source_of(extent, command);
            if (source)
                add_transfer(command, whole, extent, source, false);
            if (place && extent->copies[HOST])
                add_transfer(command, whole, extent, place, true);
            moved += extent->copies[target] ? extent->end - extent->start : 0;
        }
        if (extent->copies[target] && extent->copies[target] != &present)
            event_add(&command->arrivals, extent->copies[target]);
    }
    return moved;
}
