/* newlib's calls on descriptors. Each stands for a standard stream, or for a file of the host's. */
#include <fcntl.h>
#include <limits.h>
#include <reent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/kernel/console.h"
#include "runtime/libc/libc.h"

enum kind { INPUT, OUTPUT, ERROR, HOST_FILE };

struct file {
    struct file *next; /* in the order of their numbers */
    int number, flags;
    enum kind kind;
    intptr_t handle;
    int64_t position; /* semihosting has no call that returns it */
};

static struct file standard[] = {
    {&standard[1], STDIN_FILENO, O_RDONLY, .kind = INPUT},
    {&standard[2], STDOUT_FILENO, O_WRONLY, .kind = OUTPUT},
    {NULL, STDERR_FILENO, O_WRONLY, .kind = ERROR},
};
static struct file *files = standard;

/* Returns the file with ant__host_lock held, or NULL if it is not open, or is open in
 * `refused_mode`. */
static struct file *lock_file(int number, int refused_mode) {
    ant_fair_lock(&ant__host_lock);
    for (struct file *file = files; file; file = file->next)
        if (file->number == number && (file->flags & O_ACCMODE) != refused_mode)
            return file;
    ant_fair_unlock(&ant__host_lock);
    errno = EBADF;
    return NULL;
}

enum { ANY_MODE = -1 };

static intptr_t unlock_and_return(intptr_t result) {
    ant_fair_unlock(&ant__host_lock);
    return result;
}

/* On the host, these names would be the emulator's own streams. */
static enum kind kind_of(const char *path) {
    static const char *const names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    enum kind kind = INPUT;
    while (kind < HOST_FILE && strcmp(path, names[kind]) != 0)
        kind++;
    return kind;
}

int _open_r(struct _reent *reent, const char *path, int flags, int permissions) {
    (void)reent, (void)permissions;
    struct file *file = ant_alloc(ANT_DRAM, sizeof *file);
    if (!file)
        return ant__fail(ENOMEM);
    *file = (struct file){.flags = flags, .kind = kind_of(path)};
    ant_fair_lock(&ant__host_lock);
    if (file->kind != HOST_FILE) {
        file->flags = standard[file->kind].flags;
    } else if ((file->handle = ant__open_host_file(path, flags)) < 0) {
        ant_free(file);
        return (int)unlock_and_return(-1);
    }
    /* The lowest free number, so that freopen() redirects every hart's stream. */
    struct file **link = &files;
    for (; *link && (*link)->number == file->number; link = &(*link)->next)
        file->number++;
    file->next = *link;
    *link = file;
    return (int)unlock_and_return(file->number);
}

int _close_r(struct _reent *reent, int number) {
    (void)reent;
    struct file *file = lock_file(number, ANY_MODE);
    if (!file)
        return -1;
    struct file **link = &files;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    intptr_t result = file->kind == HOST_FILE ? ant__from_host(hal_host_close(file->handle)) : 0;
    if (file != &standard[file->kind])
        ant_free(file);
    return (int)unlock_and_return(result);
}

/* QEMU does not tell why a read or a write has failed, so the caller gives the likely cause. */
static intptr_t advance(struct file *file, intptr_t moved, int cause) {
    file->position += moved > 0 ? moved : 0;
    return moved < 0 ? ant__fail(cause) : moved;
}

/* A failure looks like the end of the file, except that it comes too early. */
static intptr_t read_from_host(struct file *file, void *data, size_t size) {
    intptr_t got = hal_host_read(file->handle, data, size);
    if (!got && size && file->position < hal_host_length(file->handle) &&
        !(got = hal_host_read(file->handle, data, size))) /* it may just have grown */
        got = -1;
    return advance(file, got, file->position ? EIO : EISDIR);
}

bool ant__is_input(int descriptor) {
    const struct file *file = lock_file(descriptor, ANY_MODE);
    return file && unlock_and_return(file->kind == INPUT);
}

