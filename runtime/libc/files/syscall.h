/* System calls that the host carries out. qemu/antler/runners/syscall_proxy.py is the other end,
 * and describes the packets.
 *
 * Numbers, flags, errors and structures are those of Linux on RISC-V, so that a Linux program's own
 * calls can be passed on as they are. */
#ifndef RUNTIME_LIBC_FILES_SYSCALL_H
#define RUNTIME_LIBC_FILES_SYSCALL_H

#include "runtime/libc/newlib/descriptors.h"

enum syscall_number {
    SYS_GETCWD = 17,
    SYS_DUP = 23,
    SYS_MKDIRAT = 34,
    SYS_UNLINKAT = 35,
    SYS_SYMLINKAT = 36,
    SYS_LINKAT = 37,
    SYS_FTRUNCATE = 46,
    SYS_FACCESSAT = 48,
    SYS_CHDIR = 49,
    SYS_FCHMOD = 52,
    SYS_FCHMODAT = 53,
    SYS_OPENAT = 56,
    SYS_CLOSE = 57,
    SYS_GETDENTS = 61,
    SYS_LSEEK = 62,
    SYS_READ = 63,
    SYS_WRITE = 64,
    SYS_PREAD = 67,
    SYS_PWRITE = 68,
    SYS_READLINKAT = 78,
    SYS_FSTATAT = 79,
    SYS_FSTAT = 80,
    SYS_FSYNC = 82,
    SYS_UTIMENSAT = 88,
    SYS_GETUID = 174,
    SYS_GETEUID = 175,
    SYS_GETGID = 176,
    SYS_GETEGID = 177,
    SYS_RENAMEAT = 276,
    SYS_REALPATH = 1024, /* ours */
};

enum {
    LINUX_AT_FDCWD = -100,
    LINUX_AT_SYMLINK_NOFOLLOW = 0x100,
    LINUX_AT_REMOVEDIR = 0x200,
    LINUX_O_CREAT = 0x40,
    LINUX_O_EXCL = 0x80,
    LINUX_O_TRUNC = 0x200,
    LINUX_O_APPEND = 0x400,
    LINUX_O_NONBLOCK = 0x800,
    LINUX_O_DIRECTORY = 0x10000,
    LINUX_O_NOFOLLOW = 0x20000,
    LINUX_PATH_MAX = 4096,
};

struct linux_time {
    int64_t seconds, nanoseconds;
};

struct linux_stat {
    uint64_t device, inode;
    uint32_t mode, links, user, group;
    uint64_t special_device, unused;
    int64_t size;
    int32_t block_size, unused_too;
    int64_t blocks;
    struct linux_time accessed, modified, changed;
    uint64_t reserved;
};

/* A call's arguments, sorted by kind. Those of each kind keep their order. */
struct syscall {
    enum syscall_number number;
    int64_t numbers[3];
    const char *paths[2];
    const void *input; /* or: */
    void *output;
    size_t size; /* of that buffer; a call moves at most 64 KiB */
};

/* Returns -1 on failure, with errno set. */
int64_t ant__syscall(const struct syscall *call);
#define SYSCALL(...) ant__syscall(&(struct syscall){.number = __VA_ARGS__})

/* For a host that has no proxy. Returns a failure as Linux does: as the error, negated. */
int64_t ant__semihosted_syscall(const struct syscall *call);

/* The host's descriptor. It is -1, which the host refuses, if ours is closed or a standard stream.
 */
intptr_t ant__handle_of(int descriptor);

/* Of the path in that folder, or without a path of the handle's own file. */
int ant__stat_of(int64_t handle, const char *path, int flags, struct stat *status);

#endif
