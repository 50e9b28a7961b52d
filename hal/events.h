/* Event markers: how the runtime tells the analyses what it is doing.
 *
 * A marker adds no instruction. It labels a load, store or atomic that the runtime makes anyway,
 * with an entry in the section .antler.events, which is not loaded. An entry is three words: the
 * instruction's address, the event, and the offset from the accessed word to the event's object.
 * The chip model sees the address of each access, and so learns the object without reading a
 * register. An event's value is what the word holds after the access. */
#ifndef HAL_EVENTS_H
#define HAL_EVENTS_H

/* These two are macros for hal/riscv/switch.S. */
#define HAL_EVENT_SWITCH 0 /* another thread runs from here on. The value is its thread pointer */
#define HAL_EVENT_EXIT 1   /* the running thread has ended */

#ifndef __ASSEMBLER__

enum hal_event {
    HAL_EVENT_LOCK = 2, /* the thread now holds this lock */
    HAL_EVENT_UNLOCK,
    HAL_EVENT_CONTEND, /* it waits for this lock, until the marked function returns */
    HAL_EVENT_WAIT,    /* this thread may sleep or block. The value is what it waits for, or 0 */
    HAL_EVENT_WAKE,    /* this future is set, which ends a wait for it */
    HAL_EVENT_SEND,    /* this slot of a mailbox now holds a message */
    HAL_EVENT_RECEIVE, /* and has been emptied */
    /* This block is in use, or has a new size. It ends value * HAL_EVENT_GRANULE bytes after the
     * marked word. Blocks nest: malloc() cuts its small ones out of a large one. */
    HAL_EVENT_ALLOCATE,
    HAL_EVENT_FREE,
    /* The runtime calls this function of the program, and it returns. These two need no markers,
     * since linker/antler.ld says whose code is where. */
    HAL_EVENT_TASK_BEGIN,
    HAL_EVENT_TASK_END,
    HAL_EVENTS,
    /* Not an event: the access is the runtime's, even if it is inlined into the program. So is
     * every other marked access. */
    HAL_EVENT_NONE = HAL_EVENTS,
    /* These only tell parallel phases from serial ones, and have no object. */
    HAL_EVENT_TEAM_BEGIN, /* the thread works in a team or a fork, even of one */
    HAL_EVENT_TEAM_END,
    HAL_EVENT_READY, /* one more thread can run on this hart */
    HAL_EVENT_BLOCK, /* and the running one no longer can */
    HAL_EVENT_POOL,  /* the thread works only in teams, and may spin between them */
    /* These mark no access, but a `nop` on each side of ANT_INTENDED_RACE's statement. */
    HAL_EVENT_INTENDED_BEGIN,
    HAL_EVENT_INTENDED_END,
    HAL_EVENT_LAST = HAL_EVENT_INTENDED_END
};

#define HAL_EVENT_GRANULE 16 /* every block starts at a multiple of this */

/* In the macros below, `word` must lie at a constant offset from `object`. The loads and stores are
 * whole and unordered, and no atomic may be changing the word meanwhile. */
#if defined(__riscv) && !defined(__linux__)
#include "hal/riscv/word.h"

/* The flags tie the entry to the function's section (o) and its C++ group (?), so the linker drops
 * both or neither. */
#define HAL_MARKED(instruction)                                                                    \
    ".Lhal_event%=: " instruction "\n"                                                             \
    ".pushsection .antler.events, \"o?\", @progbits, .Lhal_event%=\n"                              \
    ".dc.a .Lhal_event%=, %[kind], %[offset]\n"                                                    \
    ".popsection"
#define HAL_MARKER(event, object, word)                                                            \
    [kind] "i"(event), [offset] "i"((const char *)(object) - (const char *)(word))

#define hal_event_load(event, object, word)                                                        \
    __extension__({                                                                                \
        hal_word_t value_;                                                                         \
        __asm__ __inline__ volatile(HAL_MARKED(HAL_TEXT(HAL_LOAD) " %0, %1")                       \
                                    : "=r"(value_)                                                 \
                                    : "m"(*(word)), HAL_MARKER(event, object, word));              \
        value_;                                                                                    \
    })
#define HAL_MARKED_STORE(store, event, object, word, value)                                        \
    __asm__ __inline__ volatile(HAL_MARKED(store " %z1, %0")                                       \
                                : "=m"(*(word))                                                    \
                                : "rJ"(value), HAL_MARKER(event, object, word))
#define hal_event_store(...) HAL_MARKED_STORE(HAL_TEXT(HAL_STORE), __VA_ARGS__)
#define hal_event_store32(...) HAL_MARKED_STORE("sw", __VA_ARGS__)
#define hal_event_here(event)                                                                      \
    __asm__ volatile(HAL_MARKED("nop") : : [kind] "i"(event), [offset] "i"(0) : "memory")
#else
#define hal_event_here(event) ((void)0)
#define hal_event_load(event, object, word) __atomic_load_n(word, __ATOMIC_RELAXED)
#define hal_event_store(event, object, word, value) __atomic_store_n(word, value, __ATOMIC_RELAXED)
#define hal_event_store32(event, object, word, value) (*(word) = (uint32_t)(value))
#endif

/* `atomic` is hal_swap, hal_fetch_or or hal_fetch_and. Only the A extension's can be marked. */
#if defined(HAL_MARKED) && defined(HAL_RISCV_ATOMIC_H)
#define HAL_AMO_hal_swap "amoswap"
#define HAL_AMO_hal_fetch_or "amoor"
#define HAL_AMO_hal_fetch_and "amoand"
#define hal_event_atomic(event, object, atomic, word, operand)                                     \
    __extension__({                                                                                \
        hal_word_t old_;                                                                           \
        __asm__ __inline__ volatile(HAL_MARKED(HAL_AMO_##atomic HAL_WIDTH ".aqrl %0, %z2, %1")     \
                                    : "=r"(old_), "+A"(*(word))                                    \
                                    : "rJ"((hal_word_t)(operand)), HAL_MARKER(event, object, word) \
                                    : "memory");                                                   \
        old_;                                                                                      \
    })
#else
#define hal_event_atomic(event, object, atomic, word, operand) atomic(word, operand)
#endif

#endif
#endif
