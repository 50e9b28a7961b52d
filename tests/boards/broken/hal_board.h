/* The template, with a fault that the low bits of STACK choose, so that one build has them all.
 * It also claims a hart that it does not have. */
#include "runtime/kernel/options.h"

#define hal_board_cycles sound_cycles
#define hal_load sound_load
#define hal_load_acquire sound_load_acquire
#define hal_store sound_store
#define hal_store_release sound_store_release
#define hal_fetch_add sound_fetch_add
#include "hal/boards/template/hal_board.h"
#undef hal_board_cycles
#undef hal_load
#undef hal_load_acquire
#undef hal_store
#undef hal_store_release
#undef hal_fetch_add

#undef HAL_MAX_HARTS
#define HAL_MAX_HARTS 3

enum fault {
    NONE,
    STILL,
    BACK,
    WRONG,
    TORN,
    STUCK,
    DEAF,
    NO_ALARM,
    STOPS,
    NO_WFI,
    MIRROR,
    STALE_HEAP,
    STALE
};
#define FAULT (ant__options.stack % 16)

extern __thread uint64_t cycles_asleep;

hal_word_t faulty_load(const hal_word_t *word);
void hal_store(hal_word_t *word, hal_word_t value);
hal_word_t hal_fetch_add(hal_word_t *word, hal_word_t operand);

static inline hal_word_t hal_load(const hal_word_t *word) {
    return FAULT < MIRROR ? sound_load(word) : faulty_load(word);
}

static inline hal_word_t hal_load_acquire(const hal_word_t *word) {
    return FAULT < MIRROR ? sound_load_acquire(word) : faulty_load(word);
}

static inline void hal_store_release(hal_word_t *word, hal_word_t value) {
    __asm__ volatile("fence rw, w" : : : "memory");
    hal_store(word, value);
}

static inline uint64_t hal_board_cycles(void) {
    return FAULT == STILL  ? 7
           : FAULT == BACK ? ~sound_cycles() >> 2
                           : sound_cycles() - cycles_asleep;
}
