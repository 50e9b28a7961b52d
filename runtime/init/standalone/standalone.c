#include "runtime/init/standalone/standalone.h"

#include <antler/private/standalone.h>

enum { FRAMES_FORMAT = 1, BYTES_PER_FRAME = 96 };

static void *input;

static char *append(char *end, const char *word) {
    *end++ = ' ';
    while ((*end = *word++))
        end++;
    return end;
}

char *ant__stand_alone(const struct built_in *built_in) {
    static char typed[2 * ANT__LONGEST_TYPED + 1]; /* options' values point into it */
    if (built_in->prompt)
        built_in->prompt(typed);
    input = built_in->input;

    ant__console_switch(CHANNEL_BEGIN);
    ant__console_print("%d %s %s %s %s\n", FRAMES_FORMAT, built_in->identity,
                       built_in->runtime_words, built_in->program_words, typed);

    char *end = built_in->program_words;
    while (*end)
        end++;
    char *words = built_in->runtime_words;
    for (const char *word; (word = ant__next_word(&words));)
        ant__apply_option(word);
    words = typed;
    for (const char *word; (word = ant__next_word(&words));)
        if (!ant__apply_option(word))
            end = append(end, word);
    return built_in->program_words;
}

void *ant__linked_input(void) {
    return input;
}

/* As lines of base64, each of which can be decoded by itself. */
void ant__send_output(const void *data, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (const uint8_t *bytes = data; size;) {
        char line[BYTES_PER_FRAME / 3 * 4 + 1];
        size_t length = 0;
        for (; size && length < sizeof line - 1; bytes += 3) {
            size_t count = size < 3 ? size : 3;
            uint32_t bits = 0;
            for (size_t i = 0; i < count; i++)
                bits |= (uint32_t)bytes[i] << (16 - 8 * i);
            for (size_t i = 0; i < 4; i++)
                line[length++] = i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=';
            size -= count;
        }
        line[length++] = '\n';
        ant__console_write(CHANNEL_DATA, line, length);
    }
}
