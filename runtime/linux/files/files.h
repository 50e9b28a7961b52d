/* The program's descriptors, and its calls on files. The host carries out most of those.
 *
 * The descriptors' lock is held for a whole call, so one write is never cut by another. Under it
 * come the address space's lock, and then the proxy's. */
#ifndef RUNTIME_LINUX_FILES_FILES_H
#define RUNTIME_LINUX_FILES_FILES_H

#include <stdbool.h>

#include "runtime/linux/abi.h"

enum { LINUX_DESCRIPTORS = 1024 };
enum { LINUX_O_WRONLY = 1, LINUX_O_RDWR = 2, LINUX_O_ACCMODE = 3, LINUX_O_CLOEXEC = 0x80000 };

/* ---- descriptors.c ---- */

enum linux_file_kind {
    LINUX_FILE_CLOSED,
    LINUX_FILE_ON_HOST,
    LINUX_FILE_INPUT,
    LINUX_FILE_OUTPUT,
    LINUX_FILE_ERROR,
    LINUX_FILE_RANDOM
};

struct linux_file {
    enum linux_file_kind kind;
    unsigned flags; /* as it was opened */
    int64_t handle; /* the host's descriptor */
};

int64_t linux_host_call(const struct syscall *call);
#define LINUX_HOST(...) linux_host_call(&(struct syscall){.number = __VA_ARGS__})

/* Takes the descriptors' lock, even if the file turns out to be closed. The second releases it. */
struct linux_file linux_file_lock(int descriptor);
int64_t linux_file_unlock(int64_t result);

/* Gives the file the lowest free descriptor; or closes it, and returns an error. */
int64_t linux_file_add(struct linux_file file);

/* The host's descriptor; or else -1, which the host refuses. AT_FDCWD stands for itself. */
int64_t linux_handle_of(int descriptor);

/* A handle of its own, for a regular file that may be read; or an error. */
int64_t linux_handle_to_map(int descriptor, bool *may_write);

int64_t linux_close(int descriptor);
int64_t linux_dup(int descriptor, uint64_t least, unsigned flags);
int64_t linux_dup3(int descriptor, int target, unsigned flags);
int64_t linux_fcntl(int descriptor, int command, uint64_t argument);
int64_t linux_ioctl(int descriptor);
int64_t linux_fstat(int descriptor, uint64_t status);

/* For a call whose first argument is a descriptor, and whose others are numbers. */
int64_t linux_call_on_file(enum syscall_number number, int descriptor, int64_t first,
                           int64_t second);

/* ---- transfer.c ---- */

#define LINUX_OWN_POSITION INT64_MIN /* in place of an offset */

int64_t linux_transfer(bool writes, int descriptor, uint64_t buffer, uint64_t size, int64_t offset);
int64_t linux_transfer_vector(bool writes, int descriptor, uint64_t vector, uint64_t count,
                              int64_t offset);
int64_t linux_getrandom(uint64_t buffer, uint64_t size);
int64_t linux_ppoll(uint64_t entries, uint64_t count, uint64_t timeout);

/* ---- paths.c ---- */

/* Passes the call on, with that path as its first; and with `second`, if it has another. */
int64_t linux_call_on_path(struct syscall call, uint64_t path);
int64_t linux_call_on_paths(struct syscall call, uint64_t path, uint64_t second);

/* The same for a call with output, of which the program has room for `size` bytes at `buffer`. */
int64_t linux_call_for_output(struct syscall call, uint64_t buffer, uint64_t size);

int64_t linux_openat(int folder, uint64_t path, unsigned flags, unsigned mode);
int64_t linux_mkdirat(int folder, uint64_t path, unsigned mode);
int64_t linux_fstatat(int folder, uint64_t path, uint64_t status, int flags);
int64_t linux_readlinkat(int folder, uint64_t path, uint64_t buffer, int size);
int64_t linux_utimensat(int folder, uint64_t path, uint64_t times);
int64_t linux_umask(unsigned mask);

#endif
