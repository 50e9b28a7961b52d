/* Stopping the run. */
#ifndef ANTLER_PANIC_H
#define ANTLER_PANIC_H

/* The status of a run that a panic, a trap or a deadlock has ended. */
#define ANT_STATUS_PANIC 70

/* Prints the hart, the message and a backtrace. It needs no C library, and so knows only
 * %s, %c, %p, %d, %u and %x, the last three with l, ll or z. */
_Noreturn void ant_panic(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
