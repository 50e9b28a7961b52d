/* newlib declares the long double functions only where they are those of double. */
#include <newlib.h>
#pragma push_macro("_LDBL_EQ_DBL")
#define _LDBL_EQ_DBL 1

/* Linux leaves the name `infinity` to programs. */
#pragma push_macro("infinity")
#undef infinity
#define infinity ant__infinity
#include_next <math.h>
#pragma pop_macro("infinity")
#pragma pop_macro("_LDBL_EQ_DBL")

/* newlib's macro is not exact for powers of two. */
#undef log2
