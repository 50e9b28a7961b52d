/* The table of descriptors. */
#include "runtime/kernel/spinlock.h"
#include "runtime/linux/files/files.h"
#include "runtime/linux/memory/memory.h"

enum { F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW };
enum { F_DUPFD_CLOEXEC = 1030 };
enum { TYPE = 0170000, FIFO = 0010000, DEVICE = 0020000, REGULAR = 0100000 };

static struct ant__spinlock lock;
static struct linux_file files[LINUX_DESCRIPTORS] = {
    {.kind = LINUX_FILE_INPUT},
    {.kind = LINUX_FILE_OUTPUT, .flags = LINUX_O_WRONLY},
    {.kind = LINUX_FILE_ERROR, .flags = LINUX_O_WRONLY},
};

int64_t linux_host_call(const struct syscall *call) {
    static struct ant__spinlock proxy_lock;
    ant__spin_lock(&proxy_lock);
    int64_t result = ant__proxy_syscall(call);
    ant__spin_unlock(&proxy_lock);
    return result;
}

struct linux_file linux_file_lock(int descriptor) {
    ant__spin_lock_fair(&lock);
    return (unsigned)descriptor < LINUX_DESCRIPTORS ? files[descriptor] : (struct linux_file){0};
}

int64_t linux_file_unlock(int64_t result) {
    ant__spin_unlock(&lock);
    return result;
}

static int64_t release(struct linux_file file) {
    if (file.kind == LINUX_FILE_ON_HOST)
        return LINUX_HOST(SYS_CLOSE, {file.handle});
    return file.kind == LINUX_FILE_CLOSED ? -LINUX_EBADF : 0;
}

static int64_t add(struct linux_file file, uint64_t least) {
    while (least < LINUX_DESCRIPTORS && files[least].kind != LINUX_FILE_CLOSED)
        least++;
    if (least >= LINUX_DESCRIPTORS) {
        release(file);
        return -LINUX_EMFILE;
    }
    files[least] = file;
    return (int64_t)least;
}

int64_t linux_file_add(struct linux_file file) {
    ant__spin_lock_fair(&lock);
    return linux_file_unlock(add(file, 0));
}

int64_t linux_handle_of(int descriptor) {
    if (descriptor == LINUX_AT_FDCWD)
        return descriptor;
    struct linux_file file = linux_file_lock(descriptor);
    return linux_file_unlock(file.kind == LINUX_FILE_ON_HOST ? file.handle : -1);
}

/* Returns an error, or makes *file a copy that can be closed apart from the original. */
static int64_t duplicate(struct linux_file *file, unsigned flags) {
    file->flags = (file->flags & ~LINUX_O_CLOEXEC) | flags;
    if (file->kind == LINUX_FILE_ON_HOST)
        file->handle = LINUX_HOST(SYS_DUP, {file->handle});
    return file->kind == LINUX_FILE_CLOSED ? -LINUX_EBADF : file->handle < 0 ? file->handle : 0;
}

/* The standard streams are always pipes, so that redirecting them changes no cycle. */
static int64_t status_of(struct linux_file file, struct linux_stat *status) {
    if (file.kind == LINUX_FILE_ON_HOST)
        return LINUX_HOST(SYS_FSTAT, {file.handle}, .output = status, .size = sizeof *status);
    *status = (struct linux_stat){.inode = file.kind,
                                  .mode = (file.kind == LINUX_FILE_RANDOM ? DEVICE : FIFO) | 0600,
                                  .links = 1,
                                  .block_size = LINUX_PAGE};
    return file.kind == LINUX_FILE_CLOSED ? -LINUX_EBADF : 0;
}

int64_t linux_fstat(int descriptor, uint64_t to) {
    struct linux_stat status;
    int64_t result = linux_file_unlock(status_of(linux_file_lock(descriptor), &status));
    return result < 0 ? result : LINUX_PUT(to, status);
}

