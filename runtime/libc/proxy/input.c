#include "runtime/libc/proxy/input.h"

#include "hal/hal.h"

/* If the host runs no proxy, the input is empty. */
static void fetch(struct proxy_input *input) {
    static intptr_t channel = -1;
    input->next = input->end = 0;
    if (channel < 0)
        channel = hal_host_open(NULL, 0, HAL_HOST_READ);
    if (channel < 0 || hal_host_write(channel, "?", 1) != 1)
        return;
    intptr_t size = hal_host_read(channel, &input->packet, sizeof input->packet);
    input->end = size > 0 ? (size_t)size - 1 : 0;
}

size_t ant__proxy_input(struct proxy_input *input, size_t wanted) {
    if (wanted && input->next == input->end)
        fetch(input);
    return wanted < input->end - input->next ? wanted : input->end - input->next;
}
