/* Opens the host's files, and serves the calls that every stream makes on them. */
#include <fcntl.h>
#include <limits.h>
#include <string.h>

#include "runtime/libc/files/syscall.h"

/* On the host, these names would be the command's own streams. */
static enum file_kind kind_of(const char *path) {
    static const char *const names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    enum file_kind kind = FILE_INPUT;
    while (kind < FILE_ON_HOST && strcmp(path, names[kind]) != 0)
        kind++;
    return kind;
}

static int linux_flags(int flags) {
    static const int pairs[][2] = {{O_CREAT, LINUX_O_CREAT},       {O_EXCL, LINUX_O_EXCL},
                                   {O_TRUNC, LINUX_O_TRUNC},       {O_APPEND, LINUX_O_APPEND},
                                   {O_NONBLOCK, LINUX_O_NONBLOCK}, {O_DIRECTORY, LINUX_O_DIRECTORY},
                                   {O_NOFOLLOW, LINUX_O_NOFOLLOW}};
    int result = flags & O_ACCMODE;
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        result |= flags & pairs[i][0] ? pairs[i][1] : 0;
    return result;
}

/* newlib's open() and fopen() come here. */
int _open(const char *path, int flags, int mode) {
    if (!path)
        return ant__fail(EFAULT);
    struct file file = {.kind = kind_of(path)};
    if (file.kind != FILE_ON_HOST)
        return ant__add_descriptor(file, 0);
    int64_t handle =
        SYSCALL(SYS_OPENAT, {LINUX_AT_FDCWD, linux_flags(flags), mode & 07777}, {path});
    if (handle < 0)
        return -1;
    file.handle = (intptr_t)handle;
    int descriptor = ant__add_descriptor(file, 0);
    if (descriptor < 0)
        ant__host_close(file.handle);
    return descriptor;
}

intptr_t ant__handle_of(int descriptor) {
    struct file file = ant__file_of(descriptor);
    return file.kind == FILE_ON_HOST ? file.handle : -1;
}

int ant__host_close(intptr_t handle) {
    return (int)SYSCALL(SYS_CLOSE, {handle});
}

ssize_t ant__host_read(intptr_t handle, void *data, size_t size) {
    return size ? (ssize_t)SYSCALL(SYS_READ, {handle}, .output = data, .size = size) : 0;
}

ssize_t ant__host_write(intptr_t handle, const void *data, size_t size) {
    return size ? (ssize_t)SYSCALL(SYS_WRITE, {handle}, .input = data, .size = size) : 0;
}

off_t ant__host_seek(intptr_t handle, off_t offset, int whence) {
    int64_t position = SYSCALL(SYS_LSEEK, {handle, offset, whence});
    return position == (off_t)position ? (off_t)position : ant__fail(EOVERFLOW);
}

static struct timespec time_of(const struct linux_time *time) {
    return (struct timespec){time->seconds, (long)time->nanoseconds};
}

int ant__stat_of(int64_t handle, const char *path, int flags, struct stat *status) {
    struct linux_stat theirs = {0};
    if (SYSCALL(path ? SYS_FSTATAT : SYS_FSTAT, {handle, flags}, {path}, .output = &theirs,
                .size = sizeof theirs) < 0)
        return -1;
    *status = (struct stat){
        .st_dev = theirs.device,
        .st_ino = theirs.inode,
        .st_mode = theirs.mode,
        .st_nlink = (nlink_t)theirs.links,
        .st_uid = theirs.user,
        .st_gid = theirs.group,
        .st_rdev = theirs.special_device,
        .st_size = (off_t)theirs.size,
        .st_blksize = ANT__PAGE, /* so that cycles do not depend on the host's file system */
        .st_blocks = (blkcnt_t)theirs.blocks,
        .st_atim = time_of(&theirs.accessed),
        .st_mtim = time_of(&theirs.modified),
        .st_ctim = time_of(&theirs.changed),
    };
    return status->st_size == theirs.size ? 0 : ant__fail(EOVERFLOW);
}

int ant__host_stat(intptr_t handle, struct stat *status) {
    return ant__stat_of(handle, NULL, 0, status);
}
