/* scanf() and its family: ISO C's formats, with POSIX's %n$ and %m. newlib's rounds a float twice,
 * skips no space before %%, and in version 3 reads no hexadecimal fraction. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "runtime/libc/convert/conversion.h"
#include "runtime/libc/convert/real.h"
#include "runtime/libc/libc.h"

enum outcome { MATCHED, MISMATCH, NO_INPUT };

struct scanner {
    FILE *stream; /* or else: */
    const char *text;
    int next; /* read from the stream, but not yet used; else NOTHING */
    uint64_t count;

    /* The field that is being read. */
    size_t width_left, length, room;
    char *field, *first_room;
    bool has_no_memory;
};
enum { NOTHING = EOF - 1 };

static inline int peek(struct scanner *s) {
    if (s->next == NOTHING)
        s->next = s->stream ? getc_unlocked(s->stream) : *s->text ? (unsigned char)*s->text++ : EOF;
    return s->next;
}

static inline void advance(struct scanner *s) {
    s->count++;
    s->next = NOTHING;
}

static void skip_space(struct scanner *s) {
    while (isspace(peek(s)))
        advance(s);
}

static inline int peek_in_field(struct scanner *s) {
    return s->width_left ? peek(s) : EOF;
}

static bool grow(struct scanner *s) {
    char *larger = malloc(2 * s->room);
    if (!larger) {
        s->has_no_memory = true;
        return false;
    }
    memcpy(larger, s->field, s->length);
    if (s->field != s->first_room)
        free(s->field);
    s->field = larger;
    s->room *= 2;
    return true;
}

/* Adds the character that was peeked at to the field, if it is wanted. Returns whether it did. */
static inline bool accept_if(struct scanner *s, bool is_wanted) {
    if (!is_wanted || (s->length + 1 == s->room && !grow(s)))
        return false;
    char *end = s->field + s->length++;
    char c = (char)s->next;
    s->width_left--;
    advance(s);
    end[0] = c;
    end[1] = '\0';
    return true;
}

static inline bool accept(struct scanner *s, char lower_case) {
    int c = peek_in_field(s);
    return accept_if(s, (lower_case >= 'a' ? c | LOWER_CASE : c) == lower_case);
}

static bool accept_word(struct scanner *s, const char *word) {
    while (*word && accept(s, *word))
        word++;
    return !*word;
}

static bool accept_digits(struct scanner *s, unsigned base) {
    size_t before = s->length;
    while (accept_if(s, ant__digit_of(peek_in_field(s)) < base))
        continue;
    return s->length > before;
}

/* Returns whether it is a minus. */
static bool accept_sign(struct scanner *s) {
    int c = peek_in_field(s);
    return accept_if(s, c == '-' || c == '+') && c == '-';
}

/* A number that is too great gives the limit, as in strtoll() and strtoull(). */
static bool scan_whole(struct scanner *s, char letter, uint64_t *value) {
    unsigned base = letter == 'i'                    ? 0
                    : letter == 'o'                  ? 8
                    : letter == 'd' || letter == 'u' ? 10
                                                     : 16;
    *value = 0;
    if (letter == 'p' && accept(s, '('))
        return accept_word(s, "nil)");
    bool is_negative = accept_sign(s);
    bool any = accept(s, '0');
    if (any && base % 16 == 0 && accept(s, 'x'))
        base = 16;
    base = base ? base : any ? 8 : 10;
    uint64_t number = 0;
    bool overflows = false;
    for (unsigned digit; (digit = ant__digit_of(peek_in_field(s))) < base; advance(s), any = true) {
        if (number > UINT64_MAX / 32)
            overflows |= number > (UINT64_MAX - digit) / base;
        number = number * base + digit;
        s->width_left--;
    }
    uint64_t limit =
        letter == 'd' || letter == 'i' ? (uint64_t)INT64_MAX + is_negative : UINT64_MAX;
    *value = overflows || number > limit ? limit : is_negative ? -number : number;
    return any;
}

