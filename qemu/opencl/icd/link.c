/* What a device's thread asks of its chip, and the modelled time that this takes.
 *
 * The link between the host and a chip carries one transfer at a time, and each arrives a latency
 * after it has left. The chip runs one request at a time, beside any transfer. */
#include "icd/icd.h"

#include <stdio.h>

static uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

void charge_link(cl_event command, uint64_t bytes) {
    cl_device_id device = command->device;
    uint64_t rate = device->description.link_bytes_per_second;
    uint64_t busy = rate ? (uint64_t)((unsigned __int128)bytes * 1000000000 / rate) : 0;
    command->times[STARTED_AT] = later(command->times[STARTED_AT], device->link_free_at);
    device->link_free_at = command->times[STARTED_AT] + busy;
    command->times[ENDED_AT] = device->link_free_at + device->description.link_nanoseconds;
}

static cl_int lose(cl_event command) {
    char text[64];
    int length = snprintf(text, sizeof text, "antler: device %u is lost\n", command->device->index);
    fputs(text, stderr);
    bytes_append(&command->complaint, text, (size_t)length);
    connection_close(&command->device->connection);
    return CL_DEVICE_NOT_AVAILABLE;
}

/* The reply's bytes are a complaint, if it has any. */
static cl_int exchange(cl_event command, struct message *message, const void *bytes) {
    const struct connection *connection = &command->device->connection;
    if (!send_message(connection, *message, bytes))
        return lose(command);
    while (receive_message(connection, message, &command->complaint)) {
        if (message->kind != PRINTED)
            return message->kind == DONE ? CL_COMPLETE : CL_OUT_OF_RESOURCES;
        fwrite(command->complaint.at, 1, command->complaint.size, stdout);
        fflush(stdout);
        bytes_clear(&command->complaint);
    }
    return lose(command);
}

cl_int upload(cl_event command, cl_mem whole, uint64_t start, uint64_t size) {
    charge_link(command, size);
    return exchange(command, &(struct message){WRITE, whole->address + start, 0, size},
                    whole->host + start);
}

cl_int download(cl_event command, cl_mem whole, uint64_t start, uint64_t size) {
    charge_link(command, size);
    const struct connection *connection = &command->device->connection;
    struct message message = {READ, whole->address + start, size, 0};
    bool has_come = send_message(connection, message, NULL) &&
                    receive(connection, &message, sizeof message) && message.size == size &&
                    receive(connection, whole->host + start, size);
    return has_come ? CL_COMPLETE : lose(command);
}

cl_int load_code(cl_event command, uint64_t *table) {
    struct executable *executable = command->executable;
    uint64_t *loaded_at = &executable->loaded_at[command->device->index];
    struct message message = {LOAD, .size = executable->code.size};
    cl_int status = *loaded_at ? CL_COMPLETE : exchange(command, &message, executable->code.at);
    if (!*loaded_at && !status)
        *loaded_at = message.first;
    *table = *loaded_at;
    return status;
}

cl_int run_on_chip(cl_event command, enum ant_cl_request_kind kind, const void *request,
                   size_t size) {
    cl_device_id device = command->device;
    uint64_t arrival = command->times[SUBMITTED_AT] + device->description.link_nanoseconds;
    uint64_t start = later(later(command->times[STARTED_AT], arrival), device->chip_free_at);
    struct message message = {REQUEST, kind, start, size};
    cl_int status = exchange(command, &message, request);
    command->has_run_on_chip = true;
    command->times[STARTED_AT] = start;
    command->times[ENDED_AT] = device->chip_free_at = start + (status ? 0 : message.first);
    return status;
}
