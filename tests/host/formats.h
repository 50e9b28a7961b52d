/* What the tests of both printf()s share. SAME() compares one with the host's. */
#ifndef TESTS_HOST_FORMATS_H
#define TESTS_HOST_FORMATS_H

/* With random flags, width and precision. */
static const char *random_format(uint64_t *state, const char *ending) {
    static char format[32];
    char *at = format;
    *at++ = '%';
    for (const char *flag = "-0#+ "; *flag; flag++)
        if (!random_below(state, 4))
            *at++ = *flag;
    if (random_below(state, 2))
        at += sprintf(at, "%u", 1 + random_below(state, 30));
    if (random_below(state, 2))
        at += sprintf(at, ".%u", random_below(state, 20));
    sprintf(at, "%s", ending);
    return format;
}

static uint64_t random_bits(uint64_t *state) {
    uint64_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits = bits << 16 | random_below(state, 1 << 16);
    return bits;
}

static void print_whole_numbers(void) {
    static const char *const narrow[] = {"d", "i", "u", "o", "x", "X", "hd", "hhu", "hhd"};
    static const char *const wide[] = {"ld", "lld", "zu", "llx", "jd"};
    uint64_t state = 1;
    for (int i = 0; i < 5000; i++) {
        uint64_t value = random_bits(&state) >> random_below(&state, 64);
        const char *format = random_format(&state, narrow[i % 9]);
        SAME(100, format, (int)value);
        format = random_format(&state, wide[i % 5]);
        SAME(100, format, i % 7 ? value : -value);
    }
    SAME(100, "%lld %d", (long long)INT64_MIN, INT32_MIN);
}

#endif
