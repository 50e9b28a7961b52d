#ifndef ANTLER_ENDIAN_H
#define ANTLER_ENDIAN_H

#include <machine/endian.h>

#define __LITTLE_ENDIAN _LITTLE_ENDIAN
#define __BIG_ENDIAN _BIG_ENDIAN
#define __PDP_ENDIAN _PDP_ENDIAN
#define __BYTE_ORDER _BYTE_ORDER
#define __FLOAT_WORD_ORDER _BYTE_ORDER

#define htobe16(x) __builtin_bswap16(x)
#define be16toh(x) __builtin_bswap16(x)
#define htole16(x) ((__uint16_t)(x))
#define le16toh(x) ((__uint16_t)(x))

#define htobe32(x) __builtin_bswap32(x)
#define be32toh(x) __builtin_bswap32(x)
#define htole32(x) ((__uint32_t)(x))
#define le32toh(x) ((__uint32_t)(x))

#define htobe64(x) __builtin_bswap64(x)
#define be64toh(x) __builtin_bswap64(x)
#define htole64(x) ((__uint64_t)(x))
#define le64toh(x) ((__uint64_t)(x))

#endif
