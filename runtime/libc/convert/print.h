/* The parts of printf(): print.c walks the format, print_real.c does floating-point numbers, and
 * printf.c has the functions that programs call. */
#ifndef RUNTIME_LIBC_CONVERT_PRINT_H
#define RUNTIME_LIBC_CONVERT_PRINT_H

#include "runtime/libc/convert/conversion.h"
#include "runtime/libc/convert/real.h"

/* Where the output goes. If the buffer is full and there is no `flush`, it is only counted. */
struct sink {
    char *next;
    size_t room;
    void (*flush)(struct sink *sink);
    uint64_t count;
    bool has_failed;
};

struct conversion {
    bool left, zeros, alternate;
    char sign; /* for a number that is not negative: '+', ' ' or none */
    char letter;
    enum length length;
    int width, precision; /* the latter is negative if there is none */
};

/* A part of a field. Without a text it is that many zeros. */
struct piece {
    const char *text;
    size_t length;
};

/* Pads the pieces to the conversion's width. Zeros go after the first piece. */
void ant__print_field(struct sink *sink, const struct conversion *conversion,
                      const struct piece *pieces, size_t count);

/* Writes the digits backwards from `end`, none for 0, and returns the first. */
char *ant__print_digits(char *end, uint64_t number, unsigned base, bool upper_case);

void ant__print_real(struct sink *sink, const struct conversion *conversion,
                     const union real *value, size_t size);

/* Returns the length of the whole output, or -1 with errno set. */
int ant__print(struct sink *sink, const char *format, va_list arguments);

#endif
