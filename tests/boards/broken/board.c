#include "hal/hal.h"

#define hal_board_interrupt sound_interrupt
#define hal_board_idle sound_idle
void sound_interrupt(uintptr_t id);
#include "hal/boards/template/board.c" /* NOLINT(bugprone-suspicious-include) */
#undef hal_board_interrupt
#undef hal_board_idle

enum { LINE = 16, LINES = 16, MIRRORED = 8192 };

/* Written through, and never told of another hart's store. */
static __thread struct line {
    const hal_word_t *word;
    hal_word_t value;
} cache[LINES];

__thread uint64_t cycles_asleep;

static hal_word_t *decoded(const hal_word_t *word) {
    bool again = FAULT == MIRROR && (uintptr_t)word >= hal_machine.ram_end - MIRRORED;
    return (hal_word_t *)((uintptr_t)word - (again ? MIRRORED : 0));
}

hal_word_t faulty_load(const hal_word_t *word) {
    struct line *line = &cache[(uintptr_t)word / LINE % LINES];
    if (FAULT == STALE && line->word == word)
        return line->value;
    uintptr_t heap = hal_machine.scratch_start + hal_machine.scratch_stride;
    if (FAULT != STALE && (FAULT != STALE_HEAP || (uintptr_t)word < heap))
        return sound_load_acquire(decoded(word));
    if (line->word != word)
        *line = (struct line){word, sound_load_acquire(word)};
    return line->value;
}

void hal_store(hal_word_t *word, hal_word_t value) {
    if (hal_self)
        cache[(uintptr_t)word / LINE % LINES].word = NULL;
    sound_store(decoded(word), value);
}

hal_word_t hal_fetch_add(hal_word_t *word, hal_word_t operand) {
    while (FAULT == STUCK)
        __asm__ volatile("wfi");
    if (FAULT != TORN)
        return sound_fetch_add(word, operand) + (FAULT == WRONG ? operand : 0);
    hal_word_t old = sound_load(word);
    for (int i = 0; i < 1000; i++) /* nearly all of the time, so that the host switches here */
        __asm__ volatile("");
    sound_store(word, old + operand);
    return old;
}

void hal_board_interrupt(uintptr_t id) {
    if (FAULT != DEAF)
        sound_interrupt(id);
}

void hal_board_idle(struct hal_hart *self, uint64_t deadline) {
    bool sleeps = !(hal_pending_interrupts() & HAL_PENDING_SOFTWARE);
    uint64_t start = sound_cycles();
    if (FAULT != NO_WFI)
        sound_idle(self, FAULT == NO_ALARM ? HAL_NEVER : deadline);
    if (FAULT == STOPS && sleeps)
        cycles_asleep += sound_cycles() - start;
}
