#include_next <sys/stat.h>

#if __POSIX_VISIBLE && !defined ANTLER_SYS_STAT_H
#define ANTLER_SYS_STAT_H
__BEGIN_DECLS
int lstat(const char *__restrict, struct stat *__restrict);
__END_DECLS
#endif
