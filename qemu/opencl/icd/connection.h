/* The platform's other processes: each device, and the compiler. qemu/antler/opencl/protocol.py has
 * the same definitions, and says what each message means. */
#ifndef OPENCL_ICD_CONNECTION_H
#define OPENCL_ICD_CONNECTION_H

#include "icd/object.h"

enum message_kind {
    /* To a device. */
    WRITE,
    READ,
    LOAD,
    REQUEST,
    /* To the compiler. */
    OPTIONS,
    SOURCE,
    HEADER_NAME,
    HEADER,
    BINARY,
    COMPILE,
    LINK,
    BUILD,
    BUILD_WIDE,
    /* From either. */
    DONE,
    FAILED,
    BAD_OPTIONS,
    PRINTED,
};

struct message {
    uint64_t kind, first, second;
    uint64_t size; /* of the bytes that follow */
};

/* A device's first message. */
struct description {
    uint64_t harts, megahertz, global_size, cache_size, cache_line, vector_bits;
    uint64_t link_nanoseconds, link_bytes_per_second; /* the second is 0 for no limit */
    char name[128], version[32];
};

struct connection {
    int to, from;
};

/* Runs `antler COMMAND ARGUMENT`. Each of these returns false if the process is not there. */
bool connection_open(struct connection *connection, const char *command, const char *argument);
void connection_close(struct connection *connection);
bool send_message(const struct connection *connection, struct message message, const void *bytes);
bool receive(const struct connection *connection, void *bytes, size_t size);
/* Appends the message's bytes. */
bool receive_message(const struct connection *connection, struct message *message,
                     struct bytes *bytes);

#endif
