/* Comes before each file of runtime/libc/convert, so that it can be linked beside the host's libc.
 */
#define _GNU_SOURCE 1
#include <stdio.h>
#include <stdlib.h>

#define printf(...) our_printf(__VA_ARGS__) /* not where it names a format */
#define fprintf our_fprintf
#define sprintf our_sprintf
#define snprintf our_snprintf
#define asprintf our_asprintf
#define vprintf our_vprintf
#define vfprintf our_vfprintf
#define vsprintf our_vsprintf
#define vsnprintf our_vsnprintf
#define vasprintf our_vasprintf
#define scanf our_scanf
#define fscanf our_fscanf
#define sscanf our_sscanf
#define vscanf our_vscanf
#define vfscanf our_vfscanf
#define vsscanf our_vsscanf
