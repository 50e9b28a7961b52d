#include "plugin/interrupts.h"

#include "device/device.h"
#include "plugin/machine.h"
#include "plugin/qtest.h"
#include "sim/sched.h"

#include <poll.h>
#include <unistd.h>

enum { CLINT_MSIP = 0x2000000, SUPERVISOR_SOFTWARE = 1 };
enum { UART_DATA = 0x10000000, UART_MODEM_CONTROL = UART_DATA + 4, UART_LINE_STATUS };
enum { HAS_BYTE = 1, LOOPBACK = 0x10 };

static bool is_supervisor, is_typed;
static int serial_input;

void interrupts_init(bool supervisor, int serial, bool typed) {
    is_supervisor = supervisor;
    serial_input = serial;
    is_typed = typed;
}

static void raise_software_interrupt(const struct hart *hart) {
    unsigned id = (unsigned)(hart - machine.harts);
    if (is_supervisor)
        qtest(hart, "set_irq_in /machine/soc0/harts[%u] unnamed-gpio-in %d 1\n", id,
              SUPERVISOR_SOFTWARE);
    else
        qtest(hart, "writel 0x%x 1\n", CLINT_MSIP + 4 * id);
}

/* Has the 16550 send the next byte to itself, once the last has been read. Returns false at the
 * end of the input. */
static bool feed_uart(const struct hart *hart) {
    if (serial_input < 0)
        return false;
    struct pollfd input = {.fd = serial_input, .events = POLLIN};
    if (qtest(hart, "readb 0x%x\n", UART_LINE_STATUS) & HAS_BYTE ||
        !(is_typed ? poll(&input, 1, 0) > 0 : qtest_await(hart, serial_input)))
        return true;
    uint8_t byte;
    if (read(serial_input, &byte, 1) != 1)
        return false;
    unsigned control = (unsigned)qtest(hart, "readb 0x%x\n", UART_MODEM_CONTROL);
    qtest(hart, "writeb 0x%x %u\n", UART_MODEM_CONTROL, control | LOOPBACK);
    qtest(hart, "writeb 0x%x %u\n", UART_DATA, byte);
    qtest(hart, "writeb 0x%x %u\n", UART_MODEM_CONTROL, control);
    return true;
}

void interrupts_deliver(struct hart *hart, bool has_jumped) {
    hart->interrupt_is_due |= has_jumped;
    if (!hart->interrupt_is_due || !hart->segment->jump)
        return;
    /* Where the block starts depends on QEMU's version, so only the earliest is sure to have come.
     */
    uint64_t due = hart->interrupt_at;
    bool is_software = false;
    for (enum interrupt_source source = 0; source < INTERRUPT_SOURCES; source++) {
        if (hart->interrupts[source] != due)
            continue;
        bool goes_on = source == BY_UART && feed_uart(hart);
        sched_set_interrupt(hart, source, goes_on ? due + device_byte_cycles() : NEVER);
        is_software |= source != BY_UART;
    }
    hart->interrupt_is_due = false;
    if (is_software)
        raise_software_interrupt(hart);
}
