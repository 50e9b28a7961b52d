#include "runtime/libc/files/syscall.h"

#include <string.h>

#include "runtime/kernel/options.h"

enum { MAX_SIZE = 1 << 16, PARTS = 3 };

struct request {
    int64_t number, numbers[3], output_size;
    int64_t sizes[PARTS]; /* of the paths and of the input, or -1 for one that the call lacks */
};

/* Error numbers up to ERANGE are the same in newlib and in Linux. */
static int translate(int64_t error) {
    static const uint8_t others[][2] = {{36, ENAMETOOLONG}, {38, ENOSYS},    {39, ENOTEMPTY},
                                        {40, ELOOP},        {75, EOVERFLOW}, {95, ENOTSUP},
                                        {122, EDQUOT}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (others[i][0] == error)
            return others[i][1];
    return error <= ERANGE ? (int)error : EIO;
}

static void check_moved(intptr_t moved, int64_t size) {
    if (moved != size)
        ant_panic("a call on a file has a bad address, or the host has gone");
}

static int64_t ask_the_proxy(const struct syscall *call) {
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

int64_t ant__syscall(const struct syscall *call) {
    static ant_fair_lock_t lock;
    if (!hal_machine.hosted)
        return ant__fail(ENOSYS);
    ant_fair_lock(&lock);
    int64_t result = ant__options.has_proxy ? ask_the_proxy(call) : ant__semihosted_syscall(call);
    ant_fair_unlock(&lock);
    return result < 0 ? ant__fail(translate(-result)) : result;
}
