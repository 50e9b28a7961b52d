/* Linux leaves the name `infinity` to programs. */
#pragma push_macro("infinity")
#undef infinity
#define infinity ant__infinity
#include_next <math.h>
#pragma pop_macro("infinity")

/* newlib's macro is not exact for powers of two. */
#undef log2
