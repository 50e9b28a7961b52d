/* The system calls, by their numbers on RISC-V. Those that the host knows too are named in
 * runtime/libc/proxy/syscall.h. */
#include "runtime/linux/files/files.h"
#include "runtime/linux/memory/memory.h"
#include "runtime/linux/signals/signals.h"
#include "runtime/linux/system.h"
#include "runtime/linux/trap.h"

/* clang-format off */
enum {
    SYS_DUP3 = 24, SYS_IOCTL = 29, SYS_READV = 65, SYS_WRITEV, SYS_PREADV = 69, SYS_PWRITEV,
    SYS_PPOLL = 73, SYS_FDATASYNC = 83, SYS_EXIT = 93, SYS_EXIT_GROUP, SYS_WAITID,
    SYS_SET_TID_ADDRESS, SYS_FUTEX = 98, SYS_SET_ROBUST_LIST, SYS_NANOSLEEP = 101,
    SYS_CLOCK_GETTIME = 113, SYS_CLOCK_GETRES, SYS_CLOCK_NANOSLEEP, SYS_SCHED_GETSCHEDULER = 120,
    SYS_SCHED_GETPARAM, SYS_SCHED_SETAFFINITY, SYS_SCHED_GETAFFINITY, SYS_SCHED_YIELD,
    SYS_SCHED_GET_PRIORITY_MAX, SYS_SCHED_GET_PRIORITY_MIN, SYS_KILL = 129, SYS_TKILL, SYS_TGKILL,
    SYS_SIGALTSTACK, SYS_SIGSUSPEND, SYS_SIGACTION, SYS_SIGPROCMASK, SYS_SIGPENDING,
    SYS_SIGTIMEDWAIT, SYS_TIMES = 153, SYS_UNAME = 160, SYS_GETRLIMIT = 163, SYS_SETRLIMIT,
    SYS_GETRUSAGE, SYS_UMASK, SYS_GETCPU = 168, SYS_GETTIMEOFDAY, SYS_GETPID = 172, SYS_GETPPID,
    SYS_GETTID = 178, SYS_SYSINFO, SYS_BRK = 214, SYS_MUNMAP, SYS_MREMAP, SYS_CLONE = 220,
    SYS_MMAP = 222, SYS_FADVISE, SYS_MPROTECT = 226, SYS_MSYNC, SYS_MLOCK, SYS_MUNLOCK,
    SYS_MLOCKALL, SYS_MUNLOCKALL, SYS_MADVISE = 233, SYS_HWPROBE = 258, SYS_FLUSH_ICACHE, SYS_WAIT4,
    SYS_PRLIMIT, SYS_GETRANDOM = 278, SYS_COPY_FILE_RANGE = 285, SYS_STATX = 291, SYS_RSEQ = 293,
    SYS_CLONE3 = 435, SYS_FACCESSAT2 = 439, SYS_SENDFILE = 71, NAMED_CALLS = 1024
};
/* clang-format on */

#define CALL(...) ((struct syscall){.number = __VA_ARGS__})

static int64_t at(uint64_t folder) {
    return linux_handle_of((int)folder);
}

static int64_t call_on_descriptor(uint64_t number, const uint64_t *a) {
    int descriptor = (int)a[0];
    switch (number) {
    case SYS_READ:
    case SYS_WRITE:
        return linux_transfer(number == SYS_WRITE, descriptor, a[1], a[2], LINUX_OWN_POSITION);
    case SYS_PREAD:
    case SYS_PWRITE:
        return linux_transfer(number == SYS_PWRITE, descriptor, a[1], a[2], (int64_t)a[3]);
    case SYS_READV:
    case SYS_WRITEV:
        return linux_transfer_vector(number == SYS_WRITEV, descriptor, a[1], a[2],
                                     LINUX_OWN_POSITION);
    case SYS_PREADV:
    case SYS_PWRITEV:
        return linux_transfer_vector(number == SYS_PWRITEV, descriptor, a[1], a[2], (int64_t)a[3]);
    case SYS_CLOSE:
        return linux_close(descriptor);
    case SYS_DUP:
        return linux_dup(descriptor, 0, 0);
    case SYS_DUP3:
        return linux_dup3(descriptor, (int)a[1], a[2]);
    case SYS_FCNTL:
        return linux_fcntl(descriptor, (int)a[1], a[2]);
    case SYS_IOCTL:
        return linux_ioctl(descriptor);
    case SYS_FSTAT:
        return linux_fstat(descriptor, a[1]);
    case SYS_GETDENTS:
        return linux_call_for_output(CALL(SYS_GETDENTS, {at(a[0])}), a[1], (uint32_t)a[2]);
    case SYS_FDATASYNC:
        return linux_call_on_file(SYS_FSYNC, descriptor, 0, 0);
    case SYS_FCHDIR:
    case SYS_FCHMOD:
    case SYS_FLOCK:
    case SYS_FSYNC:
    case SYS_FTRUNCATE:
    case SYS_LSEEK:
        return linux_call_on_file(number, descriptor, (int64_t)a[1], (int)a[2]);
    case SYS_PPOLL:
        return linux_ppoll(a[0], (uint32_t)a[1], a[2]);
    default:
        return -LINUX_UNSUPPORTED;
    }
}

