/* newlib's 16 bits would cut off what the host says of a file. newlib is built with this too. */
#ifndef ANTLER_MACHINE_TYPES_H
#define ANTLER_MACHINE_TYPES_H

#define __machine_dev_t_defined
#define __machine_ino_t_defined
#define __machine_uid_t_defined
#define __machine_gid_t_defined
typedef __UINT64_TYPE__ __dev_t, __ino_t;
typedef unsigned __uid_t, __gid_t;

#include <machine/_default_types.h>

#endif
