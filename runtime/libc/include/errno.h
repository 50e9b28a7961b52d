#include_next <errno.h>

#if __GNU_VISIBLE && !defined ANTLER_ERRNO_H
#define ANTLER_ERRNO_H
#ifdef __cplusplus
extern "C" {
#endif
extern char *program_invocation_name, *program_invocation_short_name;
#ifdef __cplusplus
}
#endif
#endif
