/* System calls that the host carries out. qemu/antler/runners/syscall_proxy.py is the other end,
 * and describes the packets.
 *
 * Numbers, flags, errors and structures are those of Linux on RISC-V, so that a Linux program's own
 * calls can be passed on as they are. */
#ifndef RUNTIME_LIBC_PROXY_SYSCALL_H
#define RUNTIME_LIBC_PROXY_SYSCALL_H

#include <stddef.h>
#include <stdint.h>

enum syscall_number {
    SYS_GETCWD = 17,
    SYS_DUP = 23,
    SYS_FCNTL = 25,
    SYS_FLOCK = 32,
    SYS_MKDIRAT = 34,
    SYS_UNLINKAT = 35,
    SYS_SYMLINKAT = 36,
    SYS_LINKAT = 37,
    SYS_TRUNCATE = 45,
    SYS_FTRUNCATE = 46,
    SYS_FACCESSAT = 48,
    SYS_CHDIR = 49,
    SYS_FCHDIR = 50,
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
    SYS_REALPATH = 1024, /* these are ours */
    SYS_PROGRAM,         /* describes a Linux program: see runtime/linux/start.c */
    SYS_UNSUPPORTED,     /* tells the user that it has made that call */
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

/* For one hart at a time. Returns a failure as Linux does: as the error, negated. */
int64_t ant__proxy_syscall(const struct syscall *call);

#endif
