/* Names, messages by level, and races that are meant. */
#ifndef ANTLER_DEBUG_H
#define ANTLER_DEBUG_H

#include "hal/hal.h"

/* Names a thread, or anything that can be waited for, in the reports of failures. With
 * LOCK_WAITS=1, a report also has the cycles waited for the locks and mutexes of each name.
 *
 * The name must last for good. Give NULL before an object other than a thread goes away. Returns
 * false if DRAM is full. */
bool ant_name(const void *object, const char *name);

/* CHECK=race passes over the accesses of this statement, which must not be left by a jump. It costs
 * two instructions. */
#define ANT_INTENDED_RACE(...)                                                                     \
    do {                                                                                           \
        hal_event_here(HAL_EVENT_INTENDED_BEGIN);                                                  \
        __VA_ARGS__;                                                                               \
        hal_event_here(HAL_EVENT_INTENDED_END);                                                    \
    } while (0)

/* Levels above this cost nothing. */
#ifndef ANT_LOG_MOST
#define ANT_LOG_MOST 9
#endif

/* A line on standard error, as printf() would make it, after the cycle and the hart. It appears if
 * the run's LOG is at least `level`, from 1 to 9; otherwise its arguments are not evaluated. A
 * line ends in dots if it had to be cut at 255 bytes. */
#define ant_log(level, ...)                                                                        \
    ((level) <= ANT_LOG_MOST && ant__logs(level) ? ant__log(__VA_ARGS__) : (void)0)

bool ant__logs(unsigned level) __attribute__((const));
void ant__log(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
