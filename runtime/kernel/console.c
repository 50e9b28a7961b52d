#include "runtime/kernel/console.h"

#include "runtime/kernel/spinlock.h"

enum { MAX_TRIES = 1 << 22 }; /* at the lock, whose holder may have failed */

__attribute__((weak)) void (*ant__console_put)(enum channel channel, char byte);

static struct ant__spinlock lock;
static hal_word_t writer;    /* the hart that holds it */
static enum channel current; /* none: what comes before our first switch is the firmware's */

void ant__console_switch(enum channel channel) {
    if (hal_machine.hosted && channel != current) {
        hal_board_put(ANT__ESCAPE);
        hal_board_put((char)channel);
    }
    current = channel;
}

static void put(char byte) {
    if (ant__console_put) {
        ant__console_put(current, byte);
        return;
    }
    if (byte == ANT__ESCAPE && hal_machine.hosted)
        hal_board_put(byte);
    hal_board_put(byte);
}

void ant__console_write(enum channel channel, const char *bytes, size_t size) {
    if (channel == CHANNEL_PROGRESS && !hal_machine.hosted)
        return;
    ant__spin_lock_fair(&lock);
    hal_store(&writer, (hal_word_t)hal_self);
    ant__console_switch(channel);
    while (size--)
        put(*bytes++);
    hal_store(&writer, 0);
    ant__spin_unlock(&lock);
}

void ant__console_seize(enum channel channel) {
    static hal_word_t owner;
    hal_word_t me = (hal_word_t)hal_self | 1;
    hal_word_t first = hal_compare_swap(&owner, 0, me);
    if (first && first != me)
        for (;;)
            hal_sleep_until(HAL_NEVER / 2);

    bool mine = first || !hal_self || hal_load(&writer) == (hal_word_t)hal_self;
    for (unsigned tries = 0; !mine && tries < MAX_TRIES; tries++)
        mine = ant__spin_try_lock(&lock);
    ant__console_switch(channel);
}

static void put_text(const char *text) {
    while (*text)
        put(*text++);
}

/* Divides 16 bits at a time: libgcc's 64-bit division would be a tenth of a small image. */
static void put_number(unsigned long long value, unsigned base) {
    unsigned rest = 0;
    for (int i = 0; i < 4; i++) {
        rest = rest << 16 | (unsigned)(value >> 48);
        value = value << 16 | rest / base;
        rest %= base;
    }
    if (value)
        put_number(value, base);
    put("0123456789abcdef"[rest]);
}

static void put_integer(char conversion, unsigned longs, va_list *arguments) {
    if (conversion != 'd') {
        put_number(longs == 0   ? va_arg(*arguments, unsigned)
                   : longs == 1 ? va_arg(*arguments, unsigned long)
                                : va_arg(*arguments, unsigned long long),
                   conversion == 'x' ? 16 : 10);
        return;
    }
    long long value = longs == 0   ? va_arg(*arguments, int)
                      : longs == 1 ? va_arg(*arguments, long)
                                   : va_arg(*arguments, long long);
    if (value < 0)
        put('-');
    put_number(value < 0 ? -(unsigned long long)value : (unsigned long long)value, 10);
}

void ant__console_format(const char *format, va_list arguments) {
    va_list rest;
    va_copy(rest, arguments);
    for (; *format; format++) {
        if (*format != '%' || format[1] == '%') {
            format += *format == '%';
            put(*format);
            continue;
        }
        const char *start = format++;
        unsigned longs = 0;
        for (; *format == 'l' || *format == 'z'; format++)
            longs++;
        if (*format == 's') {
            put_text(va_arg(rest, const char *));
        } else if (*format == 'c') {
            put((char)va_arg(rest, int));
        } else if (*format == 'p') {
            put_text("0x");
            put_number((uintptr_t)va_arg(rest, void *), 16);
        } else if (*format == 'd' || *format == 'u' || *format == 'x') {
            put_integer(*format, longs, &rest);
        } else { /* the arguments after an unknown conversion cannot be found */
            put_text(start);
            break;
        }
    }
    va_end(rest);
}

void ant__console_exit(int status) {
    if (hal_machine.hosted || ant__console_put) {
        ant__console_switch(CHANNEL_END);
        ant__console_print("%d\n", status);
    }
    hal_exit(status);
}

void ant__console_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ant__console_format(format, arguments);
    va_end(arguments);
}
