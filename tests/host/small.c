/* The printf and strtod of small images, against the host's. */
#include <errno.h>
#include <float.h>
#include <math.h>

#include "tests/check.h"

/* NOLINTBEGIN(bugprone-suspicious-include) */
#define printf small_printf
#define fprintf small_fprintf
#define vfprintf small_vfprintf
#define snprintf small_snprintf
#define vsnprintf small_vsnprintf
#define strtod small_strtod
#include "runtime/libc/small/decimal.c"
#include "runtime/libc/small/printf.c"
#undef fprintf
#undef printf
#undef snprintf
#undef strtod
/* NOLINTEND(bugprone-suspicious-include) */

#define SAME(room, ...)                                                                            \
    do {                                                                                           \
        char ours[1200] = "";                                                                      \
        char theirs[1200] = "";                                                                    \
        int length = small_snprintf(ours, room, __VA_ARGS__);                                      \
        if (length != snprintf(theirs, room, __VA_ARGS__) || strcmp(ours, theirs) != 0)            \
            check(0, __FILE__, __LINE__, strcat(strcat(ours, " for "), theirs), length);           \
    } while (0)

static void reads_the_same(const char *text) {
    char *our_end;
    char *their_end;
    double values[] = {small_strtod(text, &our_end), strtod(text, &their_end)};
    uint64_t bits[2];
    memcpy(bits, values, sizeof bits);
    check(bits[0] == bits[1] && our_end == their_end, __FILE__, __LINE__, text, 0);
}

#include "tests/host/formats.h"

CASE(whole_numbers) {
    print_whole_numbers();
}

CASE(text) {
    volatile size_t little = 4;
    SAME(100, "%s|%-8s|%8.2s|%.*s|%*c|%%|%p", "a", "left", "cut", 2, "abc", -3, 'c', (void *)0x12);
    SAME(little, "%s%d", "ab", 1234);
    SAME(little - 4, "%d", 1234);
    char text[32];
    small_snprintf(text, sizeof text, "%d %a %d", 1, 2.0, 3);
    CHECK(strcmp(text, "1 %a %d") == 0);
}

CASE(reals) {
    static const double special[] = {0,    -0.0, 0.5,     1.5,     2.5,          0.05,     9.5,
                                     1e-5, 1e23, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, INFINITY, NAN};
    static const char *const letters[] = {"e", "f", "g", "E", "G"};
    uint64_t state = 2;
    for (int i = 0; i < 1500; i++) {
        uint64_t bits = random_bits(&state);
        double value = ldexp((double)(bits >> 54), (int)random_below(&state, 40) - 24);
        if (i % 16 == 0)
            memcpy(&value, &bits, sizeof value);
        else if (i % 8 == 1)
            value = special[random_below(&state, sizeof special / sizeof *special)];
        const char *format = random_format(&state, letters[i % 5]);
        SAME(500, format, value);
        char text[64];
        snprintf(text, sizeof text, "%.*g", (int)random_below(&state, 25), value);
        if (isfinite(value))
            reads_the_same(text);
    }
}

CASE(reading) {
    static const char *const texts[] = {"",
                                        "-",
                                        ".",
                                        "e5",
                                        " +1.e",
                                        "1e+",
                                        "-.5x",
                                        "00.0010e3",
                                        "1.2.3",
                                        "9007199254740993",
                                        "9007199254740993.00000000000000000000000001",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "1e309",
                                        "1e99999999999",
                                        "1e-99999999999",
                                        "-0"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        reads_the_same(texts[i]);
    errno = 0;
    CHECK(small_strtod("1e-400", NULL) == 0 && errno == ERANGE);
}
