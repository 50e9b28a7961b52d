/* printf(), scanf() and strtod() against glibc's. Its _Float128 stands for the target's long
 * double.
 */
#define _GNU_SOURCE 1
#include <errno.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <wchar.h>

#include "runtime/libc/convert/print.h"
#include "tests/check.h"

int our_snprintf(char *text, size_t room, const char *format, ...);
int our_sscanf(const char *text, const char *format, ...);
int our_fscanf(FILE *stream, const char *format, ...);
/* clang sees no _Float128, and so glibc declares neither. */
#ifdef __clang__
typedef __float128 _Float128;
_Float128 strtof128(const char *text, char **end);
int strfromf128(char *text, size_t room, const char *format, _Float128 value);
#endif

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ANY_OF(state, array) (array)[random_below(state, COUNT(array))]

enum { ROOM = 1 << 15 };
static char ours[ROOM], theirs[ROOM];
static const int modes[] = {FE_TONEAREST, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

static void agree(bool holds, const char *format, int line) {
    if (!holds)
        fprintf(stderr, "'%.200s' for '%.200s'\n", ours, theirs);
    check(holds, __FILE__, line, format, fegetround());
}

#define SAME(room, format, ...)                                                                    \
    do {                                                                                           \
        const char *volatile format_ = format; /* the compiler is not to judge it */               \
        *ours = *theirs = '\0';                                                                    \
        int length = our_snprintf(ours, room, format_, __VA_ARGS__);                               \
        agree(length == snprintf(theirs, room, format_, __VA_ARGS__) && !strcmp(ours, theirs),     \
              format_, __LINE__);                                                                  \
    } while (0)

#include "tests/host/formats.h"

CASE(whole_numbers) {
    print_whole_numbers();
}

CASE(text) {
    volatile size_t little = 4;
    SAME(100, "%s|%-8s|%8.2s|%.*s|%*c|%%|%p", "a", "left", "cut", 2, "abc", -3, 'c', (void *)0x12);
    SAME(little, "%s%d", "ab", 1234);
    SAME(little - 4, "%d", 1234);
    SAME(100, "%Ld %qd %'d %9p %y", 6000000000LL, -1LL, 12345, NULL);
    SAME(100, "%3$s %1$*4$.*5$f %2$lld %1$g", 2.5, 1LL << 40, "third", 9, 2);
    errno = ENOENT;
    SAME(100, "%.7m%d", 1);
    signed char so_far = 0;
    CHECK(our_snprintf(ours, 2, "four%hhn.", &so_far) == 5 && so_far == 4);
    CHECK(our_snprintf(ours, 2, "%*d%d", INT_MAX, 1, 2) == -1 && errno == EOVERFLOW);
}

CASE(wide_text) {
    SAME(100, "[%ls|%8ls|%-8.3ls|%lc|%S]", L"kernel", L"ab", L"abcdef", L'x', L"S");
    CHECK(our_snprintf(ours, 100, "%ls", L"\u20ac") == -1 && errno == EILSEQ);
    CHECK(setlocale(LC_CTYPE, "C.UTF-8"));
    SAME(100, "[%ls|%8ls|%.4ls|%3lc]", L"\u20ac5", L"\u00e9", L"\u20ac\u20ac", L'\u00e9');
    wchar_t word[9];
    wchar_t letter = 0;
    CHECK(our_sscanf("\u20ac\u00e9x\u00e9", "%3ls%lc", word, &letter) == 2);
    CHECK(!wcscmp(word, L"\u20ac\u00e9x") && letter == L'\u00e9');
    setlocale(LC_CTYPE, "C");
}

static double random_double(uint64_t *state) {
    static const double special[] = {0,       -0.0,    0.5,          1.5,      2.5,  0.05,
                                     9.5,     1e-5,    1e23,         999999.5, 1e-4, 0.99999,
                                     DBL_MAX, DBL_MIN, DBL_TRUE_MIN, INFINITY, NAN};
    union {
        uint64_t bits;
        double value;
    } any = {random_bits(state)};
    switch (random_below(state, 4)) {
    case 0:
        return any.value;
    case 1:
        return ANY_OF(state, special) * (any.bits % 2 ? 1 : -1);
    default:
        return ldexp((double)((int64_t)any.bits >> 54), (int)random_below(state, 40) - 24);
    }
}

CASE(printing_doubles) {
    static const char *const letters[] = {"e", "f", "g", "a", "E", "F", "G", "A", "lf"};
    uint64_t state = 2;
    for (int i = 0; i < 100000; i++) {
        double value = random_double(&state);
        const char *format = random_format(&state, ANY_OF(&state, letters));
        /* When rounding changes %#g's form, glibc drops the zeros that the flag is to keep. */
        if (strchr(format, '#') && strpbrk(format, "gG") && fabs(value) > 9)
            continue;
        fesetround(ANY_OF(&state, modes));
        SAME(500, format, value);
        fesetround(FE_TONEAREST);
    }
    SAME(ROOM, "%.1100f %.800e %.2000g %.40a", DBL_TRUE_MIN, DBL_MIN, 0.1, 0.1);
    CHECK(our_snprintf(ours, ROOM, "%#g", 999999.5) && !strcmp(ours, "1.00000e+06"));
}

static union real random_quad(uint64_t *state) {
    uint64_t halves[] = {random_bits(state), random_bits(state)};
    if (random_below(state, 2)) /* near 1 */
        halves[1] = (halves[1] & ~(UINT64_C(0x7fc0) << 48)) | UINT64_C(0x3fe0) << 48;
    union real value;
    memcpy(&value, halves, sizeof halves);
    return value;
}

static void print_quad(char *text, const union real *value, char letter, int precision) {
    char format[16];
    _Float128 quad;
    memcpy(&quad, value, sizeof quad);
    snprintf(format, sizeof format, precision < 0 ? "%%%2$c%1$.0d" : "%%.%1$d%2$c",
             precision < 0 ? 0 : precision, letter);
    strfromf128(text, ROOM, format, quad);
}

CASE(printing_quads) {
    uint64_t state = 3;
    for (int i = 0; i < 4000; i++) {
        union real value = random_quad(&state);
        struct conversion c = {.letter = "efga"[i % 4],
                               .precision = (int)random_below(&state, 50) - 1};
        struct sink sink = {ours, .room = ROOM};
        fesetround(ANY_OF(&state, modes));
        ant__print_real(&sink, &c, &value, sizeof value);
        *sink.next = '\0';
        print_quad(theirs, &value, c.letter, c.precision);
        agree(!strcmp(ours, theirs), "a quad", __LINE__);
    }
    fesetround(FE_TONEAREST);
}

#define READS_THE_SAME(type, function, smallest_normal)                                            \
    do {                                                                                           \
        union real our_value;                                                                      \
        char *end;                                                                                 \
        errno = 0;                                                                                 \
        type value = function(text, &end);                                                         \
        int error = errno;                                                                         \
        errno = 0;                                                                                 \
        bool same = ant__read_real(text, &our_value, sizeof value) == end;                         \
        same &= errno == error || value == (smallest_normal) || value == -(smallest_normal);       \
        check(same && !memcmp(our_value.words, (char *)&value, sizeof value), __FILE__, __LINE__,  \
              text, sizeof value);                                                                 \
    } while (0)

/* Whether a number that rounds up to the smallest normal one has underflowed is left open. */
static void reads_the_same(const char *text) {
    READS_THE_SAME(float, strtof, FLT_MIN);
    READS_THE_SAME(double, strtod, DBL_MIN);
    READS_THE_SAME(_Float128, strtof128, LDBL_MIN);
}

CASE(reading_odd_texts) {
    char texts[] = "|-|.|e5| +1.e|1e+|-.5x|00.0010e3|1.2.3|-0|0x|0x.p1|0X1P|0x.8p-1074|0xAb.cP+3"
                   "|0x1.fffffffffffff8p1023|0x1p-150|0x1.000001000000000000000000000000000001p0"
                   "|inf|-INFINITY|infinit|nan|-NaN()|nan(|9007199254740993|16777217.0000000001"
                   "|2.4703282292062327e-324|2.4703282292062328e-324|1.7976931348623158e308"
                   "|1.7976931348623159e308|3.4028235677973366e38|1e4932|1.2e4932|1e-4965|4e-4966"
                   "|1e99999999999999999999|1e-99999999999999999999|0e99999|0x1p99999999999";
    for (char *rest = texts, *text; (text = strsep(&rest, "|"));)
        for (size_t i = 0; i < COUNT(modes); i++) {
            fesetround(modes[i]);
            reads_the_same(text);
        }
    fesetround(FE_TONEAREST);
    memset(ours, '0', 20000);
    memcpy(ours + 20000, "1e19999", sizeof "1e19999");
    ours[1] = '.';
    reads_the_same(ours);
}

/* Ties between two floats or two doubles, written out in full; and those cut short or made longer.
 */
CASE(reading_near_ties) {
    uint64_t state = 4;
    for (int i = 0; i < 20000; i++) {
        double value = i % 2 ? random_double(&state) : (float)random_double(&state);
        double next = i % 2 ? nextafter(value, 0) : nextafterf((float)value, 0);
        int digits = i % 3 ? 900 : (int)random_below(&state, 30);
        snprintf(theirs, ROOM, i % 7 ? "%.*Le" : "%.*La", digits, ((long double)value + next) / 2);
        char *exponent = strpbrk(theirs + 3, i % 7 ? "e" : "p");
        if (exponent && i % 3 == 1)
            exponent[-1] = '1';
        fesetround(ANY_OF(&state, modes));
        reads_the_same(theirs);
        fesetround(FE_TONEAREST);
    }
    for (int i = 0; i < 1000; i++) {
        union real value = random_quad(&state);
        print_quad(theirs, &value, 'e', i % 100 ? (int)random_below(&state, 50) : 13000);
        reads_the_same(theirs);
    }
}

CASE(scanning) {
    static const char *const directives[] = {
        "%d",   "%i",  "%u", "%x",  "%o",  "%3d", "%hhd", "%hi",    "%lld",   "%zu",   "%f",
        "%lf",  "%4g", "%s", "%2s", "%c",  " %c", "%*d",  "%*s",    "%%",     "%n",    " ",
        "%1lx", ",",   "x",  "%la", "%3c", "%p",  "%ls",  "%[a-f]", "%[]x-]", "%[^,]", "%4[0-9.]"};
    static const char *const words[] = {"12",      "-7",  "+0",        "0x1F",
                                        "017",     "09",  "3.25",      "-.5e3",
                                        "0x1.8p1", "inf", "-Infinity", "abc",
                                        "%",       ",",   "x-]",       " ",
                                        "\n",      " \t", "1e400",     "99999999999999999999",
                                        "-"};
    uint64_t state = 5;
    for (int i = 0; i < 100000; i++) {
        char format[64] = "";
        char text[128] = "";
        for (int left = 3; left--;)
            stpcpy(strchr(format, 0), ANY_OF(&state, directives));
        for (unsigned left = random_below(&state, 5); left--;)
            stpcpy(stpcpy(strchr(text, 0), ANY_OF(&state, words)), i % 2 ? " " : "");
        _Alignas(8) char got[3][3][512] = {0};
        int counts[3];
        FILE *stream = fmemopen(text, strlen(text), "r");
        counts[0] = sscanf(text, format, got[0][0], got[0][1], got[0][2]);
        counts[1] = our_sscanf(text, format, got[1][0], got[1][1], got[1][2]);
        counts[2] = our_fscanf(stream, format, got[2][0], got[2][1], got[2][2]);
        fclose(stream);
        snprintf(ours, ROOM, "%s: %d", text, counts[1]);
        snprintf(theirs, ROOM, "%d", counts[0]);
        for (int j = 1; j < 3; j++)
            agree(counts[j] == counts[0] && !memcmp(got[j], got[0], sizeof *got), format, __LINE__);
    }
}

CASE(scanning_long_fields) {
    char *word = NULL;
    double value = 0;
    memset(ours, '1', 300);
    memcpy(ours + 300, "e-299 word", sizeof "e-299 word");
    CHECK(our_sscanf(ours, "%2$lf %1$ms", &word, &value) == 2);
    CHECK(value == strtod(ours, NULL) && !strcmp(word, "word"));
    free(word);
}
