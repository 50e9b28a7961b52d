/* Calls on the names of the host's files. newlib's own wrappers end in those with an underscore. */
#include <fcntl.h>
#include <reent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/libc/libc.h"

/* The host only opens files, but "name/." opens only if that is a folder. */
static bool is_folder(const char *path) {
    char *inside = *path ? malloc(strlen(path) + sizeof "/.") : NULL;
    if (!inside)
        return false;
    memcpy(stpcpy(inside, path), "/.", sizeof "/.");
    int before = errno;
    int file = _open_r(_REENT, inside, O_RDONLY, 0);
    free(inside);
    errno = before;
    return file >= 0 && _close_r(_REENT, file) == 0;
}

int _stat(const char *path, struct stat *status) {
    if (is_folder(path)) {
        *status = (struct stat){.st_mode = S_IFDIR | 0755, .st_nlink = 1};
        return 0;
    }
    int file = _open_r(_REENT, path, O_RDONLY, 0);
    if (file < 0)
        return -1;
    int result = _fstat_r(_REENT, file, status);
    _close_r(_REENT, file);
    return result;
}

REPLACEABLE int access(const char *path, int mode) {
    if (is_folder(path))
        return 0;
    int file = _open_r(_REENT, path, mode & W_OK ? O_RDWR : O_RDONLY, 0);
    if (file < 0)
        return -1;
    _close_r(_REENT, file);
    return mode & X_OK ? ant__fail(EACCES) : 0;
}

int _unlink(const char *path) {
    if (!hal_machine.hosted)
        return ant__fail(ENOSYS);
    ant_fair_lock(&ant__host_lock);
    int result = (int)ant__from_host(hal_host_remove(path, strlen(path)));
    ant_fair_unlock(&ant__host_lock);
    return result;
}

int rename(const char *from, const char *to) {
    if (!hal_machine.hosted)
        return ant__fail(ENOSYS);
    ant_fair_lock(&ant__host_lock);
    int result = (int)ant__from_host(hal_host_rename(from, strlen(from), to, strlen(to)));
    ant_fair_unlock(&ant__host_lock);
    return result;
}

/* Semihosting cannot make a folder. A program that only checks that its folder exists may go on. */
REPLACEABLE int mkdir(const char *path, mode_t mode) {
    (void)mode;
    return ant__fail(access(path, F_OK) == 0 ? EEXIST : ENOSYS);
}

int _mkdir(const char *path, mode_t mode) {
    return mkdir(path, mode);
}

REPLACEABLE int creat(const char *path, mode_t mode) {
    return _open_r(_REENT, path, O_WRONLY | O_CREAT | O_TRUNC, (int)mode);
}