int64_t linux_handle_to_map(int descriptor, bool *may_write) {
    struct linux_file file = linux_file_lock(descriptor);
    struct linux_stat status;
    int64_t result = status_of(file, &status);
    unsigned access = file.flags & LINUX_O_ACCMODE;
    *may_write = access == LINUX_O_RDWR && !(file.flags & LINUX_O_APPEND);
    if (result < 0 || access == LINUX_O_WRONLY)
        return linux_file_unlock(result < 0 ? result : -LINUX_EACCES);
    bool is_regular = (status.mode & TYPE) == REGULAR;
    return linux_file_unlock(is_regular ? LINUX_HOST(SYS_DUP, {file.handle}) : -LINUX_ENODEV);
}

int64_t linux_close(int descriptor) {
    struct linux_file file = linux_file_lock(descriptor);
    if (file.kind != LINUX_FILE_CLOSED)
        files[descriptor].kind = LINUX_FILE_CLOSED;
    return linux_file_unlock(release(file));
}

int64_t linux_dup(int descriptor, uint64_t least, unsigned flags) {
    struct linux_file file = linux_file_lock(descriptor);
    int64_t error = least < LINUX_DESCRIPTORS ? duplicate(&file, flags) : -LINUX_EINVAL;
    return linux_file_unlock(error ? error : add(file, least));
}

int64_t linux_dup3(int descriptor, int target, unsigned flags) {
    if (descriptor == target || flags & ~LINUX_O_CLOEXEC)
        return -LINUX_EINVAL;
    struct linux_file file = linux_file_lock(descriptor);
    int64_t error = (unsigned)target < LINUX_DESCRIPTORS ? duplicate(&file, flags) : -LINUX_EBADF;
    if (error)
        return linux_file_unlock(error);
    release(files[target]);
    files[target] = file;
    return linux_file_unlock(target);
}

static int64_t control(struct linux_file *file, int command, uint64_t argument) {
    unsigned settable = LINUX_O_APPEND | LINUX_O_NONBLOCK;
    switch (command) {
    case F_GETFD:
        return (file->flags & LINUX_O_CLOEXEC) != 0;
    case F_SETFD:
        file->flags = (file->flags & ~LINUX_O_CLOEXEC) | (argument & 1 ? LINUX_O_CLOEXEC : 0);
        return 0;
    case F_GETFL:
        return file->flags & (LINUX_O_ACCMODE | settable);
    case F_SETFL:
        file->flags = (file->flags & ~settable) | (argument & settable);
        return file->kind == LINUX_FILE_ON_HOST
                   ? LINUX_HOST(SYS_FCNTL, {file->handle, file->flags & settable})
                   : 0;
    default:
        return command >= F_GETLK && command <= F_SETLKW ? -LINUX_ENOLCK : -LINUX_EINVAL;
    }
}

int64_t linux_fcntl(int descriptor, int command, uint64_t argument) {
    if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
        return linux_dup(descriptor, argument, command == F_DUPFD ? 0 : LINUX_O_CLOEXEC);
    bool is_open = linux_file_lock(descriptor).kind != LINUX_FILE_CLOSED;
    return linux_file_unlock(is_open ? control(&files[descriptor], command, argument)
                                     : -LINUX_EBADF);
}

int64_t linux_ioctl(int descriptor) {
    bool is_open = linux_file_lock(descriptor).kind != LINUX_FILE_CLOSED;
    return linux_file_unlock(is_open ? -LINUX_ENOTTY : -LINUX_EBADF);
}

int64_t linux_call_on_file(enum syscall_number number, int descriptor, int64_t first,
                           int64_t second) {
    struct linux_file file = linux_file_lock(descriptor);
    if (file.kind == LINUX_FILE_ON_HOST)
        return linux_file_unlock(LINUX_HOST(number, {file.handle, first, second}));
    return linux_file_unlock(file.kind == LINUX_FILE_CLOSED ? -LINUX_EBADF
                             : number == SYS_LSEEK          ? -LINUX_ESPIPE
                                                            : -LINUX_EINVAL);
}
