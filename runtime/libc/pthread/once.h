/* pthread_once() in steps, for the one that C++ needs. The word starts as 0. */
#ifndef RUNTIME_LIBC_PTHREAD_ONCE_H
#define RUNTIME_LIBC_PTHREAD_ONCE_H

#include <pthread.h>
#include <stdbool.h>

/* Returns true to one caller at a time, who then calls ant__once_end(), until one has succeeded. */
bool ant__once_begin(pthread_once_t *once);
void ant__once_end(pthread_once_t *once, bool has_succeeded);

#endif
