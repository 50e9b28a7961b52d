/* The atomics: each gives the right values, and none loses an update to another. */
#include "runtime/init/selftest/lockstep.h"

enum { ROUNDS = 32, ROUNDS_ON_HOST_TIME = 1 << 17 };

static const char stuck[] = "does not come back from an atomic: is its lock ever free?";

static void check_values(void) {
    static hal_word_t word;
    const hal_word_t top = ~(UINTPTR_MAX >> 1);
    hal_store(&word, 1);
    ant__expect(hal_swap(&word, top) == 1 && hal_load(&word) == top, "finds hal_swap wrong");
    ant__expect(hal_fetch_add(&word, 3) == top && hal_load(&word) == top + 3,
                "finds hal_fetch_add wrong");
    ant__expect(hal_fetch_or(&word, 6) == top + 3 && hal_load(&word) == top + 7,
                "finds hal_fetch_or wrong");
    ant__expect(hal_fetch_and(&word, 13) == top + 7 && hal_load(&word) == 5,
                "finds hal_fetch_and wrong");
    ant__expect(hal_compare_swap(&word, 4, 9) == 5 && hal_load(&word) == 5 &&
                    hal_compare_swap(&word, 5, 9) == 5 && hal_load(&word) == 9,
                "finds hal_compare_swap wrong");
}

/* Not on the coordinator, if there is another hart: an atomic may never return. */
void ant__check_atomics_alone(struct lockstep *test) {
    if (hal_self->index == (test->coordinator + 1) % hal_machine.hart_count)
        check_values();
    ant__step(test, stuck);
}

static hal_word_t added, swapped, compared, bits;

/* What each hart believes that it has added to those words. */
static struct totals { hal_word_t added, swapped, compared; } hart_totals[HAL_MAX_HARTS];

static struct totals contend(unsigned rounds) {
    unsigned me = hal_self->index;
    hal_word_t bit = me < 8 * sizeof bit ? (hal_word_t)1 << me : 0;
    struct totals totals = {0};
    while (totals.added < rounds) {
        hal_fetch_add(&added, 1);
        hal_word_t mine = ++totals.added * (2 * me + 1);
        totals.swapped += mine - hal_swap(&swapped, mine);
        /* One try, so that the work is bounded. */
        hal_word_t seen = hal_load(&compared);
        totals.compared += hal_compare_swap(&compared, seen, seen + 1) == seen;
        ant__expect(!(hal_fetch_or(&bits, bit) & bit) && (hal_fetch_and(&bits, ~bit) & bit) == bit,
                    "has lost a bit to another's hal_fetch_or or hal_fetch_and");
    }
    return totals;
}

void ant__check_atomics_together(struct lockstep *test) {
    /* An emulator's harts meet in one word only by chance. */
    unsigned rounds =
        ant__is_on_host_time() ? ROUNDS_ON_HOST_TIME / hal_machine.hart_count : ROUNDS;
    hart_totals[hal_self->index] = contend(rounds);
    ant__step(test, stuck);
    if (ant__is_coordinator(test)) {
        struct totals all = {0};
        for (const struct totals *each = hart_totals; each < hart_totals + hal_machine.hart_count;
             each++) {
            all.added += each->added;
            all.swapped += each->swapped;
            all.compared += each->compared;
        }
        ant__expect(hal_load(&added) == all.added, "finds that hal_fetch_add has lost updates");
        ant__expect(hal_load(&swapped) == all.swapped, "finds that hal_swap has lost updates");
        ant__expect(hal_load(&compared) == all.compared,
                    "finds that two calls of hal_compare_swap have both won");
    }
    ant__step(test, stuck);
}
