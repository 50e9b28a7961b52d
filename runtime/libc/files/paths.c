/* Calls on the names of the host's files. newlib's own wrappers end in those with an underscore. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <utime.h>

#include "runtime/libc/files/syscall.h"

#define HERE LINUX_AT_FDCWD

int _stat(const char *path, struct stat *status) {
    return ant__stat_of(HERE, path, 0, status);
}

REPLACEABLE int lstat(const char *path, struct stat *status) {
    return ant__stat_of(HERE, path, LINUX_AT_SYMLINK_NOFOLLOW, status);
}

REPLACEABLE int access(const char *path, int mode) {
    return (int)SYSCALL(SYS_FACCESSAT, {HERE, mode}, {path});
}

int _unlink(const char *path) {
    return (int)SYSCALL(SYS_UNLINKAT, {HERE}, {path});
}

REPLACEABLE int rmdir(const char *path) {
    return (int)SYSCALL(SYS_UNLINKAT, {HERE, LINUX_AT_REMOVEDIR}, {path});
}

REPLACEABLE int remove(const char *path) {
    int result = _unlink(path);
    return result < 0 && errno == EISDIR ? rmdir(path) : result;
}

REPLACEABLE int rename(const char *from, const char *to) {
    return (int)SYSCALL(SYS_RENAMEAT, {HERE, HERE}, {from, to});
}

int _link(const char *from, const char *to) {
    return (int)SYSCALL(SYS_LINKAT, {HERE, HERE}, {from, to});
}

REPLACEABLE int symlink(const char *target, const char *path) {
    return (int)SYSCALL(SYS_SYMLINKAT, {HERE}, {target, path});
}

REPLACEABLE ssize_t readlink(const char *path, char *target, size_t size) {
    return (ssize_t)SYSCALL(SYS_READLINKAT, {HERE}, {path}, .output = target, .size = size);
}

int _mkdir(const char *path, mode_t mode) {
    return (int)SYSCALL(SYS_MKDIRAT, {HERE, mode}, {path});
}

REPLACEABLE int mkdir(const char *path, mode_t mode) {
    return _mkdir(path, mode);
}

REPLACEABLE int chmod(const char *path, mode_t mode) {
    return (int)SYSCALL(SYS_FCHMODAT, {HERE, mode}, {path});
}

REPLACEABLE int utime(const char *path, const struct utimbuf *times) {
    const int64_t pairs[] = {times ? times->actime : 0, 0, times ? times->modtime : 0, 0};
    return (int)SYSCALL(SYS_UTIMENSAT, {HERE}, {path}, times ? pairs : NULL, .size = sizeof pairs);
}

REPLACEABLE int creat(const char *path, mode_t mode) {
    return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

REPLACEABLE int truncate(const char *path, off_t length) {
    int descriptor = open(path, O_WRONLY);
    int result = descriptor < 0 ? -1 : ftruncate(descriptor, length);
    if (descriptor >= 0)
        close(descriptor);
    return result;
}

REPLACEABLE int chdir(const char *path) {
    return (int)SYSCALL(SYS_CHDIR, .paths = {path});
}

/* Without a buffer, these two allocate one. */
static char *path_from(enum syscall_number number, const char *path, char *buffer, size_t size) {
    char *result = buffer ? buffer : malloc(size);
    if (result && SYSCALL(number, .paths = {path}, .output = result, .size = size) >= 0)
        return result;
    if (!buffer)
        free(result);
    return NULL;
}

REPLACEABLE char *getcwd(char *buffer, size_t size) {
    if (buffer && !size)
        return errno = EINVAL, NULL;
    return path_from(SYS_GETCWD, NULL, buffer, size ? size : LINUX_PATH_MAX);
}

REPLACEABLE char *realpath(const char *path, char *buffer) {
    return path_from(SYS_REALPATH, path, buffer, buffer ? PATH_MAX : LINUX_PATH_MAX);
}
