/* The calls on descriptors that streams do not need. */
#include <fcntl.h>
#include <unistd.h>

#include "runtime/libc/files/syscall.h"

REPLACEABLE int ftruncate(int descriptor, off_t length) {
    return (int)SYSCALL(SYS_FTRUNCATE, {ant__handle_of(descriptor), length});
}

REPLACEABLE int fchmod(int descriptor, mode_t mode) {
    return (int)SYSCALL(SYS_FCHMOD, {ant__handle_of(descriptor), mode});
}

REPLACEABLE int fsync(int descriptor) {
    return (int)SYSCALL(SYS_FSYNC, {ant__handle_of(descriptor)});
}

REPLACEABLE int fdatasync(int descriptor) {
    return fsync(descriptor);
}

/* Repeats a pread or a pwrite until all is moved. */
static ssize_t move_at(int descriptor, off_t offset, char *output, const char *input, size_t size) {
    intptr_t handle = ant__handle_of(descriptor);
    size_t done = 0;
    for (int64_t moved = 1; moved && done < size; done += (size_t)moved) {
        moved = SYSCALL(output ? SYS_PREAD : SYS_PWRITE, {handle, offset + (int64_t)done},
                        .input = input ? input + done : NULL,
                        .output = output ? output + done : NULL, .size = size - done);
        if (moved < 0)
            return done ? (ssize_t)done : -1;
    }
    return (ssize_t)done;
}

REPLACEABLE ssize_t pread(int descriptor, void *data, size_t size, off_t offset) {
    return move_at(descriptor, offset, data, NULL, size);
}

REPLACEABLE ssize_t pwrite(int descriptor, const void *data, size_t size, off_t offset) {
    return move_at(descriptor, offset, NULL, data, size);
}

/* Closes `replaced` unless that is negative, and takes the lowest free descriptor from it on. */
static int duplicate(int descriptor, int replaced) {
    struct file file = ant__file_of(descriptor);
    if (file.kind == FILE_CLOSED || descriptor == replaced)
        return file.kind == FILE_CLOSED ? -1 : descriptor;
    if (file.kind == FILE_ON_HOST && (file.handle = (intptr_t)SYSCALL(SYS_DUP, {file.handle})) < 0)
        return -1;
    if (replaced >= 0)
        close(replaced);
    return ant__add_descriptor(file, replaced >= 0 ? replaced : 0);
}

REPLACEABLE int dup(int descriptor) {
    return duplicate(descriptor, -1);
}

REPLACEABLE int dup2(int descriptor, int replaced) {
    return replaced < 0 ? ant__fail(EBADF) : duplicate(descriptor, replaced);
}
