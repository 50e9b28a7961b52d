/* The calls that name a file. The host stands in for /proc and /sys. */
#include <string.h>

#include "hal/hal.h"
#include "runtime/linux/files/files.h"
#include "runtime/linux/memory/memory.h"

enum { AT_EMPTY_PATH = 0x1000 };

static hal_word_t creation_mask = 022;

int64_t linux_call_on_path(struct syscall call, uint64_t from) {
    char path[LINUX_PATH_MAX];
    int error = linux_copy_path(path, from);
    call.paths[0] = path;
    return error ? error : linux_host_call(&call);
}

int64_t linux_call_on_paths(struct syscall call, uint64_t path, uint64_t from) {
    char second[LINUX_PATH_MAX];
    int error = linux_copy_path(second, from);
    call.paths[1] = second;
    return error ? error : linux_call_on_path(call, path);
}

int64_t linux_call_for_output(struct syscall call, uint64_t buffer, uint64_t size) {
    char output[LINUX_PATH_MAX];
    call.output = output;
    call.size = linux_min(size, sizeof output);
    int64_t result = linux_host_call(&call);
    return result > 0 && linux_copy_out(buffer, output, (size_t)result) ? -LINUX_EFAULT : result;
}

/* The descriptor that a path stands for, or -1. */
static int descriptor_named(const char *path) {
    static const char *const names[][3] = {{"/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"},
                                           {"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"},
                                           {"/dev/stderr", "/dev/fd/2", "/proc/self/fd/2"}};
    for (int i = 0; i < 9 && *path == '/'; i++)
        if (strcmp(path, names[i / 3][i % 3]) == 0)
            return i / 3;
    return -1;
}

static int64_t masked(unsigned mode) {
    return mode & 07777 & ~(unsigned)hal_load(&creation_mask);
}

int64_t linux_openat(int folder, uint64_t from, unsigned flags, unsigned mode) {
    char path[LINUX_PATH_MAX];
    int error = linux_copy_path(path, from);
    if (error)
        return error;
    int named = descriptor_named(path);
    if (named >= 0)
        return linux_dup(named, 0, flags & LINUX_O_CLOEXEC);
    if (strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0)
        return linux_file_add((struct linux_file){LINUX_FILE_RANDOM, flags, 0});
    int64_t handle = LINUX_HOST(SYS_OPENAT, {linux_handle_of(folder), flags, masked(mode)}, {path});
    return handle < 0 ? handle
                      : linux_file_add((struct linux_file){LINUX_FILE_ON_HOST, flags, handle});
}

int64_t linux_mkdirat(int folder, uint64_t path, unsigned mode) {
    return linux_call_on_path(
        (struct syscall){SYS_MKDIRAT, .numbers = {linux_handle_of(folder), masked(mode)}}, path);
}

int64_t linux_fstatat(int folder, uint64_t from, uint64_t status, int flags) {
    char path[LINUX_PATH_MAX];
    int error = linux_copy_path(path, from);
    if (error)
        return error;
    bool is_own = !*path && flags & AT_EMPTY_PATH;
    int descriptor = is_own ? folder : descriptor_named(path);
    if (descriptor >= 0 || (is_own && folder != LINUX_AT_FDCWD))
        return linux_fstat(descriptor, status);
    struct syscall call = {
        SYS_FSTATAT, {linux_handle_of(folder), flags}, .paths = {is_own ? "." : path}};
    int64_t result = linux_call_for_output(call, status, sizeof(struct linux_stat));
    return result < 0 ? result : 0;
}

int64_t linux_readlinkat(int folder, uint64_t from, uint64_t buffer, int size) {
    char path[LINUX_PATH_MAX];
    int error = size > 0 ? linux_copy_path(path, from) : -LINUX_EINVAL;
    if (error)
        return error;
    struct syscall call = {SYS_READLINKAT, {linux_handle_of(folder)}, .paths = {path}};
    return linux_call_for_output(call, buffer, (uint64_t)size);
}

/* Without a path it is the descriptor's own file, which the host takes an empty path for. */
int64_t linux_utimensat(int folder, uint64_t path, uint64_t from) {
    struct linux_time times[2];
    if (from && LINUX_GET(times, from))
        return -LINUX_EFAULT;
    struct syscall call = {
        SYS_UTIMENSAT, {linux_handle_of(folder)}, {""}, from ? times : NULL, .size = sizeof times};
    return path ? linux_call_on_path(call, path) : linux_host_call(&call);
}

int64_t linux_umask(unsigned mask) {
    return (int64_t)hal_swap(&creation_mask, mask & 0777);
}
