/* C11's <uchar.h>. A wchar_t is a char32_t already. */
#include <string.h>
#include <uchar.h>

#include "runtime/libc/libc.h"

enum { HIGH = 0xd800, LOW = 0xdc00, HALF_BITS = 10, FIRST_PAIR = 0x10000 };

/* Between the two halves of a surrogate pair, a state holds this in place of newlib's own. */
struct half {
    int32_t mark;
    uint32_t value;
};
enum { MARK = -1 };
_Static_assert(sizeof(struct half) == sizeof(mbstate_t), "they share their bytes");

static void keep_half(mbstate_t *state, uint32_t value) {
    memcpy(state, &(struct half){MARK, value}, sizeof *state);
}

/* 0 if there is none. */
static uint32_t take_half(mbstate_t *state) {
    struct half half;
    memcpy(&half, state, sizeof half);
    if (half.mark != MARK)
        return 0;
    *state = (mbstate_t){0};
    return half.value;
}

static bool is_surrogate(uint32_t unit, uint32_t kind) {
    return unit >> HALF_BITS == kind >> HALF_BITS;
}

REPLACEABLE size_t mbrtoc32(char32_t *result, const char *text, size_t size, mbstate_t *state) {
    return mbrtowc((wchar_t *)result, text, size, state);
}

REPLACEABLE size_t c32rtomb(char *text, char32_t c, mbstate_t *state) {
    if (text && (is_surrogate(c, HIGH) || is_surrogate(c, LOW)))
        return (size_t)ant__fail(EILSEQ);
    return wcrtomb(text, (wchar_t)c, state);
}

REPLACEABLE size_t mbrtoc16(char16_t *result, const char *text, size_t size, mbstate_t *state) {
    static mbstate_t own;
    state = state ? state : &own;
    char32_t c = take_half(state);
    size_t used = c ? (size_t)-3 : mbrtoc32(&c, text, size, state);
    if (used == (size_t)-1 || used == (size_t)-2)
        return used;
    if (c >= FIRST_PAIR) {
        keep_half(state, LOW + c % (1 << HALF_BITS));
        c = HIGH + ((c - FIRST_PAIR) >> HALF_BITS);
    }
    if (result && text)
        *result = (char16_t)c;
    return used;
}

REPLACEABLE size_t c16rtomb(char *text, char16_t unit, mbstate_t *state) {
    static mbstate_t own;
    state = state ? state : &own;
    uint32_t high = take_half(state);
    if (text && !high && is_surrogate(unit, HIGH)) {
        keep_half(state, unit);
        return 0;
    }
    if (text && high && !is_surrogate(unit, LOW))
        return (size_t)ant__fail(EILSEQ);
    return c32rtomb(text, high ? FIRST_PAIR + ((high - HIGH) << HALF_BITS) + unit - LOW : unit,
                    state);
}
