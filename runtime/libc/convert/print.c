/* printf()'s formats: ISO C's, with POSIX's %n$ and glibc's %m. */
#include "runtime/libc/convert/print.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

enum { NEXT = 0, NONE = -1 }; /* an argument's position, if it is not a number from 1 up */

/* A conversion as it is written, with the positions of the arguments that it takes. */
struct directive {
    struct conversion conversion;
    int value, width, precision;
};

union argument {
    uint64_t whole;
    void *pointer;
    union real real;
};

struct arguments {
    va_list list; /* it advances only in a format without positions */
    const char *format;
};

/* Without a text, puts that many of `fill`. */
static void put(struct sink *sink, const char *text, char fill, size_t length) {
    sink->count += length;
    while (length) {
        if (!sink->room && sink->flush)
            sink->flush(sink);
        size_t part = length < sink->room ? length : sink->room;
        if (!part)
            return;
        sink->room -= part;
        length -= part;
        char *next = sink->next;
        for (sink->next += part; part; part--)
            *next++ = (char)(text ? *text++ : fill);
    }
}

static size_t padding_of(const struct conversion *conversion, size_t length) {
    return (size_t)conversion->width > length ? (size_t)conversion->width - length : 0;
}

void ant__print_field(struct sink *sink, const struct conversion *conversion,
                      const struct piece *pieces, size_t count) {
    size_t length = 0;
    for (size_t i = 0; conversion->width && i < count; i++)
        length += pieces[i].length;
    size_t padding = padding_of(conversion, length);
    bool zeros = conversion->zeros && !conversion->left;
    if (padding && !zeros && !conversion->left)
        put(sink, NULL, ' ', padding);
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].length)
            put(sink, pieces[i].text, '0', pieces[i].length);
        if (!i && zeros)
            put(sink, NULL, '0', padding);
    }
    if (conversion->left)
        put(sink, NULL, ' ', padding);
}

char *ant__print_digits(char *end, uint64_t number, unsigned base, bool upper_case) {
    while (number) {
        uint64_t rest = base == 10 ? number / 10 : number >> (base == 8 ? 3 : 4);
        unsigned digit = (unsigned)(number - rest * base);
        *--end = (char)(digit + (digit < 10 ? '0' : (upper_case ? 'A' : 'a') - 10));
        number = rest;
    }
    return end;
}

static void print_whole(struct sink *sink, struct conversion *c, uint64_t number) {
    int unused_bits = 64 - 8 * (int)ant__size_of_whole(c->length);
    bool is_signed = c->letter == 'd' || c->letter == 'i';
    unsigned base = is_signed || c->letter == 'u' ? 10 : c->letter == 'o' ? 8 : 16;
    struct piece prefix = {&c->sign, is_signed && c->sign};
    number <<= unused_bits;
    if (is_signed && (int64_t)number < 0) {
        prefix = (struct piece){"-", 1};
        number = -number;
    }
    if (base == 16 && c->alternate && number)
        prefix = (struct piece){c->letter == 'X' ? "0X" : "0x", 2};

    char text[22];
    char *end = text + sizeof text;
    char *first = ant__print_digits(end, number >> unused_bits, base, c->letter == 'X');
    int count = (int)(end - first);
    int zeros = (c->precision < 0 ? 1 : c->precision) - count;
    zeros = zeros > 0 ? zeros : base == 8 && c->alternate;
    c->zeros &= c->precision < 0;
    ant__print_field(sink, c, (struct piece[]){prefix, {NULL, zeros}, {first, count}}, 3);
}

static void print_text(struct sink *sink, struct conversion *c, const char *text, size_t length) {
    c->zeros = false;
    ant__print_field(sink, c, &(struct piece){text, length}, 1);
}

static void print_string(struct sink *sink, struct conversion *c, const char *text) {
    text = text ? text : "(null)";
    print_text(sink, c, text, c->precision < 0 ? strlen(text) : strnlen(text, c->precision));
}

/* Puts as many whole characters as fit in `room` bytes, and returns how many bytes that took. */
static size_t put_wide(struct sink *sink, const wchar_t *text, size_t room) {
    mbstate_t state = {0};
    char bytes[MB_LEN_MAX];
    size_t length = 0;
    for (size_t more; length < room && *text; length += more) {
        more = wcrtomb(bytes, *text++, &state);
        sink->has_failed |= more == (size_t)-1;
        if (more == (size_t)-1 || more > room - length)
            break;
        put(sink, bytes, 0, more);
    }
    return length;
}

static void print_wide(struct sink *sink, const struct conversion *c, const wchar_t *text) {
    size_t room = c->precision < 0 ? SIZE_MAX : (size_t)c->precision;
    size_t padding = padding_of(c, put_wide(&(struct sink){0}, text, room));
    put(sink, NULL, ' ', c->left ? 0 : padding);
    put_wide(sink, text, room);
    put(sink, NULL, ' ', c->left ? padding : 0);
}

/* A width or a precision. Returns the position of the argument that gives it. */
static int parse_amount(const char **format, int *amount) {
    if (**format == '*')
        return ++*format, ant__parse_position(format);
    *amount = ant__parse_number(format);
    return NONE;
}

