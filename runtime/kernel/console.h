/* The console: one UART for all harts.
 *
 * Under the antler command it carries several channels. The byte ANT__ESCAPE and a channel's
 * letter switch to that channel, and a doubled ANT__ESCAPE stands for itself. */
#ifndef RUNTIME_KERNEL_CONSOLE_H
#define RUNTIME_KERNEL_CONSOLE_H

#include <stdarg.h>
#include <stddef.h>

#define ANT__ESCAPE '\x10'

enum channel {
    CHANNEL_OUTPUT = 'o',
    CHANNEL_ERROR = 'e',
    CHANNEL_FAULT = 'f',    /* the host turns its traces into source lines */
    CHANNEL_PROGRESS = 'p', /* dropped if there is no host */
    CHANNEL_SUMMARY = 's',  /* what the whole program took; likewise */
    CHANNEL_END = 'x',      /* the exit status, in decimal */
    CHANNEL_BEGIN = 'b',    /* these two are for an image that stands alone */
    CHANNEL_DATA = 'd',
};

/* Where such an image's bytes go instead. The image defines it, so it holds from reset on. */
extern void (*ant__console_put)(enum channel channel, char byte);

/* Nothing from another hart comes between these bytes. */
void ant__console_write(enum channel channel, const char *bytes, size_t size);

/* Takes the console for the run's last output, from a hart that may hold it already or may not be
 * online. It returns to the first caller only. */
void ant__console_seize(enum channel channel);

/* The same for a caller that knows itself to be the only one that prints. It uses no atomic. */
void ant__console_switch(enum channel channel);

/* After that: says that the run has ended, and ends it. */
_Noreturn void ant__console_exit(int status);

/* In panic.c. The same, but the run fails if a hart's stack has overflowed unnoticed. */
_Noreturn void ant__exit(int status);

/* This and ant__console_print() are for after that. <antler/panic.h> lists the conversions. */
void ant__console_format(const char *format, va_list arguments);

#endif
