#include_next <time.h>

#ifndef TIME_UTC
#define TIME_UTC 1
__BEGIN_DECLS
int timespec_get(struct timespec *, int);
__END_DECLS
#endif

#ifndef CLOCK_MONOTONIC_RAW
#define CLOCK_MONOTONIC_RAW ((clockid_t)5)
#endif
