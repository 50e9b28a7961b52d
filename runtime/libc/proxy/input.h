/* Standard input. qemu/antler/runners/stdin_proxy.py is the other end.
 *
 * The firmware sends one byte as a request, and gets one packet: a line, or as much of it as fits.
 * So the cycles do not depend on how the input reached the host, or on how long that took. */
#ifndef RUNTIME_LIBC_PROXY_INPUT_H
#define RUNTIME_LIBC_PROXY_INPUT_H

#include <stddef.h>

struct proxy_input {
    size_t next, end; /* of the bytes that nobody has read */
    struct {
        char from_terminal;
        char bytes[4096]; /* none at the end of the input */
    } packet;
};

/* Fetches a packet if the last one is used up. Returns how many of `wanted` bytes are there. */
size_t ant__proxy_input(struct proxy_input *input, size_t wanted);

#endif
