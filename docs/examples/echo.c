/* Echoes the UART in capitals, up to a full stop. No hart polls: they sleep between the bytes. */
#include <antler.h>
#include <ctype.h>
#include <stdio.h>

static void receive(void *mailbox) {
    for (char byte; ant_uart_try_get(&byte);)
        if (!ant_mailbox_try_send(mailbox, &byte, 1))
            ant_panic("the input comes faster than it is echoed");
}

int main(void) {
    ant_mailbox_t *bytes = ant_mailbox_create(ant_cluster(), 256);
    puts("type, and end with a full stop");
    if (!bytes || !ant_irq_attach(ANT_UART_IRQ, ant_harts() - 1, receive, bytes))
        return 1;
    for (char byte = 0; byte != '.'; fflush(stdout)) {
        ant_mailbox_receive(bytes, &byte, 1);
        putchar(toupper((unsigned char)byte));
    }
    ant_irq_detach(ANT_UART_IRQ);
    putchar('\n');
}