static int64_t call_on_path(uint64_t number, const uint64_t *a) {
    switch (number) {
    case SYS_OPENAT:
        return linux_openat((int)a[0], a[1], a[2], a[3]);
    case SYS_FSTATAT:
        return linux_fstatat((int)a[0], a[1], a[2], (int)a[3]);
    case SYS_READLINKAT:
        return linux_readlinkat((int)a[0], a[1], a[2], (int)a[3]);
    case SYS_MKDIRAT:
        return linux_mkdirat((int)a[0], a[1], a[2]);
    case SYS_UTIMENSAT:
        return linux_utimensat((int)a[0], a[1], a[2]);
    case SYS_UMASK:
        return linux_umask(a[0]);
    case SYS_GETCWD:
        return linux_call_for_output(CALL(SYS_GETCWD), a[0], a[1]);
    case SYS_CHDIR:
    case SYS_TRUNCATE:
        return linux_call_on_path(CALL(number, {(int64_t)a[1]}), a[0]);
    case SYS_FACCESSAT:
    case SYS_FCHMODAT:
    case SYS_UNLINKAT:
        return linux_call_on_path(CALL(number, {at(a[0]), (int)a[2]}), a[1]);
    case SYS_SYMLINKAT:
        return linux_call_on_paths(CALL(number, {at(a[1])}), a[0], a[2]);
    case SYS_LINKAT:
    case SYS_RENAMEAT:
        if (number == SYS_RENAMEAT && (int)a[4])
            return -LINUX_EINVAL;
        return linux_call_on_paths(CALL(number, {at(a[0]), at(a[2])}), a[1], a[3]);
    default:
        return call_on_descriptor(number, a);
    }
}

static int64_t call_on_memory(uint64_t number, const uint64_t *a) {
    switch (number) {
    case SYS_BRK:
        return linux_brk(a[0]);
    case SYS_MMAP:
        return linux_mmap(a[0], a[1], a[2], a[3], (int)a[4], a[5]);
    case SYS_MUNMAP:
        return linux_munmap(a[0], a[1]);
    case SYS_MREMAP:
        return linux_mremap(a[0], a[1], a[2], a[3], a[4]);
    case SYS_MPROTECT:
        return linux_mprotect(a[0], a[1], a[2]);
    case SYS_MADVISE:
        return linux_madvise(a[0], a[1], (int)a[2]);
    case SYS_MSYNC:
        return linux_msync(a[0], a[1]);
    case SYS_FLUSH_ICACHE:
        linux_shoot_down();
        return 0;
    case SYS_FADVISE:
    case SYS_MLOCK:
    case SYS_MUNLOCK:
    case SYS_MLOCKALL:
    case SYS_MUNLOCKALL:
        return 0; /* nothing is ever swapped out */
    default:
        return call_on_path(number, a);
    }
}

static int64_t call_on_signal(uint64_t number, const uint64_t *a) {
    switch (number) {
    case SYS_KILL:
        return linux_kill((int)a[0], (int)a[1]);
    case SYS_TKILL:
        return linux_tgkill(LINUX_PID, (int)a[0], (int)a[1]);
    case SYS_TGKILL:
        return linux_tgkill((int)a[0], (int)a[1], (int)a[2]);
    case SYS_SIGALTSTACK:
        return linux_sigaltstack(a[0], a[1]);
    case SYS_SIGSUSPEND:
        return linux_sigsuspend(a[0]);
    case SYS_SIGACTION:
        return linux_sigaction((int)a[0], a[1], a[2], a[3]);
    case SYS_SIGPROCMASK:
        return linux_sigprocmask((int)a[0], a[1], a[2], a[3]);
    case SYS_SIGPENDING:
        return linux_sigpending(a[0]);
    case SYS_SIGTIMEDWAIT:
        return linux_sigtimedwait(a[0], a[1], a[2]);
    default:
        return call_on_memory(number, a);
    }
}

