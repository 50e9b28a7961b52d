#include "runtime/init/arguments.h"

#include <antler/heap.h>

#include "hal/hal.h"

static const struct {
    const char *prefix;
    size_t *number;
    const char **text;
} known[] = {
    {"--harts=", .number = &ant__options.harts},
    {"--clusters=", .number = &ant__options.clusters},
    {"--cluster-harts=", .number = &ant__options.cluster_harts},
    {"--io-harts=", .number = &ant__options.io_harts},
    {"--scratch=", .number = &ant__options.scratch},
    {"--stack=", .number = &ant__options.stack},
    {"--hosted=", .number = &hal_machine.hosted},
    {"--proxy=", .number = &ant__options.has_proxy},
    {"--ram-is-zero=", .number = &hal_machine.ram_is_zero},
    {"--log=", .number = &ant__options.log},
    {"--lock-waits=", .number = &ant__options.lock_waits},
    {"--shuffle=", .number = &ant__options.shuffle},
    {"--time-slice=", .number = &ant__options.time_slice},
    {"--env=", .number = &ant__options.variables},
    {"--format=", .text = &ant__options.format},
    {"--chip=", .text = &ant__options.chip},
    {"--chip-crc32=", .text = &ant__options.chip_crc32},
    {"--set=", .text = &ant__options.set},
};

static int hex_digit(char c) {
    if (c >= '0' && c <= '9')
        return c - '0';
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

char *ant__next_word(char **cursor) {
    char *from = *cursor;
    while (*from == ' ')
        from++;
    if (!*from)
        return NULL;
    char *word = from;
    char *to = from;
    while (*from && *from != ' ') {
        if (from[0] == '%' && hex_digit(from[1]) >= 0 && hex_digit(from[2]) >= 0) {
            *to++ = (char)(hex_digit(from[1]) * 16 + hex_digit(from[2]));
            from += 3;
        } else {
            *to++ = *from++;
        }
    }
    *cursor = *from ? from + 1 : from;
    *to = '\0';
    return word;
}

/* The rest of `word` after `prefix`, or NULL. */
static const char *after(const char *word, const char *prefix) {
    while (*prefix)
        if (*word++ != *prefix++)
            return NULL;
    return word;
}

/* Digits, and perhaps K or M. */
static size_t number(const char *word, const char *digits) {
    const char *end = digits;
    size_t value = 0;
    while (*end >= '0' && *end <= '9' && value < UINT32_MAX / 10)
        value = value * 10 + (size_t)(*end++ - '0');
    unsigned shift = *end == 'K' ? 10 : *end == 'M' ? 20 : 0;
    if (end == digits || end[shift != 0] || value > UINT32_MAX >> shift)
        ant__refuse("the boot argument %s needs a whole number below 2^32", word);
    return value << shift;
}

bool ant__apply_option(const char *word) {
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        const char *value = after(word, known[i].prefix);
        if (!value)
            continue;
        if (known[i].number)
            *known[i].number = number(word, value);
        else
            *known[i].text = value;
        return true;
    }
    return false;
}

__attribute__((weak)) ant__prelude_fn *ant__prelude(const char *words) {
    (void)words;
    return NULL;
}

__attribute__((weak)) char *ant__choose_arguments(char *from_boot) {
    return from_boot;
}

void ant__read_options(char *arguments) {
    arguments = ant__choose_arguments(arguments);
    for (const char *word; (word = ant__next_word(&arguments));) {
        const char *rest = after(word, "--");
        if (rest && !*rest)
            break;
        if (!ant__apply_option(word))
            ant__refuse("unknown boot argument %s; the program's own come after --", word);
    }
    if (ant__options.harts > hal_machine.hart_count)
        ant__refuse("HARTS=%zu, but the machine has %u", ant__options.harts,
                    hal_machine.hart_count);
    if (ant__options.harts)
        hal_machine.hart_count = (unsigned)ant__options.harts;
    ant__options.program_words = arguments;
    ant__options.prelude = ant__prelude(arguments);
}

int ant__program_arguments(char ***argv, char ***environment) {
    size_t max_words = 4; /* with argv[0], and the NULL that ends each list */
    for (const char *c = ant__options.program_words; *c; c++)
        max_words += *c == ' ';
    char **words = *environment = ant_alloc(ANT_DRAM, max_words * sizeof *words);
    if (!words)
        ant__refuse("DRAM has no room for the program's arguments");
    for (size_t i = 0; i < ant__options.variables; i++)
        if (!(*words++ = ant__next_word(&ant__options.program_words)))
            ant__refuse("--env=%zu, but fewer words follow --", ant__options.variables);
    *words++ = NULL;
    *argv = words;
    int count = 0;
    words[count++] = "antler";
    while ((words[count] = ant__next_word(&ant__options.program_words)))
        count++;
    return count;
}
