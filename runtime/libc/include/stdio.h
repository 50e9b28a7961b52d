#include_next <stdio.h>

#if __POSIX_VISIBLE >= 200809 && !defined ANTLER_STDIO_H
#define ANTLER_STDIO_H
__BEGIN_DECLS
ssize_t getdelim(char **, size_t *, int, FILE *);
ssize_t getline(char **, size_t *, FILE *);
__END_DECLS
#endif