/* As glibc does, this takes "1e" and "1e+" for 1, since it cannot put them back. */
static bool accept_real(struct scanner *s) {
    accept_sign(s);
    if (accept(s, 'i'))
        return accept_word(s, "nf") && (!accept(s, 'i') || accept_word(s, "nity"));
    if (accept(s, 'n'))
        return accept_word(s, "an");
    bool any = accept(s, '0');
    unsigned base = any && accept(s, 'x') ? 16 : 10;
    any = accept_digits(s, base) || (any && base == 10);
    any |= accept(s, '.') && accept_digits(s, base);
    if (any && accept(s, base == 16 ? 'p' : 'e')) {
        accept_sign(s);
        accept_digits(s, 10);
    }
    return any;
}

/* `set` follows the [, and ends at `end`. */
static bool is_in_set(const char *set, const char *end, int c) {
    bool is_negated = *set == '^';
    for (const unsigned char *at = (const void *)(set + is_negated);
         at < (const unsigned char *)end; at++) {
        bool is_range = at[1] == '-' && (const char *)at + 2 < end && at[0] <= at[2];
        if (is_range ? c >= at[0] && c <= at[2] : c == *at)
            return !is_negated;
        at += is_range;
    }
    return is_negated;
}

struct directive {
    void *target; /* NULL after a * */
    bool allocates;
    enum length length;
    char letter;
    const char *set, *set_end;
};

static bool belongs(const struct directive *d, int c) {
    if (c == EOF || d->letter == 'c')
        return c != EOF;
    return d->letter == 's' ? !isspace(c) : is_in_set(d->set, d->set_end, c);
}

/* Stores the field's `count` characters, and a null unless it is a %c. */
static bool store_text(const struct scanner *s, const struct directive *d, size_t count) {
    bool is_wide = d->length == LENGTH_LONG;
    count += d->letter != 'c';
    void *target = d->target;
    if (d->allocates && !(target = *(void **)target = calloc(count, is_wide ? sizeof(wchar_t) : 1)))
        return false;
    if (!is_wide)
        return memcpy(target, s->field, count);
    mbstate_t state = {0};
    for (size_t i = 0, at = 0; i < count; i++)
        at += mbrtowc((wchar_t *)target + i, s->field + at, s->length + 1 - at, &state) ?: 1;
    return true;
}

/* The width of a wide field counts characters, not bytes. */
static bool scan_text(struct scanner *s, const struct directive *d) {
    mbstate_t state = {0};
    size_t count = 0;
    while (accept_if(s, belongs(d, peek_in_field(s)))) {
        size_t used = d->length == LENGTH_LONG ? mbrlen(s->field + s->length - 1, 1, &state) : 1;
        if (used == (size_t)-1)
            return false;
        s->width_left += used == (size_t)-2;
        count += used != (size_t)-2;
    }
    return count && (!d->target || store_text(s, d, count));
}

static bool scan_field(struct scanner *s, const struct directive *d) {
    union real real;
    uint64_t whole;
    const void *value = &whole; /* its low bytes come first */
    size_t size = d->letter == 'p' ? sizeof(void *) : ant__size_of_whole(d->length);
    enum kind kind = d->letter == 'c' ? KIND_POINTER : ant__kind_of(d->letter);
    if (d->letter == 'n') {
        whole = s->count;
    } else if (kind == KIND_WHOLE || d->letter == 'p') {
        if (!scan_whole(s, d->letter, &whole))
            return false;
    } else if (kind == KIND_REAL) {
        if (!accept_real(s))
            return false;
        size = d->length == LENGTH_LONG_LONG ? 16 : d->length == LENGTH_LONG ? 8 : 4;
        ant__read_real(s->field, &real, size);
        value = &real;
    } else {
        return strchr("sc[", d->letter) && scan_text(s, d);
    }
    if (d->target && size == 4) /* the usual sizes go without a call */
        memcpy(__builtin_assume_aligned(d->target, 4), value, 4);
    else if (d->target && size == 8)
        memcpy(__builtin_assume_aligned(d->target, 8), value, 8);
    else if (d->target)
        memcpy(d->target, value, size);
    return true;
}

