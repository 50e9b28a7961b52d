#include <stdio.h>

#include "runtime/kernel/chip.h"
#include "runtime/kernel/console.h"
#include "runtime/kernel/options.h"

enum { LONGEST_LINE = 256 };

bool ant__logs(unsigned level) {
    return level <= ant__options.log;
}

void ant__log(const char *format, ...) {
    char line[LONGEST_LINE];
    va_list arguments;
    size_t length = (size_t)snprintf(
        line, sizeof line, "[%llu] hart %u: ", (unsigned long long)ant_cycles(), ant_hart());
    va_start(arguments, format);
    int added = vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
    length += added > 0 ? (size_t)added : 0;
    if (length >= sizeof line) {
        length = sizeof line - 1;
        line[length - 1] = line[length - 2] = line[length - 3] = '.';
    }
    line[length] = '\n';
    ant__console_write(CHANNEL_ERROR, line, length + 1);
}
