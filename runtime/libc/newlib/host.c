/* POSIX's open() and errors, from the few modes and numbers that a host offers. */
#include <fcntl.h>
#include <string.h>

#include "runtime/libc/libc.h"

ant_fair_lock_t ant__host_lock;

/* Error numbers up to ERANGE are the same in newlib and on the host. Those above are Linux's. */
static int translate(int error) {
    static const uint8_t linux_numbers[][2] = {
        {36, ENAMETOOLONG}, {39, ENOTEMPTY}, {40, ELOOP}, {75, EOVERFLOW}, {122, EDQUOT}};
    for (size_t i = 0; i < sizeof linux_numbers / sizeof *linux_numbers; i++)
        if (linux_numbers[i][0] == error)
            return linux_numbers[i][1];
    return error > 0 && error <= ERANGE ? error : EIO;
}

intptr_t ant__from_host(intptr_t result) {
    return result >= 0 ? result : ant__fail(translate(hal_host_errno()));
}

static intptr_t open_as(const char *path, enum hal_host_mode mode) {
    return ant__from_host(hal_host_open(path, strlen(path), mode));
}

static bool opens_as(const char *path, enum hal_host_mode mode) {
    intptr_t file = open_as(path, mode);
    return file >= 0 && hal_host_close(file) == 0;
}

intptr_t ant__open_host_file(const char *path, int flags) {
    bool reads = (flags & O_ACCMODE) != O_WRONLY;
    bool writes = (flags & O_ACCMODE) != O_RDONLY;
    enum hal_host_mode without_truncating = writes ? HAL_HOST_UPDATE : HAL_HOST_READ;
    if (!hal_machine.hosted)
        return ant__fail(ENOSYS);
    if (!(flags & O_CREAT)) {
        if (!(flags & O_TRUNC))
            return open_as(path, without_truncating);
        if (!opens_as(path, without_truncating))
            return -1;
    } else if (flags & O_EXCL) {
        int before = errno;
        if (opens_as(path, HAL_HOST_READ))
            return ant__fail(EEXIST);
        if (errno != ENOENT)
            return -1;
        errno = before;
    }
    if (writes && flags & O_TRUNC)
        return open_as(path, reads ? HAL_HOST_WRITE_AND_READ : HAL_HOST_WRITE);
    if (!reads && flags & O_APPEND)
        return open_as(path, HAL_HOST_APPEND);
    /* Only appending creates a file without emptying it. */
    return opens_as(path, HAL_HOST_APPEND) ? open_as(path, without_truncating) : -1;
}
