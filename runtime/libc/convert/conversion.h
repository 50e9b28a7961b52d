/* What printf(), scanf() and strtod() have in common. */
#ifndef RUNTIME_LIBC_CONVERT_CONVERSION_H
#define RUNTIME_LIBC_CONVERT_CONVERSION_H

#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The body of a function that hands on the `arguments` after its `format`. */
#define RETURN_WITH_ARGUMENTS(call)                                                                \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    int result = call;                                                                             \
    va_end(arguments);                                                                             \
    return result

enum { LOWER_CASE = 'a' - 'A' };

/* A length modifier. As in glibc, L and q mean the same as ll, for whole numbers and reals alike.
 */
enum length { LENGTH_CHAR, LENGTH_SHORT, LENGTH_NONE, LENGTH_LONG, LENGTH_LONG_LONG };

_Static_assert(sizeof(size_t) == sizeof(long) && sizeof(intmax_t) == sizeof(long long), "z, t, j");

static inline enum length ant__parse_length(const char **format) {
    char letter = *(*format)++;
    if (letter == 'h' || letter == 'l') {
        bool twice = **format == letter;
        *format += twice;
        return letter == 'h' ? LENGTH_SHORT - twice : LENGTH_LONG + twice;
    }
    if (letter == 'z' || letter == 't')
        return LENGTH_LONG;
    if (letter == 'j' || letter == 'L' || letter == 'q')
        return LENGTH_LONG_LONG;
    --*format;
    return LENGTH_NONE;
}

static inline size_t ant__size_of_whole(enum length length) {
    return length == LENGTH_LONG ? sizeof(long) : length < LENGTH_LONG ? (size_t)1 << length : 8;
}

/* What printf() takes for a conversion. */
enum kind { KIND_OTHER, KIND_WHOLE, KIND_REAL, KIND_POINTER };

static inline enum kind ant__kind_of(char letter) {
    switch (letter) {
        /* clang-format off */
    case 'd': case 'i': case 'u': case 'o': case 'x': case 'X': case 'c':
        return KIND_WHOLE;
    case 'a': case 'e': case 'f': case 'g': case 'A': case 'E': case 'F': case 'G':
        return KIND_REAL;
    case 's': case 'p': case 'n':
        return KIND_POINTER;
        /* clang-format on */
    default:
        return KIND_OTHER;
    }
}

/* 16 if it is none. */
static inline unsigned ant__digit_of(int c) {
    unsigned letter = (unsigned)(c | LOWER_CASE) - 'a';
    return (unsigned)c - '0' < 10 ? (unsigned)c - '0' : letter < 6 ? letter + 10 : 16;
}

/* INT_MAX at most. */
static inline int ant__parse_number(const char **format) {
    int number = 0;
    for (; **format >= '0' && **format <= '9'; ++*format)
        number = number < INT_MAX / 10 ? number * 10 + **format - '0' : INT_MAX;
    return number;
}

/* The n of POSIX's "n$", or 0. */
static inline int ant__parse_position(const char **format) {
    const char *at = *format;
    int position = ant__parse_number(&at);
    if (!position || *at != '$')
        return 0;
    *format = at + 1;
    return position;
}

#endif
