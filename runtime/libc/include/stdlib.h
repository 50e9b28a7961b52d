/* Linux leaves the name `itoa` to programs. */
#pragma push_macro("itoa")
#undef itoa
#define itoa ant__itoa
#include_next <stdlib.h>
#pragma pop_macro("itoa")
