/* The calls on plain files, for a host that offers only hal_host_*(): a port's debugger, or the
 * QEMU that takes turns with Rocket's RTL. Such a host has a few modes to open a file in, tells
 * nothing about it but its length, and does not say why a read or a write has failed. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "runtime/libc/files/syscall.h"

enum { LINUX_ENOSYS = 38 };

struct open_file {
    intptr_t handle;
    int64_t position;
    int flags;
};

static int64_t or_error(intptr_t result) {
    return result >= 0 ? result : -(hal_host_errno() ?: EIO);
}

static int64_t open_as(const char *path, enum hal_host_mode mode) {
    return or_error(hal_host_open(path, strlen(path), mode));
}

/* 0 if it could be opened. */
static int64_t try_as(const char *path, enum hal_host_mode mode) {
    int64_t handle = open_as(path, mode);
    return handle < 0 ? handle : or_error(hal_host_close((intptr_t)handle));
}

static int64_t open_handle(const char *path, int flags) {
    bool writes = (flags & O_ACCMODE) != O_RDONLY;
    int64_t error = try_as(path, HAL_HOST_READ);
    if (!error && flags & LINUX_O_EXCL)
        return -EEXIST;
    if (error == -ENOENT && flags & LINUX_O_CREAT)
        error = try_as(path, HAL_HOST_APPEND);
    if (error)
        return error;
    return open_as(path, !writes                 ? HAL_HOST_READ
                         : flags & LINUX_O_TRUNC ? HAL_HOST_WRITE_AND_READ
                                                 : HAL_HOST_UPDATE);
}

static int64_t open_file(const char *path, int flags) {
    struct open_file *file = ant_alloc(ANT_DRAM, sizeof *file);
    int64_t handle = file ? open_handle(path, flags) : -ENOMEM;
    if (handle < 0) {
        ant_free(file);
        return handle;
    }
    *file = (struct open_file){(intptr_t)handle, 0, flags};
    return (int64_t)(uintptr_t)file;
}

static int64_t seek(struct open_file *file, int64_t offset, int whence) {
    offset += whence == SEEK_END ? hal_host_length(file->handle) : whence ? file->position : 0;
    int64_t error = offset < 0 ? -EINVAL : or_error(hal_host_seek(file->handle, (uintptr_t)offset));
    return error ? error : (file->position = offset);
}

static int64_t advance(struct open_file *file, intptr_t moved, int likely_error) {
    file->position += moved > 0 ? moved : 0;
    return moved < 0 ? -likely_error : moved;
}

static int64_t describe(int64_t length, struct linux_stat *status) {
    *status = (struct linux_stat){.mode = S_IFREG | 0644, .links = 1, .size = length};
    return length < 0 ? length : 0;
}

static int64_t close_file(struct open_file *file) {
    int64_t result = or_error(hal_host_close(file->handle));
    ant_free(file);
    return result;
}

int64_t ant__semihosted_syscall(const struct syscall *call) {
    struct open_file *file = (struct open_file *)(uintptr_t)call->numbers[0];
    const char *path = call->paths[0];
    const char *other = call->paths[1];
    if (call->numbers[0] == -1)
        return -EBADF;
    switch (call->number) {
    case SYS_OPENAT:
        return open_file(path, (int)call->numbers[1]);
    case SYS_CLOSE:
        return close_file(file);
    case SYS_READ:
        if ((file->flags & O_ACCMODE) == O_WRONLY)
            return -EBADF;
        return advance(file, hal_host_read(file->handle, call->output, call->size), EIO);
    case SYS_WRITE:
        if ((file->flags & O_ACCMODE) == O_RDONLY)
            return -EBADF;
        if (file->flags & LINUX_O_APPEND)
            seek(file, 0, SEEK_END);
        return advance(file, hal_host_write(file->handle, call->input, call->size), ENOSPC);
    case SYS_LSEEK:
        return seek(file, call->numbers[1], (int)call->numbers[2]);
    case SYS_FSTAT:
        return describe(or_error(hal_host_length(file->handle)), call->output);
    case SYS_FSTATAT: {
        int64_t handle = open_as(path, HAL_HOST_READ);
        if (handle < 0)
            return handle;
        int64_t length = or_error(hal_host_length((intptr_t)handle));
        hal_host_close((intptr_t)handle);
        return describe(length, call->output);
    }
    case SYS_FACCESSAT:
        return try_as(path, call->numbers[1] & W_OK ? HAL_HOST_UPDATE : HAL_HOST_READ);
    case SYS_UNLINKAT:
        return or_error(hal_host_remove(path, strlen(path)));
    case SYS_RENAMEAT:
        return or_error(hal_host_rename(path, strlen(path), other, strlen(other)));
    default:
        return -LINUX_ENOSYS;
    }
}
