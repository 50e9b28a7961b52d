/* Options typed at a terminal, in make's spelling: APP=fast HARTS=2 threshold=30. */
#include "runtime/init/standalone/standalone.h"

enum { BACKSPACE = '\b', DELETE = 0x7f };

/* A terminal's Enter may be CR, LF, or both. */
static char read_key(void) {
    static char last;
    char key = hal_board_get();
    if (key == '\n' && last == '\r')
        key = hal_board_get();
    last = key;
    return key == '\r' ? '\n' : key;
}

/* Returns whether it fits. */
static bool read_line(char *line) {
    size_t length = 0;
    ant__console_print("antler> ");
    for (char key; (key = read_key()) != '\n';) {
        if ((key == BACKSPACE || key == DELETE) && length) {
            length--;
            ant__console_print("\b \b");
        } else if (key >= ' ' && key < DELETE) {
            if (length < ANT__LONGEST_TYPED)
                line[length] = key;
            length++;
            hal_board_put(key);
        }
    }
    ant__console_print("\r\n");
    if (length > ANT__LONGEST_TYPED)
        return false;
    line[length] = '\0';
    return true;
}

static bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

/* IO_HARTS=1 becomes --io-harts=1. A word grows by two characters, and has at least two, so `to`
 * needs twice the room. */
static void to_boot_arguments(char *to, const char *from) {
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
    ant__console_print("\r\nType options, as in HARTS=2 CLASS=test seed=7, or only Enter.\r\n");
    while (!read_line(line))
        ant__console_print("That is more than %d characters.\r\n", ANT__LONGEST_TYPED);
    to_boot_arguments(typed, line);
}
