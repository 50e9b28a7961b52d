/* Standard input. */
#include <stdio.h>
#include <string.h>

#include "runtime/libc/newlib/descriptors.h"
#include "runtime/libc/proxy/input.h"

static ant_fair_lock_t lock;
static struct proxy_input *input;

ssize_t ant__read_input(void *data, size_t size, bool *from_terminal) {
    if (!hal_machine.hosted || !size)
        return 0;
    fflush(stdout); /* a prompt */
    ant_fair_lock(&lock);
    if (!input && (input = ant_alloc(ANT_DRAM, sizeof *input)))
        input->next = input->end = 0;
    if (!input) {
        ant_fair_unlock(&lock);
        return ant__fail(ENOMEM);
    }
    size = ant__proxy_input(input, size);
    memcpy(data, input->packet.bytes + input->next, size);
    input->next += size;
    *from_terminal = size && input->packet.from_terminal;
    ant_fair_unlock(&lock);
    return (ssize_t)size;
}
