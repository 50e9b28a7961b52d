#ifndef ANTLER_ERR_H
#define ANTLER_ERR_H

#include <stdarg.h>
#include <sys/cdefs.h>

__BEGIN_DECLS
void warn(const char *, ...) __printf0like(1, 2);
void warnx(const char *, ...) __printf0like(1, 2);
void err(int, const char *, ...) __dead2 __printf0like(2, 3);
void errx(int, const char *, ...) __dead2 __printf0like(2, 3);
void vwarn(const char *, va_list);
void vwarnx(const char *, va_list);
void verr(int, const char *, va_list) __dead2;
void verrx(int, const char *, va_list) __dead2;
__END_DECLS

#endif
