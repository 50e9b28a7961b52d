#ifndef ANTLER_SYS_RESOURCE_H
#define ANTLER_SYS_RESOURCE_H

#include <sys/time.h>

#define RUSAGE_CHILDREN (-1)
#define RUSAGE_SELF 0
#define RUSAGE_THREAD 1

/* ru_utime is the time since boot, and ru_maxrss the DRAM heap's peak in KiB. The rest are 0. */
struct rusage {
    struct timeval ru_utime, ru_stime;
    long ru_maxrss, ru_ixrss, ru_idrss, ru_isrss, ru_minflt, ru_majflt, ru_nswap;
    long ru_inblock, ru_oublock, ru_msgsnd, ru_msgrcv, ru_nsignals, ru_nvcsw, ru_nivcsw;
};

__BEGIN_DECLS
int getrusage(int, struct rusage *);
__END_DECLS

#endif
