/* External interrupts. Only a line's own hart enables or disables it, since some controllers lie in
 * the core. Another hart asks it to, and waits. */
#include "runtime/kernel/irq/interrupt.h"

ANT__NEEDS_INTERRUPTS;

/* The last stands for none. */
static struct line {
    ant_fn *handler; /* NULL while it is disabled */
    void *argument;
    ant_fn *attached;
    hal_word_t hart; /* its index + 1, or 0 */
} lines[ANT_IRQS + 1];

static struct {
    hal_word_t asker, line; /* the second is the line + 1, or 0 once it is done */
    bool on;
} request;

void ant__external_interrupt(struct hal_hart *hal) {
    struct hart *self = ant__begin_handler(hal);
    uintptr_t irq = hal_board_irq_claim(hal);
    const struct line *line = &lines[irq];
    self->claimed = irq + 1;
    if (line->handler)
        line->handler(line->argument);
}

static void switch_line(struct hart *self, unsigned irq, bool on) {
    struct line *line = &lines[irq];
    if (on == (line->handler != NULL))
        return;
    if (self->claimed == irq + 1) { /* a PLIC ignores the completion of a disabled line */
        ant__end_line(self);
        hal_wake_self(&self->hal);
    }
    line->handler = on ? line->attached : NULL;
    self->lines += on ? 1 : -1;
    if (HAL_BOARD_HAS_INTERRUPTS)
        hal_route(&self->hal, irq, on, self->lines);
}

void ant__end_line(struct hart *self) {
    if (ANT_IRQS && self->claimed <= ANT_IRQS)
        hal_board_irq_complete(&self->hal, (unsigned)self->claimed - 1);
    self->claimed = 0;
}

void ant__serve_line_request(struct hart *self) {
    hal_word_t line = hal_load_acquire(&request.line);
    if (!line || hal_load(&lines[line - 1].hart) != self->hal.index + 1)
        return;
    switch_line(self, (unsigned)line - 1, request.on);
    hal_store_release(&request.line, 0);
}

static void ask(unsigned hart, unsigned irq, bool on) {
    if (ant__in_handler(ant__self()))
        ant_panic("a handler may enable and disable only its own hart's lines");
    while (hal_load(&request.asker) || hal_swap(&request.asker, true))
        continue;
    request.on = on;
    hal_store_release(&request.line, irq + 1);
    if (HAL_BOARD_HAS_INTERRUPTS)
        hal_interrupt(hart);
    while (hal_load_acquire(&request.line))
        continue;
    hal_store_release(&request.asker, false);
}

static void set_line(unsigned irq, bool on) {
    hal_word_t owner = irq + UINT64_C(1) <= ANT_IRQS ? hal_load_acquire(&lines[irq].hart) : 0;
    if (!owner)
        ant_panic("line %u has no handler", irq);
    if (owner != ant_hart() + 1) {
        ask((unsigned)owner - 1, irq, on);
        return;
    }
    unsigned long interrupts = hal_interrupts_mask();
    switch_line(ant__self(), irq, on);
    hal_interrupts_restore(interrupts);
}

void ant_irq_enable(unsigned irq) {
    set_line(irq, true);
}

void ant_irq_disable(unsigned irq) {
    set_line(irq, false);
}

bool ant_irq_attach(unsigned irq, unsigned hart, ant_fn *handler, void *argument) {
    ant__existing_hart(hart);
    if (irq + UINT64_C(1) > ANT_IRQS || hal_compare_swap(&lines[irq].hart, 0, hart + 1))
        return false;
    lines[irq].attached = handler;
    lines[irq].argument = argument;
    ant_irq_enable(irq);
    return true;
}

void ant_irq_detach(unsigned irq) {
    ant_irq_disable(irq);
    hal_store_release(&lines[irq].hart, 0);
}

bool ant_uart_try_get(char *byte) {
    if (ANT_UART_IRQ < 0 || !hal_board_can_get())
        return false;
    *byte = hal_board_get();
    return true;
}
