/* What the program may ask about the machine. */
#include "runtime/linux/system.h"

#include "runtime/linux/files/files.h"
#include "runtime/linux/memory/memory.h"
#include "runtime/linux/threads/task.h"

enum { LIMIT_STACK = 3, LIMIT_CORE = 4, LIMIT_FILES = 7, LIMITS = 16 };

uint64_t linux_stack_size;

int64_t linux_uname(uint64_t to) {
    static const char names[6][65] = {"Linux", "antler", "6.1.0", ANT_VERSION, "riscv64", "(none)"};
    return LINUX_PUT(to, names);
}

int64_t linux_sysinfo(uint64_t to) {
    struct linux_memory_use use = linux_memory_use();
    struct {
        uint64_t uptime, loads[3], total, free, shared, buffers, swap[2];
        uint16_t processes;
        uint64_t high[2];
        uint32_t unit;
    } info = {hal_cycles() / hal_clock_hz(), .total = use.total, .free = use.total - use.used,
              .processes = 1, .unit = 1};
    return LINUX_PUT(to, info);
}

/* The limits are fixed. To ask for a lower one succeeds, and changes nothing. */
int64_t linux_prlimit(int pid, unsigned resource, uint64_t from, uint64_t to) {
    uint64_t value = resource == LIMIT_STACK   ? linux_stack_size
                     : resource == LIMIT_FILES ? LINUX_DESCRIPTORS
                     : resource == LIMIT_CORE  ? 0
                                               : UINT64_MAX;
    uint64_t limits[2] = {value, value};
    uint64_t wanted[2];
    if (resource >= LIMITS || (pid && pid != LINUX_PID))
        return resource >= LIMITS ? -LINUX_EINVAL : -LINUX_ESRCH;
    if (from && LINUX_GET(wanted, from))
        return -LINUX_EFAULT;
    if (from && wanted[0] > value)
        return -LINUX_EPERM;
    return to ? LINUX_PUT(to, limits) : 0;
}
