/* The promises of hal/options.h about ROM, scratchpads and DMA. */
#include "runtime/init/selftest/lockstep.h"

enum { MARK = 0x600dda7a, ROWS = 2, ROW_WORDS = 8 };

/* It spoils both words, so that the next boot is checked too. */
void ant__check_data(struct lockstep *test) {
    static volatile uint32_t loaded = MARK;
    static volatile uint32_t zeroed;
    if (ant__is_coordinator(test)) {
        ant__expect(loaded == MARK && !zeroed,
                    "finds the last boot's data: load the image again, or set RUNS_IN_ROM");
        zeroed = loaded = ~MARK;
    }
    ant__step(test, "has stopped");
}

static volatile hal_word_t *word_below(unsigned cluster, size_t end) {
    return (hal_word_t *)(hal_board_scratch(cluster) + end) - 1;
}

/* The other harts wait meanwhile, on words that these are not. */
static void probe_scratchpads(unsigned clusters) {
    size_t size = HAL_BOARD_SCRATCH_SIZE;
    for (unsigned i = 0; i < clusters; i++) {
        volatile hal_word_t *last = word_below(i, size);
        volatile hal_word_t *others[] = {word_below(i, size / 2),
                                         word_below((i + 1) % clusters, size)};
        hal_word_t kept = *last;
        for (unsigned other = 0; other < 1U + (clusters > 1); other++) {
            hal_word_t before = *others[other];
            *last = ~before;
            bool holds = *last == ~before && *others[other] == before;
            *last = kept;
            ant__expect(holds, other ? "finds two clusters' scratchpads to be one"
                                     : "finds a scratchpad smaller than HAL_BOARD_SCRATCH_SIZE");
        }
    }
}

void ant__check_scratchpads(struct lockstep *test) {
    if (HAL_BOARD_SCRATCH_SIZE && ant__is_coordinator(test))
        probe_scratchpads(hal_machine.clusters + hal_machine.io_clusters);
    ant__step(test, "has stopped");
}

/* Every second row. Both sides have just been written and read, so a cache holds them. */
static void copy_rows(volatile uint32_t (*to)[ROW_WORDS], volatile uint32_t (*from)[ROW_WORDS]) {
    for (unsigned i = 0; i < 2 * ROWS * ROW_WORDS; i++) {
        from[i / ROW_WORDS][i % ROW_WORDS] = MARK + i;
        to[i / ROW_WORDS][i % ROW_WORDS] = 0;
        (void)to[i / ROW_WORDS][i % ROW_WORDS];
    }
    struct hal_device_transfer transfer = {
        (uintptr_t)to, (uintptr_t)from, 2 * sizeof *to, 2 * sizeof *from, sizeof *to, ROWS, 0};
    size_t polls = hal_dma_start(&transfer) ? ant__poll_limit() >> 6 : 0;
    while (polls && hal_dma_busy_until(&transfer))
        polls--;
    ant__expect(polls, "sees no end of its transfer from hal_board_dma_is_done()");
    for (unsigned i = 0; polls && i < 2 * ROWS * ROW_WORDS; i++) {
        if (!i)
            hal_dma_wait(&transfer);
        ant__expect(to[i / ROW_WORDS][i % ROW_WORDS] == (i / ROW_WORDS % 2 ? 0 : MARK + i),
                    "gets wrong bytes from a transfer: check the strides, and the caches");
    }
}

/* Each hart in turn, between its stack and RAM. */
void ant__check_dma(struct lockstep *test) {
    static uint32_t in_ram[2 * ROWS][ROW_WORDS];
    uint32_t on_stack[2 * ROWS][ROW_WORDS];
    for (unsigned hart = 0; HAL_BOARD_HAS_DMA && hart < hal_machine.hart_count; hart++) {
        if (hart == hal_self->index) {
            copy_rows(on_stack, in_ram);
            copy_rows(in_ram, on_stack);
        }
        ant__step(test, "does not come back from its DMA engine");
    }
}
