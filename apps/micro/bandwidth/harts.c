/* Each hart writes its own stretch of DRAM, a word at a time, and then sums it. */
#include "apps/helpers/share.h"
#include "apps/micro/bandwidth/bandwidth.h"

enum { TURN = 16 }; /* words */

struct pass {
    uintptr_t *memory;
    size_t words; /* a hart */
    uintptr_t value;
    ant_atomic_t *faults;
};

static void write_words(void *argument) {
    struct pass pass = *(struct pass *)argument;
    uintptr_t value = pass.value + ant_hart();
    uintptr_t *word = pass.memory + ant_hart() * pass.words;
    for (const uintptr_t *end = word + pass.words; word < end; word += TURN)
#pragma GCC unroll 16
        for (int i = 0; i < TURN; i++)
            word[i] = value;
}

static void read_words(void *argument) {
    struct pass pass = *(struct pass *)argument;
    uintptr_t sum = 0;
    const uintptr_t *word = pass.memory + ant_hart() * pass.words;
    for (const uintptr_t *end = word + pass.words; word < end; word += TURN)
#pragma GCC unroll 16
        for (int i = 0; i < TURN; i++)
            sum += word[i];
    if (sum != (pass.value + ant_hart()) * pass.words)
        ant_atomic_add(pass.faults, 1);
}

void bandwidth_by_harts(struct bandwidth *bandwidth, void *memory, size_t bytes) {
    struct pass pass = {memory, bytes / sizeof(uintptr_t) / TURN * TURN,
                        .faults = &bandwidth->faults};
    bandwidth->steps = 0;
    for (unsigned harts = 0; harts < ant_harts();) {
        size_t step = bandwidth->steps++;
        harts = (unsigned)smaller((size_t)1 << step, ant_harts());
        double moved = (double)(pass.words * sizeof(uintptr_t)) * harts;
        pass.value = (uintptr_t)ant_random(1, step);
        bandwidth->harts[step] = (int32_t)harts;
        bandwidth->write[step] = moved / (double)time_harts(harts, write_words, &pass);
        bandwidth->read[step] = moved / (double)time_harts(harts, read_words, &pass);
    }
}
