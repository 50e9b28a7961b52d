/* What a program may ask about its machine. */
#define _GNU_SOURCE
#include <limits.h>
#include <malloc.h>
#include <reent.h>
#include <sched.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "runtime/libc/libc.h"

enum { LINE = 64 };

REPLACEABLE long sysconf(int name) {
    switch (name) {
    case _SC_NPROCESSORS_CONF:
    case _SC_NPROCESSORS_ONLN:
        return (long)ant_harts();
    case _SC_PAGESIZE:
        return ANT__PAGE;
    case _SC_PHYS_PAGES:
        return (long)((hal_machine.ram_end - hal_machine.ram_start) / ANT__PAGE);
    case _SC_AVPHYS_PAGES:
        return (long)((ant_heap_info(ANT_DRAM).size - ant_heap_info(ANT_DRAM).used) / ANT__PAGE);
    case _SC_CLK_TCK:
        return CLOCKS_PER_SEC;
    case _SC_LEVEL1_DCACHE_LINESIZE:
        return LINE;
    default:
        return ant__fail(EINVAL);
    }
}

REPLACEABLE long pathconf(const char *path, int name) {
    (void)path;
    return name == _PC_PATH_MAX ? PATH_MAX : name == _PC_NAME_MAX ? NAME_MAX : ant__fail(EINVAL);
}

REPLACEABLE int getpagesize(void) {
    return ANT__PAGE;
}

REPLACEABLE int get_nprocs(void) {
    return (int)ant_harts();
}

REPLACEABLE int get_nprocs_conf(void) {
    return (int)ant_harts();
}

REPLACEABLE int sched_getcpu(void) {
    ant__migration_point();
    return (int)ant_hart();
}

REPLACEABLE int isatty(int descriptor) {
    return _isatty_r(_REENT, descriptor);
}

/* newlib's own two would bring its allocator with them. */
REPLACEABLE struct mallinfo mallinfo(void) {
    size_t size = ant_heap_info(ANT_DRAM).size;
    size_t used = ant_heap_info(ANT_DRAM).used;
    return (struct mallinfo){.arena = size, .uordblks = used, .fordblks = size - used};
}

/* 0 says that there is no such setting. */
REPLACEABLE int mallopt(int setting, int value) {
    (void)setting, (void)value;
    return 0;
}

REPLACEABLE int uname(struct utsname *name) {
    *name = (struct utsname){"Antler", HAL_BOARD_NAME, ANT_VERSION, "bare metal", "riscv64"};
    if (sizeof(void *) == 4)
        memcpy(name->machine, "riscv32", sizeof "riscv32");
    return 0;
}

REPLACEABLE int gethostname(char *name, size_t size) {
    return strlcpy(name, HAL_BOARD_NAME, size) < size ? 0 : ant__fail(ENAMETOOLONG);
}