static void *take_pointer(va_list *arguments, int position) {
    if (!position)
        return va_arg(*arguments, void *);
    va_list copy;
    va_copy(copy, *arguments);
    void *pointer = NULL;
    while (position--)
        pointer = va_arg(copy, void *);
    va_end(copy);
    return pointer;
}

/* From after the %. Returns where the directive ends, or NULL if it does not. */
static const char *parse(const char *format, struct directive *d, size_t *width, va_list *list) {
    int position = ant__parse_position(&format);
    d->target = *format == '*' ? format++, NULL : take_pointer(list, position);
    *width = (size_t)ant__parse_number(&format);
    format += d->allocates = *format == 'm';
    d->length = ant__parse_length(&format);
    if (!(d->letter = *format++))
        return NULL;
    if (d->letter == 'C' || d->letter == 'S') {
        d->letter |= LOWER_CASE;
        d->length = LENGTH_LONG;
    }
    *width = *width ? *width : d->letter == 'c' ? 1 : SIZE_MAX;
    if (d->letter != '[')
        return format;
    d->set = format;
    format += *format == '^';
    d->set_end = *format ? strchr(format + 1, ']') : NULL;
    return d->set_end ? d->set_end + 1 : NULL;
}

static enum outcome match(struct scanner *s, char c) {
    if (peek(s) != (unsigned char)c)
        return peek(s) == EOF ? NO_INPUT : MISMATCH;
    advance(s);
    return MATCHED;
}

static enum outcome convert(struct scanner *s, const struct directive *d) {
    if (d->letter != 'c' && d->letter != '[' && d->letter != 'n')
        skip_space(s);
    if (d->letter != 'n' && peek(s) == EOF)
        return NO_INPUT;
    s->field[s->length = 0] = '\0';
    bool matched = scan_field(s, d);
    return s->has_no_memory ? NO_INPUT : matched ? MATCHED : MISMATCH;
}

static int scan(FILE *stream, const char *text, const char *format, va_list given) {
    char first_room[64];
    struct scanner s = {stream,
                        text,
                        NOTHING,
                        .room = sizeof first_room,
                        .field = first_room,
                        .first_room = first_room};
    enum outcome outcome = MATCHED;
    int stored = 0;
    va_list arguments;
    va_copy(arguments, given);
    while (outcome == MATCHED && *format) {
        char c = *format++;
        struct directive d = {0};
        if (isspace((unsigned char)c)) {
            skip_space(&s);
        } else if (c != '%') {
            outcome = match(&s, c);
        } else if (*format == '%') {
            skip_space(&s);
            outcome = match(&s, *format++);
        } else {
            format = parse(format, &d, &s.width_left, &arguments);
            outcome = format ? convert(&s, &d) : MISMATCH;
            stored += outcome == MATCHED && d.target && d.letter != 'n';
        }
    }
    va_end(arguments);
    if (stream && s.next >= 0)
        ungetc(s.next, stream);
    if (s.field != first_room)
        free(s.field);
    return outcome == NO_INPUT && !stored ? EOF : stored;
}

REPLACEABLE int vfscanf(FILE *stream, const char *format, va_list arguments) {
    flockfile(stream);
    int stored = scan(stream, "", format, arguments);
    funlockfile(stream);
    return stored;
}

REPLACEABLE int vsscanf(const char *text, const char *format, va_list arguments) {
    return scan(NULL, text, format, arguments);
}

REPLACEABLE int vscanf(const char *format, va_list arguments) {
    return vfscanf(stdin, format, arguments);
}

REPLACEABLE int scanf(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vfscanf(stdin, format, arguments));
}

REPLACEABLE int fscanf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vfscanf(stream, format, arguments));
}

REPLACEABLE int sscanf(const char *text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vsscanf(text, format, arguments));
}
