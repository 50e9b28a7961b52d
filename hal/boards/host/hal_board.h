/* Linux, with a pthread for each hart: for debuggers and sanitizers, not for figures. */
#ifndef HAL_BOARD_H
#define HAL_BOARD_H

#include <semaphore.h>
#include <time.h>

#define HAL_MAX_HARTS 512
#define HAL_ARGUMENTS_MAX 16384
#define HAL_BOARD_HAS_DEVICE 0
#define HAL_BOARD_GUARDS_STACKS 1
#define HAL_ASSERTS 1
#define HAL_BOARD_SPINS 100
#define HAL_BOARD_CYCLES_ARE "nanoseconds of the host's clock"

extern uint64_t hal_host_epoch;

static inline uint64_t hal_board_cycles(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec - hal_host_epoch;
}

/* Each promises ThreadSanitizer what the RISC-V version promises, and no more. */
#define hal_load(word) __atomic_load_n(word, __ATOMIC_RELAXED)
#define hal_store(word, value) __atomic_store_n(word, value, __ATOMIC_RELAXED)
#define hal_load_acquire(word) __atomic_load_n(word, __ATOMIC_ACQUIRE)
#define hal_store_release(word, value) __atomic_store_n(word, value, __ATOMIC_RELEASE)
#define hal_swap(word, value) __atomic_exchange_n(word, value, __ATOMIC_SEQ_CST)
#define hal_fetch_add(word, value) __atomic_fetch_add(word, value, __ATOMIC_SEQ_CST)
#define hal_fetch_or(word, value) __atomic_fetch_or(word, value, __ATOMIC_SEQ_CST)
#define hal_fetch_and(word, value) __atomic_fetch_and(word, value, __ATOMIC_SEQ_CST)

static inline hal_word_t hal_compare_swap(hal_word_t *word, hal_word_t expected, hal_word_t value) {
    __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE);
    return expected;
}

#define hal_interrupts_mask() 0UL
#define hal_interrupts_restore(state) ((void)(state))
#define hal_is_pending(interrupts) false

#define hal_call_cold(function, a, b) function(a, b)

#define HAL_HOT_TLS
#define hal_tls_load(name) hal_load(&(name))
#define hal_tls_store(name, value) hal_store(&(name), value)

void hal_memory_allow(const void *memory, size_t size);
void hal_memory_forbid(const void *memory, size_t size);

/* A thread runs on a guarded stack of its own, and not on the one that it was given. */
#define hal_stack_is_below(limit) false

enum { HAL_TRACE_CALLS = 40 };

struct hal_trace {
    int count;
    void *calls[HAL_TRACE_CALLS];
};
void hal_trace_here(struct hal_trace *trace);

/* A cooperative thread is a pthread too, and a switch posts the next one's semaphore. So it has its
 * own TLS, and the sanitizers see both its stack and the order that a switch imposes. */
struct hal_context {
    sem_t turn;
    struct hal_hart *hart; /* of the thread that switched to this one */
    void (*entry)(void *);
    void *argument;
    struct hal_trace trace;
};

#endif