/* From after the %. Returns where the directive ends. */
static const char *parse(const char *format, struct directive *directive) {
    struct conversion *c = &directive->conversion;
    *directive = (struct directive){{.precision = -1}, .precision = NONE};
    directive->value = ant__parse_position(&format);
    for (;; format++) {
        if (*format == '-')
            c->left = true;
        else if (*format == '0')
            c->zeros = true;
        else if (*format == '#')
            c->alternate = true;
        else if (*format == '+' || *format == ' ')
            c->sign = (char)(c->sign == '+' ? '+' : *format);
        else if (*format != '\'') /* no locale here groups digits */
            break;
    }
    directive->width = parse_amount(&format, &c->width);
    if (*format == '.') {
        format++;
        directive->precision = parse_amount(&format, &c->precision);
    }
    c->length = ant__parse_length(&format);
    c->letter = *format;
    if (c->letter == 'C' || c->letter == 'S') {
        c->letter |= LOWER_CASE;
        c->length = LENGTH_LONG;
    }
    return format + (*format != '\0');
}

static const struct conversion an_int = {.letter = 'd', .length = LENGTH_NONE};

static void take_next(va_list *list, const struct conversion *c, union argument *argument) {
    enum kind kind = ant__kind_of(c->letter);
    if (kind == KIND_POINTER)
        argument->pointer = va_arg(*list, void *);
    else if (kind == KIND_REAL && c->length == LENGTH_LONG_LONG)
        argument->real.as_long_double = va_arg(*list, long double);
    else if (kind == KIND_REAL)
        argument->real.as_double = va_arg(*list, double);
    else if (kind == KIND_WHOLE && ant__size_of_whole(c->length) == 8 && c->letter != 'c')
        argument->whole = va_arg(*list, uint64_t);
    else if (kind == KIND_WHOLE)
        argument->whole = va_arg(*list, unsigned);
}

/* The conversion that tells an argument's type. A width or a precision is an int. */
static struct conversion conversion_at(const char *format, int position) {
    for (struct directive directive; (format = strchr(format, '%'));) {
        format = parse(format + 1, &directive);
        if (directive.value == position)
            return directive.conversion;
    }
    return an_int;
}

static union argument take(struct arguments *arguments, int position, const struct conversion *c) {
    union argument argument = {0};
    if (position == NEXT) {
        take_next(&arguments->list, c, &argument);
        return argument;
    }
    va_list list;
    va_copy(list, arguments->list);
    for (int i = 1; i <= position; i++) {
        struct conversion each = conversion_at(arguments->format, i);
        take_next(&list, &each, &argument);
    }
    va_end(list);
    return argument;
}

/* Returns false if there is no such conversion. */
static bool convert(struct sink *sink, struct directive *directive, struct arguments *arguments) {
    struct conversion *c = &directive->conversion;
    if (directive->width != NONE) {
        int width = (int)take(arguments, directive->width, &an_int).whole;
        c->left |= width < 0;
        c->width = width >= 0 ? width : width > INT_MIN ? -width : INT_MAX;
    }
    if (directive->precision != NONE)
        c->precision = (int)take(arguments, directive->precision, &an_int).whole;
    union argument argument = take(arguments, directive->value, c);
    bool is_wide = c->length == LENGTH_LONG;

    if (c->letter == 's' && is_wide) {
        print_wide(sink, c, argument.pointer ? argument.pointer : L"(null)");
    } else if (c->letter == 's') {
        print_string(sink, c, argument.pointer);
    } else if (c->letter == 'c' && is_wide && argument.whole) {
        c->precision = -1;
        print_wide(sink, c, (wchar_t[]){(wchar_t)argument.whole, 0});
    } else if (c->letter == 'c') {
        print_text(sink, c, &(char){(char)argument.whole}, 1);
    } else if (ant__kind_of(c->letter) == KIND_WHOLE) {
        print_whole(sink, c, argument.whole);
    } else if (ant__kind_of(c->letter) == KIND_REAL) {
        ant__print_real(sink, c, &argument.real, c->length == LENGTH_LONG_LONG ? 16 : 8);
    } else if (c->letter == 'p' && argument.pointer) {
        c->length = LENGTH_LONG;
        c->alternate = true;
        print_whole(sink, c, (uintptr_t)argument.pointer);
    } else if (c->letter == 'p') {
        print_text(sink, c, "(nil)", sizeof "(nil)" - 1);
    } else if (c->letter == 'n') {
        memcpy(argument.pointer, &sink->count, ant__size_of_whole(c->length));
    } else if (c->letter == 'm') {
        print_string(sink, c, strerror(errno));
    } else if (c->letter == '%') {
        put(sink, "%", 0, 1);
    } else {
        return false;
    }
    return true;
}

int ant__print(struct sink *sink, const char *format, va_list given) {
    struct arguments arguments = {.format = format};
    va_copy(arguments.list, given);
    while (*format && !sink->has_failed) {
        const char *start = format;
        if (*format == '%') {
            struct directive directive;
            format = parse(format + 1, &directive);
            if (convert(sink, &directive, &arguments))
                continue;
        }
        while (*format && *format != '%')
            format++;
        put(sink, start, 0, (size_t)(format - start));
    }
    va_end(arguments.list);
    if (sink->count > INT_MAX)
        errno = EOVERFLOW;
    return sink->has_failed || sink->count > INT_MAX ? -1 : (int)sink->count;
}
