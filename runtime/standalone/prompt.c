/* Options typed at a terminal, in make's spelling: APP=fast HARTS=2 threshold=30. */
#include "runtime/standalone/standalone.h"

enum { BACKSPACE = '\b', DELETE = 0x7f };

static void read_line(char *line) {
    size_t length = 0;
    for (;;) {
        char byte = hal_board_get();
        if (byte == '\r' || byte == '\n')
            break;
        if ((byte == BACKSPACE || byte == DELETE) && length) {
            length--;
            ant__console_print("\b \b");
        } else if (byte >= ' ' && byte < DELETE) {
            if (length < ANT__LONGEST_TYPED)
                line[length] = byte;
            length++;
            hal_board_put(byte);
        }
    }
    ant__console_print("\r\n");
    if (length > ANT__LONGEST_TYPED) {
        ant__console_print("That is more than %d characters.\r\nantler> ", ANT__LONGEST_TYPED);
        read_line(line);
        return;
    }
    line[length] = '\0';
}

static bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

/* IO_HARTS=1 becomes --io-harts=1. A word that grows by two had two characters at least. */
static void respell(char *to, const char *from) {
    for (bool starts_word = true; *from; starts_word = from[-1] == ' ') {
        const char *end = from;
        while (starts_word && (is_capital(*end) || (end > from && *end == '_')))
            end++;
        if (end > from && *end == '=') {
            *to++ = '-';
            *to++ = '-';
            for (; from < end; from++)
                *to++ = (char)(*from == '_' ? '-' : *from - 'A' + 'a');
        }
        *to++ = *from++;
    }
    *to = '\0';
}

void ant__prompt(char *typed) {
    char line[ANT__LONGEST_TYPED + 1];
    ant__console_print("\r\nType options, as in HARTS=2 CLASS=test seed=7, or only Enter.\r\n"
                       "antler> ");
    read_line(line);
    respell(typed, line);
}
