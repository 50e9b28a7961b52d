/* newlib's file calls. 0 to 2 are the console, which has no input; the rest are the host's files,
 * which are read or written from start to end. */
#include <errno.h>
#include <fcntl.h>
#include <reent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hal/hal.h"
#include "runtime/core/console.h"
#include "runtime/core/options.h"

enum { FIRST_HOST_FILE = 3 };

static int fail(struct _reent *reent, int error) {
    reent->_errno = error;
    return -1;
}

static intptr_t from_host(struct _reent *reent, intptr_t result) {
    if (result >= 0)
        return result;
    int error = hal_host_errno(); /* only the oldest numbers mean the same everywhere */
    return fail(reent, error > 0 && error <= ERANGE ? error : EIO);
}

int _open_r(struct _reent *reent, const char *path, int flags, int permissions) {
    (void)permissions;
    if (!hal_machine.hosted)
        return fail(reent, ENOSYS);
    enum hal_host_mode mode = HAL_HOST_UPDATE;
    if ((flags & O_ACCMODE) == O_RDONLY)
        mode = HAL_HOST_READ;
    else if (flags & O_APPEND)
        mode = HAL_HOST_APPEND;
    else if (flags & O_TRUNC)
        mode = HAL_HOST_WRITE;
    if (flags & O_EXCL)
        return fail(reent, ENOSYS);
    intptr_t file = from_host(reent, hal_host_open(path, strlen(path), mode));
    return file < 0 ? -1 : (int)file + FIRST_HOST_FILE;
}

int _close_r(struct _reent *reent, int file) {
    return file < FIRST_HOST_FILE ? 0
                                  : (int)from_host(reent, hal_host_close(file - FIRST_HOST_FILE));
}

_ssize_t _read_r(struct _reent *reent, int file, void *data, size_t size) {
    if (file >= FIRST_HOST_FILE)
        return from_host(reent, hal_host_read(file - FIRST_HOST_FILE, data, size));
    return file == STDIN_FILENO ? 0 : fail(reent, EBADF);
}

_ssize_t _write_r(struct _reent *reent, int file, const void *data, size_t size) {
    if (file >= FIRST_HOST_FILE)
        return from_host(reent, hal_host_write(file - FIRST_HOST_FILE, data, size));
    if (file != STDOUT_FILENO && file != STDERR_FILENO)
        return fail(reent, EBADF);
    ant__console_write(file == STDOUT_FILENO ? CHANNEL_OUTPUT : CHANNEL_ERROR, data, size);
    return (_ssize_t)size;
}

_off_t _lseek_r(struct _reent *reent, int file, _off_t offset, int whence) {
    (void)file, (void)offset, (void)whence;
    return fail(reent, ESPIPE);
}

int _isatty_r(struct _reent *reent, int file) {
    if (file >= FIRST_HOST_FILE)
        reent->_errno = ENOTTY;
    return file < FIRST_HOST_FILE;
}

int _fstat_r(struct _reent *reent, int file, struct stat *status) {
    (void)reent;
    *status = (struct stat){.st_mode = file < FIRST_HOST_FILE ? S_IFCHR : S_IFIFO};
    return 0;
}
