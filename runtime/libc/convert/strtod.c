/* strtod() and its family. Every locale here writes numbers as "C" does. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <wchar.h>
#include <wctype.h>

#include "runtime/libc/convert/real.h"
#include "runtime/libc/libc.h"

static union real from_text(const char *text, char **end, size_t size) {
    union real value;
    char *rest = ant__read_real(text, &value, size);
    if (end)
        *end = rest;
    return value;
}

static bool may_be_in_a_number(wchar_t c) {
    return c < 0x80 && (iswalnum((wint_t)c) || (c && wcschr(L"+-.()_", c)));
}

static union real from_wide_text(const wchar_t *text, wchar_t **end, size_t size) {
    const wchar_t *start = text;
    size_t length = 0;
    while (iswspace((wint_t)*start))
        start++;
    while (may_be_in_a_number(start[length]))
        length++;
    union real value = {.words = {0}};
    char *narrow = calloc(length + 1, 1);
    for (size_t i = 0; narrow && i < length; i++)
        narrow[i] = (char)start[i];
    length = narrow ? (size_t)(ant__read_real(narrow, &value, size) - narrow) : 0;
    if (end)
        *end = (wchar_t *)(length ? start + length : text);
    free(narrow);
    return value;
}

#define DEFINE(name, type, member, character, from)                                                \
    REPLACEABLE type name(const character *text, character **end) {                                \
        return from(text, end, sizeof(type)).member;                                               \
    }                                                                                              \
    REPLACEABLE type name##_l(const character *text, character **end, locale_t locale) {           \
        (void)locale;                                                                              \
        return name(text, end);                                                                    \
    }

DEFINE(strtof, float, as_float, char, from_text)
DEFINE(strtod, double, as_double, char, from_text)
DEFINE(strtold, long double, as_long_double, char, from_text)
DEFINE(wcstof, float, as_float, wchar_t, from_wide_text)
DEFINE(wcstod, double, as_double, wchar_t, from_wide_text)
DEFINE(wcstold, long double, as_long_double, wchar_t, from_wide_text)

REPLACEABLE double atof(const char *text) {
    return strtod(text, NULL);
}
