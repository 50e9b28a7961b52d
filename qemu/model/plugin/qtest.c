#include "plugin/qtest.h"

#include "plugin/machine.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 100 };

static int channel = -1;

void qtest_init(int socket) {
    channel = socket;
}

bool qtest_await(const struct hart *hart, int file) {
    while (poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0)
        if (machine.debugged || !has_joined(hart))
            return false;
    return true;
}

uint64_t qtest(const struct hart *hart, const char *format, ...) {
    static unsigned unanswered;
    va_list arguments;
    va_start(arguments, format);
    if (vdprintf(channel, format, arguments) < 0)
        die("an interrupt needs QEMU's qtest socket, as the argument qtest=");
    va_end(arguments);

    char answer[64] = {0}; /* "OK", and perhaps a number */
    for (unanswered++; unanswered && qtest_await(hart, channel);) {
        ssize_t size = read(channel, answer, sizeof answer - 1);
        if (size <= 0 || *answer == 'F')
            die("QEMU's qtest has refused: %s", format);
        for (answer[size] = '\0'; size--;)
            unanswered -= answer[size] == '\n';
    }
    return strtoull(answer + 2, NULL, 0);
}
