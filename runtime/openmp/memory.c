/* The runtime's own memory. Each seat keeps the blocks that it has used, so that in a steady state
 * no task or loop takes a heap's lock. */
#include <string.h>

#include "runtime/memory/heap.h"
#include "runtime/openmp/openmp.h"

static void *allocate(unsigned hart, size_t size) {
    void *memory = ant__alloc_sparingly(ant__hart(hart)->cluster, size);
    if (!memory && !(memory = ant_alloc(ANT_DRAM, size)))
        ant_panic("OpenMP has no room for %zu bytes", size);
    return memory;
}

void *ant__omp_allocate(unsigned hart, size_t size) {
    return memset(allocate(hart, size), 0, size);
}

static struct spare *take_returned(struct stock *stock) {
    /* Acquire: the givers are done with them. */
    return (struct spare *)hal_swap(&stock->returned, 0);
}

struct spare *ant__omp_restock(struct stock *stock, size_t size) {
    if (hal_load(&stock->returned))
        return take_returned(stock);
    struct spare *spare = allocate(ant_hart(), sizeof *spare + size);
    *spare = (struct spare){.home = stock};
    return spare;
}

void ant__omp_give(void *block) {
    struct spare *spare = (struct spare *)block - 1;
    struct stock *home = spare->home;
    if ((uintptr_t)home - (uintptr_t)ant__omp_seat < sizeof(struct seat)) {
        give_own_block(home, block);
        return;
    }
    for (hal_word_t seen = hal_load(&home->returned), first = ~seen; seen != first;) {
        first = seen;
        spare->next = (struct spare *)first;
        seen = hal_compare_swap(&home->returned, first, (hal_word_t)spare);
    }
}

static void free_all(struct spare *spare) {
    for (struct spare *next; spare; spare = next) {
        next = spare->next;
        ant_free(spare);
    }
}

void ant__omp_empty_stock(struct stock *stock) {
    free_all(stock->spares);
    free_all(take_returned(stock));
}
