#ifndef ANTLER_SYS_SYSINFO_H
#define ANTLER_SYS_SYSINFO_H

#include <sys/cdefs.h>

__BEGIN_DECLS
int get_nprocs(void);
int get_nprocs_conf(void);
__END_DECLS

#endif