_ssize_t _read_r(struct _reent *reent, int number, void *data, size_t size) {
    (void)reent;
    struct file *file = lock_file(number, O_WRONLY);
    if (!file)
        return -1;
    if (file->kind == HOST_FILE)
        return unlock_and_return(read_from_host(file, data, size));
    unlock_and_return(0);
    return ant__read_input(data, size, &(bool){false});
}

/* A length of 2 GiB or more comes out negative on rv32. */
static intptr_t length_of(const struct file *file) {
    intptr_t length = hal_host_length(file->handle);
    return length < -1 ? ant__fail(EOVERFLOW) : ant__from_host(length);
}

static _off_t seek(struct file *file, _off_t offset, int whence) {
    if (file->kind != HOST_FILE)
        return ant__fail(ESPIPE);
    if (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END)
        return ant__fail(EINVAL);
    int64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file->position : length_of(file);
    _off_t position;
    if (base < 0)
        return -1;
    if (__builtin_add_overflow(base, offset, &position))
        return ant__fail(EOVERFLOW);
    if (position < 0)
        return ant__fail(EINVAL);
    if (ant__from_host(hal_host_seek(file->handle, (uintptr_t)position)) < 0)
        return -1;
    file->position = position;
    return position;
}

_off_t _lseek_r(struct _reent *reent, int number, _off_t offset, int whence) {
    (void)reent;
    struct file *file = lock_file(number, ANY_MODE);
    return file ? unlock_and_return(seek(file, offset, whence)) : -1;
}

static intptr_t write_to_host(struct file *file, const char *data, size_t size) {
    /* QEMU 7.2 opens a file for appending, and then writes at its start. */
    if (file->flags & O_APPEND && seek(file, 0, SEEK_END) < 0 && errno != ESPIPE)
        return -1;
    return advance(file, hal_host_write(file->handle, data, size), ENOSPC);
}

_ssize_t _write_r(struct _reent *reent, int number, const void *data, size_t size) {
    (void)reent;
    struct file *file = lock_file(number, O_RDONLY);
    if (!file)
        return -1;
    if (file->kind == HOST_FILE)
        return unlock_and_return(write_to_host(file, data, size));
    enum channel channel = file->kind == OUTPUT ? CHANNEL_OUTPUT : CHANNEL_ERROR;
    unlock_and_return(0);
    ant__console_write(channel, data, size);
    return (_ssize_t)size;
}

/* The host can make a file longer, but not shorter. */
static intptr_t grow(const struct file *file, _off_t length) {
    if (file->kind != HOST_FILE || length < 0)
        return ant__fail(EINVAL);
    intptr_t now = length_of(file);
    if (now < 0 || now == length)
        return now < 0 ? -1 : 0;
    if (now > length)
        return ant__fail(ENOSYS);
    bool grown = hal_host_seek(file->handle, (uintptr_t)length - 1) == 0 &&
                 hal_host_write(file->handle, "", 1) == 1;
    hal_host_seek(file->handle, (uintptr_t)file->position);
    return grown && length_of(file) == length ? 0 : ant__fail(EIO);
}

REPLACEABLE int ftruncate(int number, off_t length) {
    const struct file *file = lock_file(number, O_RDONLY);
    return file ? (int)unlock_and_return(grow(file, length)) : -1;
}

/* Always false, so that a program takes the same cycles whether or not its streams are redirected.
 */
int _isatty_r(struct _reent *reent, int number) {
    (void)reent;
    if (lock_file(number, ANY_MODE))
        unlock_and_return(ant__fail(ENOTTY));
    return 0;
}

int _fstat_r(struct _reent *reent, int number, struct stat *status) {
    (void)reent;
    const struct file *file = lock_file(number, ANY_MODE);
    if (!file)
        return -1;
    *status = (struct stat){.st_mode = S_IFIFO | 0600, .st_nlink = 1, .st_blksize = 1024};
    if (file->kind != HOST_FILE)
        return (int)unlock_and_return(0);
    status->st_size = length_of(file);
    if (status->st_size || hal_host_seek(file->handle, (uintptr_t)file->position) == 0)
        status->st_mode = S_IFREG | 0644;
    return (int)unlock_and_return(status->st_size < 0 ? -1 : 0);
}
