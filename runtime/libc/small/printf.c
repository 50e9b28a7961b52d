/* printf for images of apps, which would otherwise be half newlib's printf and strtod.
 *
 * It has C's flags, widths and precisions, and the conversions d i u o x X c s p e f g E F G.
 * From any other on, it prints the format as it is. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime/libc/small/decimal.h"

#define REPLACEABLE __attribute__((weak))

/* Bytes go to the file, or to the text while it has room, and are counted either way. */
struct sink {
    FILE *file;
    char *text;
    size_t room, count;
};

struct conversion {
    bool left, zeros, alternate;
    char sign, letter;
    int width, precision; /* -1 for none */
    const char *prefix;
    uint64_t value; /* a real number's bits */
    const char *text;
};

static void put(struct sink *sink, int byte) {
    if (sink->file)
        fputc(byte, sink->file);
    else if (sink->count < sink->room)
        sink->text[sink->count] = (char)byte;
    sink->count++;
}

static void put_many(struct sink *sink, char byte, int count) {
    while (count-- > 0)
        put(sink, byte);
}

static void put_text(struct sink *sink, const char *text, int most) {
    for (; most && *text; most -= most > 0)
        put(sink, *text++);
}

static void put_whole(struct sink *sink, uint64_t value, char letter, int least_digits) {
    unsigned base = letter == 'o' ? 8 : letter == 'x' || letter == 'X' || letter == 'p' ? 16 : 10;
    char digits[22];
    int count = 0;
    for (; value; value /= base)
        digits[count++] = (letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
    put_many(sink, '0', least_digits - count);
    while (count)
        put(sink, digits[--count]);
}

static void put_real(struct sink *sink, const struct conversion *c) {
    struct decimal number;
    int letter = c->letter | ('a' - 'A');
    int places = c->precision < 0 ? 6 : c->precision;
    places -= letter == 'g' && places;
    ant__decimal_of(&number, c->value);
    ant__decimal_round(&number, letter == 'f' ? number.point + places : places + 1);

    int power = number.count ? number.point - 1 : 0;
    bool plain = letter == 'f' || (letter == 'g' && power >= -4 && power <= places);
    int point = plain ? power + 1 : 1;
    if (letter == 'g')
        places = (c->alternate ? places + 1 : number.count) - point;
    for (int i = point > 0 ? 0 : point - 1; i < point; i++)
        put(sink, '0' + ant__decimal_digit(&number, i));
    if (places > 0 || c->alternate)
        put(sink, '.');
    for (int i = 0; i < places; i++)
        put(sink, '0' + ant__decimal_digit(&number, point + i));
    if (!plain) {
        put(sink, c->letter == letter ? 'e' : 'E');
        put(sink, power < 0 ? '-' : '+');
        put_whole(sink, (unsigned)(power < 0 ? -power : power), 'u', 2);
    }
}

static void put_body(struct sink *sink, const struct conversion *c) {
    if (c->text)
        put_text(sink, c->text, c->precision);
    else if (c->letter == 'c')
        put(sink, (unsigned char)c->value);
    else if (strchr("efgEFG", c->letter))
        put_real(sink, c);
    else
        put_whole(sink, c->value, c->letter, c->precision < 0 ? 1 : c->precision);
}

static void put_padded(struct sink *sink, const struct conversion *c) {
    struct sink measure = {.count = strlen(c->prefix)};
    if (c->width)
        put_body(&measure, c);
    int padding = c->width - (int)measure.count;
    bool zeros = c->zeros && !c->left && !c->text;
    put_many(sink, ' ', zeros || c->left ? 0 : padding);
    put_text(sink, c->prefix, -1);
    put_many(sink, '0', zeros ? padding : 0);
    put_body(sink, c);
    put_many(sink, ' ', c->left ? padding : 0);
}

static int read_number(const char **format, va_list *arguments) {
    int number = 0;
    if (**format == '*') {
        ++*format;
        return va_arg(*arguments, int);
    }
    while (**format >= '0' && **format <= '9')
        number = number * 10 + *(*format)++ - '0';
    return number;
}

static const char *sign_of(const struct conversion *c, bool negative) {
    return negative ? "-" : c->sign == '+' ? "+" : c->sign ? " " : "";
}

static void take_whole(struct conversion *c, size_t size, va_list *arguments) {
    uint64_t value =
        size > sizeof(int) ? va_arg(*arguments, uint64_t) : va_arg(*arguments, unsigned);
    uint64_t top = UINT64_C(1) << (8 * size - 1);
    c->value = value & (2 * top - 1);
    c->zeros &= c->precision < 0;
    if (c->letter == 'd' || c->letter == 'i') {
        c->prefix = sign_of(c, value & top);
        c->value = value & top ? 2 * top - c->value : c->value;
    } else if (c->letter == 'p' || (c->alternate && c->value && c->letter != 'u')) {
        c->prefix = c->letter == 'o' ? "0" : c->letter == 'X' ? "0X" : "0x";
        c->precision -= c->letter == 'o' && c->precision > 0;
    }
}

static void take_real(struct conversion *c, va_list *arguments) {
    double value = va_arg(*arguments, double);
    memcpy(&c->value, &value, sizeof value);
    c->prefix = sign_of(c, c->value >> 63);
    if ((c->value >> 52 & 0x7ff) == 0x7ff) {
        static const char names[][4] = {"inf", "nan", "INF", "NAN"};
        c->text = names[(c->value << 12 != 0) + 2 * (c->letter < 'a')];
        c->precision = -1;
    }
}

/* From after the %. Returns what follows the conversion, or NULL for one that it does not know. */
static const char *convert(struct sink *sink, const char *format, va_list *arguments) {
    struct conversion c = {.precision = -1, .prefix = ""};
    for (; *format && strchr("-0#+ ", *format); format++) {
        c.left |= *format == '-';
        c.zeros |= *format == '0';
        c.alternate |= *format == '#';
        if (*format == '+' || (*format == ' ' && !c.sign))
            c.sign = *format;
    }
    if ((c.width = read_number(&format, arguments)) < 0) {
        c.width = -c.width;
        c.left = true;
    }
    if (*format == '.') {
        format++;
        c.precision = read_number(&format, arguments);
    }
    size_t size = sizeof(int);
    for (; *format && strchr("hlztj", *format); format++)
        size = *format == 'h'                        ? size / 2
               : *format == 'j' || format[-1] == 'l' ? sizeof(long long)
                                                     : sizeof(long);

    if (!(c.letter = *format))
        return NULL;
    if (strchr("diuoxXp", c.letter) || (c.letter == 'c' && format[-1] != 'l'))
        take_whole(&c, c.letter == 'p' ? sizeof(void *) : size, arguments);
    else if (strchr("efgEFG", c.letter))
        take_real(&c, arguments);
    else if (c.letter == 's' && format[-1] != 'l')
        c.text = va_arg(*arguments, const char *) ?: "(null)";
    else if (c.letter == '%')
        c.text = "%";
    else
        return NULL;
    put_padded(sink, &c);
    return format + 1;
}

static int print(struct sink *sink, const char *format, va_list given) {
    va_list arguments;
    va_copy(arguments, given);
    while (format && *format) {
        const char *start = format++;
        if (*start != '%')
            put(sink, *start);
        else if (!(format = convert(sink, format, &arguments)))
            put_text(sink, start, -1);
    }
    va_end(arguments);
    return (int)sink->count;
}

REPLACEABLE int vfprintf(FILE *file, const char *format, va_list arguments) {
    return print(&(struct sink){.file = file}, format, arguments);
}

REPLACEABLE int vsnprintf(char *text, size_t room, const char *format, va_list arguments) {
    size_t length = (size_t)print(&(struct sink){.text = text, .room = room}, format, arguments);
    if (room)
        text[length < room ? length : room - 1] = '\0';
    return (int)length;
}

#define WITH_ARGUMENTS(call)                                                                       \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    int length = call;                                                                             \
    va_end(arguments);                                                                             \
    return length

REPLACEABLE int printf(const char *format, ...) {
    WITH_ARGUMENTS(vfprintf(stdout, format, arguments));
}

REPLACEABLE int fprintf(FILE *file, const char *format, ...) {
    WITH_ARGUMENTS(vfprintf(file, format, arguments));
}

REPLACEABLE int snprintf(char *text, size_t room, const char *format, ...) {
    WITH_ARGUMENTS(vsnprintf(text, room, format, arguments));
}
