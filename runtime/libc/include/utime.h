#ifndef ANTLER_UTIME_H
#define ANTLER_UTIME_H

#include <sys/types.h>

struct utimbuf {
    time_t actime, modtime;
};

__BEGIN_DECLS
int utime(const char *, const struct utimbuf *);
__END_DECLS

#endif