static int64_t call_on_system(uint64_t number, const uint64_t *a) {
    switch (number) {
    case SYS_CLOCK_GETTIME:
        return linux_clock_gettime((int)a[0], a[1]);
    case SYS_CLOCK_GETRES:
        return linux_clock_getres((int)a[0], a[1]);
    case SYS_CLOCK_NANOSLEEP:
        return linux_clock_nanosleep((int)a[0], (int)a[1], a[2], a[3]);
    case SYS_NANOSLEEP:
        return linux_clock_nanosleep(0, 0, a[0], a[1]);
    case SYS_GETTIMEOFDAY:
        return linux_gettimeofday(a[0], a[1]);
    case SYS_TIMES:
        return linux_times(a[0]);
    case SYS_GETRUSAGE:
        return linux_getrusage((int)a[0], a[1]);
    case SYS_GETRANDOM:
        return linux_getrandom(a[0], a[1]);
    case SYS_UNAME:
        return linux_uname(a[0]);
    case SYS_SYSINFO:
        return linux_sysinfo(a[0]);
    case SYS_PRLIMIT:
        return linux_prlimit((int)a[0], a[1], a[2], a[3]);
    case SYS_GETRLIMIT:
        return linux_prlimit(0, a[0], 0, a[1]);
    case SYS_SETRLIMIT:
        return linux_prlimit(0, a[0], a[1], 0);
    case SYS_GETUID ... SYS_GETEGID:
        return LINUX_HOST(number);
    case SYS_GETPID:
        return LINUX_PID;
    case SYS_GETPPID:
        return 1;
    case SYS_WAIT4:
    case SYS_WAITID:
        return -LINUX_ECHILD;
    case SYS_CLONE3: /* libraries try these, and then fall back on older calls */
    case SYS_COPY_FILE_RANGE:
    case SYS_FACCESSAT2:
    case SYS_HWPROBE:
    case SYS_RSEQ:
    case SYS_SENDFILE:
    case SYS_STATX:
        return -LINUX_ENOSYS;
    default:
        return call_on_signal(number, a);
    }
}

static int64_t call_on_thread(uint64_t number, const uint64_t *a) {
    switch (number) {
    case SYS_CLONE:
        return linux_clone(a[0], a[1], a[2], a[3], a[4]);
    case SYS_EXIT:
        linux_exit((int)a[0]);
    case SYS_EXIT_GROUP:
        linux_exit_group((int)a[0]);
    case SYS_SET_TID_ADDRESS:
        linux_current->clear_tid = a[0];
        return linux_current->tid;
    case SYS_GETTID:
        return linux_current->tid;
    case SYS_SET_ROBUST_LIST:
        linux_current->robust_list = a[0];
        return 0;
    case SYS_SCHED_YIELD:
        ant_thread_yield();
        return 0;
    case SYS_SCHED_SETAFFINITY:
        return linux_sched_setaffinity((int)a[0], (uint32_t)a[1], a[2]);
    case SYS_SCHED_GETAFFINITY:
        return linux_sched_getaffinity((int)a[0], (uint32_t)a[1], a[2]);
    case SYS_GETCPU:
        return linux_getcpu(a[0], a[1]);
    case SYS_SCHED_GETPARAM:
        return linux_copy_out(a[1], &(int){0}, sizeof(int));
    case SYS_SCHED_GETSCHEDULER: /* there is only SCHED_OTHER, with one priority */
    case SYS_SCHED_GET_PRIORITY_MAX:
    case SYS_SCHED_GET_PRIORITY_MIN:
        return 0;
    default:
        return call_on_system(number, a);
    }
}

/* Once for each number. The host adds the call's name. */
static void report_unsupported(uint64_t number) {
    static hal_word_t reported[NAMED_CALLS / 64];
    hal_word_t bit = (hal_word_t)1 << number % 64;
    if (!(hal_fetch_or(&reported[number % NAMED_CALLS / 64], bit) & bit))
        LINUX_HOST(SYS_UNSUPPORTED, {(int64_t)number});
}

int64_t linux_system_call(uint64_t number, const uint64_t *a) {
    int64_t result = number == SYS_FUTEX ? linux_futex(a[0], (int)a[1], a[2], a[3], a[4], a[5])
                                         : call_on_thread(number, a);
    if (likely(result != -LINUX_UNSUPPORTED))
        return result;
    report_unsupported(number);
    return -LINUX_ENOSYS;
}
