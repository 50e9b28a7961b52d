/* Linux leaves the name `itoa` to programs. */
#pragma push_macro("itoa")
#undef itoa
#define itoa ant__itoa
#include_next <stdlib.h>
#pragma pop_macro("itoa")

/* As on Linux, where programs get struct timeval and the types of POSIX this way. */
#if __MISC_VISIBLE
#include <sys/_timeval.h>
#include <sys/types.h>
#endif
