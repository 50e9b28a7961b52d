/* What a soft core does differently from QEMU. The argument chooses. */
#include <antler.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 50 };

static uintptr_t words[2];
static volatile uintptr_t crooked = 1;

static void load_crookedly(void *unused) {
    (void)unused;
    words[0] = *(volatile uintptr_t *)((char *)words + crooked);
}

static ant_atomic_t cell, taken;

/* Hart 0 stores into a word that the others swap back and forth without a change. If a store could
 * fall between the halves of a swap, it would be lost. */
static void store_among_swaps(void *unused) {
    (void)unused;
    while (ant_hart() != 0 && ant_atomic_add(&cell, 0) < ROUNDS)
        continue;
    for (uintptr_t round = 1; ant_hart() == 0 && round <= ROUNDS; round++) {
        ant_atomic_store(&cell, round);
        for (volatile uintptr_t pause = 0; pause < round % 7; pause++)
            continue;
        if (ant_atomic_add(&cell, 0) != round)
            ant_panic("a store was lost");
        ant_atomic_add(&taken, 1);
    }
}

int main(int argc, char **argv) {
    const char *what = argc > 1 ? argv[1] : "";
    if (strcmp(what, "misaligned") == 0)
        ant_on_all(load_crookedly, NULL);
    if (strcmp(what, "misaligned-atomic") == 0)
        ant_atomic_add((ant_atomic_t *)((char *)words + crooked), 1);
    if (strcmp(what, "stray") == 0)
        return *(volatile int *)(0x20000000 * crooked);

    ant_on_all(store_among_swaps, NULL);
    for (int byte = 0; byte < 256; byte++)
        putchar(byte);
    return (int)ant_atomic_load(&taken);
}
