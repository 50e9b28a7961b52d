#include "plugin/qtest.h"

#include "plugin/machine.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { CLINT_MSIP = 0x2000000, POLL_MILLISECONDS = 100 };

static struct pollfd channel = {.fd = -1, .events = POLLIN};
static unsigned unanswered;

void qtest_init(int socket) {
    channel.fd = socket;
}

/* QEMU does not answer while it is stopping the machine, for which it needs this hart back. */
static void await_answers(const struct hart *hart) {
    while (unanswered) {
        char answers[64];
        if (poll(&channel, 1, POLL_MILLISECONDS) <= 0) {
            if (machine.debugged || !has_joined(hart))
                return;
            continue;
        }
        ssize_t size = read(channel.fd, answers, sizeof answers);
        if (size <= 0)
            die("QEMU has closed its qtest socket");
        while (size--)
            unanswered -= answers[size] == '\n';
    }
}

void qtest_interrupt(unsigned vcpu) {
    if (dprintf(channel.fd, "writel 0x%x 1\n", CLINT_MSIP + 4 * vcpu) < 0)
        die("an interrupt needs QEMU's qtest socket, as the argument qtest=");
    unanswered++;
    await_answers(&machine.harts[vcpu]);
}
