/* Standard input. qemu/antler/runners/stdin_proxy.py is the other end.
 *
 * The firmware sends one byte as a request, and gets one packet: a line, or as much of it as fits.
 * So the cycles do not depend on how the input reached the host, or on how long that took.
 */
#include <stdio.h>
#include <string.h>

#include "runtime/libc/newlib/descriptors.h"

struct packet {
    char from_terminal;
    char bytes[4096]; /* none at the end of the input */
};

static ant_fair_lock_t lock;
static struct packet *packet;
static size_t next, end;

/* If the host runs no proxy, the input is empty. */
static void fetch(void) {
    static intptr_t channel = -1;
    next = end = 0;
    if (channel < 0)
        channel = hal_host_open(NULL, 0, HAL_HOST_READ);
    if (channel < 0 || hal_host_write(channel, "?", 1) != 1)
        return;
    intptr_t size = hal_host_read(channel, packet, sizeof *packet);
    end = size > 0 ? (size_t)size - 1 : 0;
}

ssize_t ant__read_input(void *data, size_t size, bool *from_terminal) {
    if (!hal_machine.hosted || !size)
        return 0;
    fflush(stdout); /* a prompt */
    ant_fair_lock(&lock);
    if (!packet && !(packet = ant_alloc(ANT_DRAM, sizeof *packet))) {
        ant_fair_unlock(&lock);
        return ant__fail(ENOMEM);
    }
    if (next == end)
        fetch();
    size = size < end - next ? size : end - next;
    memcpy(data, packet->bytes + next, size);
    next += size;
    *from_terminal = size && packet->from_terminal;
    ant_fair_unlock(&lock);
    return (ssize_t)size;
}
