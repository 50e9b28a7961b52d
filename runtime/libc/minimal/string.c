/* The functions that the compiler and the runtime call. A program may bring its own. */
#include <stdint.h>
#include <string.h>

#define REPLACEABLE __attribute__((weak))

typedef uintptr_t __attribute__((may_alias)) word_t;

/* Forwards, which memmove() relies on. Not by way of memcpy(), which may be the program's. */
static void *copy(void *to, const void *from, size_t size) {
    size_t at = 0;
    if (((uintptr_t)to | (uintptr_t)from) % sizeof(word_t) == 0)
        for (; size - at >= sizeof(word_t); at += sizeof(word_t))
            *(word_t *)((char *)to + at) = *(const word_t *)((const char *)from + at);
    for (; at < size; at++)
        ((char *)to)[at] = ((const char *)from)[at];
    return to;
}

REPLACEABLE void *memcpy(void *to, const void *from, size_t size) {
    return copy(to, from, size);
}

REPLACEABLE void *memmove(void *to, const void *from, size_t size) {
    if ((uintptr_t)to - (uintptr_t)from >= size)
        return copy(to, from, size);
    while (size--)
        ((char *)to)[size] = ((const char *)from)[size];
    return to;
}

REPLACEABLE void *memset(void *to, int byte, size_t size) {
    for (size_t at = 0; at < size; at++)
        ((char *)to)[at] = (char)byte;
    return to;
}

REPLACEABLE int memcmp(const void *a, const void *b, size_t size) {
    for (size_t at = 0; at < size; at++)
        if (((const uint8_t *)a)[at] != ((const uint8_t *)b)[at])
            return ((const uint8_t *)a)[at] - ((const uint8_t *)b)[at];
    return 0;
}

REPLACEABLE int strcmp(const char *a, const char *b) {
    while (*a && *a == *b)
        a++, b++;
    return (uint8_t)*a - (uint8_t)*b;
}

REPLACEABLE size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}
