#include "runtime/libc/proxy/syscall.h"

#include <antler.h>

#include <string.h>

enum { MAX_SIZE = 1 << 16, PARTS = 3 };

struct request {
    int64_t number, numbers[3], output_size;
    int64_t sizes[PARTS]; /* of the paths and of the input, or -1 for one that the call lacks */
};

static void check_moved(intptr_t moved, int64_t size) {
    if (moved != size)
        ant_panic("a call on a file has a bad address, or the host has gone");
}

int64_t ant__proxy_syscall(const struct syscall *call) {
    static intptr_t channel = -1;
    if (channel < 0)
        channel = hal_host_open(NULL, 0, HAL_HOST_WRITE);
    const void *parts[PARTS] = {call->paths[0], call->paths[1], call->input};
    int64_t size = call->size < MAX_SIZE ? (int64_t)call->size : MAX_SIZE;
    struct request request = {call->number,
                              {call->numbers[0], call->numbers[1], call->numbers[2]},
                              call->output ? size : -1,
                              {-1, -1, call->input ? size : -1}};
    for (int i = 0; i < 2 && parts[i]; i++)
        request.sizes[i] = (int64_t)strnlen(parts[i], LINUX_PATH_MAX); /* that is too long */

    check_moved(hal_host_write(channel, &request, sizeof request), sizeof request);
    for (int i = 0; i < PARTS; i++)
        if (request.sizes[i] > 0)
            check_moved(hal_host_write(channel, parts[i], request.sizes[i]), request.sizes[i]);
    int64_t result = 0;
    check_moved(hal_host_read(channel, &result, sizeof result), sizeof result);
    if (call->output && result > 0)
        check_moved(hal_host_read(channel, call->output, result), result);
    return result;
}
