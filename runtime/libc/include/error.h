#ifndef ANTLER_ERROR_H
#define ANTLER_ERROR_H

#include <sys/cdefs.h>

__BEGIN_DECLS
void error(int, int, const char *, ...) __printflike(3, 4);
void error_at_line(int, int, const char *, unsigned, const char *, ...) __printflike(5, 6);
extern unsigned error_message_count;
extern int error_one_per_line;
extern void (*error_print_progname)(void);
__END_DECLS

#endif
