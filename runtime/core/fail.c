#include "runtime/core/fail.h"

#include "runtime/core/chip.h"
#include "runtime/core/console.h"

enum { STATUS_REFUSED = 2 };

static void begin(void) {
    ant__console_seize(CHANNEL_FAULT);
    if (hal_self)
        ant__console_print("antler: hart %u (cluster %u): ", ant_hart(), ant_cluster());
    else
        ant__console_print("antler: while booting: ");
}

/* A return address belongs to the line after the call; the byte before it, to the call. */
static void print_caller(const char *label, uintptr_t return_address) {
    ant__console_print("    %s %p\n", label, (void *)(return_address - 1));
}

static _Noreturn void panic(const void *place, const char *format, va_list arguments) {
    begin();
    ant__console_format(format, arguments);
    ant__console_print("\n");
    if (place)
        print_caller("at", (uintptr_t)place);
    hal_exit(ANT_STATUS_PANIC);
}

void ant__panic_at(const void *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    panic(place, format, arguments);
}

void ant_panic(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    panic(ANT__CALLER, format, arguments);
}

void ant__trap(const char *cause, uintptr_t value, uintptr_t pc, uintptr_t caller) {
    begin();
    ant__console_print("%s (%p)\n    at %p\n", cause, (void *)value, (void *)pc);
    print_caller("last call at", caller);
    hal_exit(ANT_STATUS_PANIC);
}

void ant__refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ant__console_seize(CHANNEL_ERROR);
    ant__console_print("antler: ");
    ant__console_format(format, arguments);
    ant__console_print("\n");
    hal_exit(STATUS_REFUSED);
}

static bool wait_alike(const struct hart *a, const struct hart *b) {
    return a->waits_for == b->waits_for && a->waits_on == b->waits_on;
}

void ant__deadlock(void) {
    ant__console_seize(CHANNEL_FAULT);
    ant__console_print("antler: deadlock: every hart is asleep\n");
    for (unsigned first = 0, last = 0; first < hal_machine.hart_count; first = ++last) {
        const struct hart *hart = ant__hart(first);
        while (last + 1 < hal_machine.hart_count && wait_alike(hart, ant__hart(last + 1)))
            last++;
        if (first == last)
            ant__console_print("    hart %u waits for %s", first, hart->waits_for);
        else
            ant__console_print("    harts %u to %u wait for %s", first, last, hart->waits_for);
        ant__console_print(hart->waits_on ? " at %p\n" : "\n", hart->waits_on);
    }
    hal_exit(ANT_STATUS_PANIC);
}
