/* Standard input. qemu/antler/feeder.py is the other end.
 *
 * We ask with a byte, and the answer is one packet: a line, or as much of it as fits. So how the
 * bytes reached the host changes nothing here, and no cycle passes while the host waits for them.
 */
#include <stdio.h>
#include <string.h>

#include "runtime/libc/libc.h"

struct packet {
    char typed;
    char bytes[4096]; /* none at the end of the input */
};

static struct packet *packet;
static size_t next, end;

/* Without anybody at the other end, the input is empty. */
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

ssize_t ant__read_input(void *data, size_t size, bool *typed) {
    if (!hal_machine.hosted || !size)
        return 0;
    fflush(stdout); /* a prompt */
    ant_lock(&ant__host_lock);
    if (!packet && !(packet = ant_alloc(ANT_DRAM, sizeof *packet))) {
        ant_unlock(&ant__host_lock);
        return ant__fail(ENOMEM);
    }
    if (next == end)
        fetch();
    size = size < end - next ? size : end - next;
    memcpy(data, packet->bytes + next, size);
    next += size;
    *typed = size && packet->typed;
    ant_unlock(&ant__host_lock);
    return (ssize_t)size;
}
