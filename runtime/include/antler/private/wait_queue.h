/* The kernel's types that public objects embed. Zeroed, each is ready for use. Not public:
 * runtime/kernel has their functions. */
#ifndef ANTLER_PRIVATE_WAIT_QUEUE_H
#define ANTLER_PRIVATE_WAIT_QUEUE_H

#include "hal/hal.h"

struct ant__spinlock {
    hal_word_t word;
};

struct ant__wait_queue {
    struct ant__spinlock lock;
    hal_word_t first, last; /* each a struct ant__waiter, or 0 */
};

/* The running thread. */
extern __thread struct ant__thread *ant__current __attribute__((tls_model("local-exec")));

#endif
