/* What the parts of runtime/threads call in each other; scheduler.c has all of it. */
#ifndef RUNTIME_THREADS_THREADS_H
#define RUNTIME_THREADS_THREADS_H

#include "runtime/sync/wait.h"

/* Queues a new thread on its hart, or globally if it has none. */
void ant__thread_post(struct ant__context *context);

/* The calling thread runs again only after ant__unpark(). That may come first, but not across
 * another wait of the caller's. */
void ant__park(const char *what, const void *object);
void ant__unpark(struct ant__context *context);

/* Switches away from the calling thread, and then calls last(argument), which must not wait. */
_Noreturn void ant__leave_for_good(void (*last)(void *), void *argument);

#endif
