/* The runtime's own memory. Each thread keeps the blocks that it has used, so that in a steady
 * state no task or loop takes a heap's lock. */
#include <string.h>

#include "runtime/memory/heap.h"
#include "runtime/openmp/openmp.h"

static void *allocate(unsigned hart, size_t size) {
    void *memory = ant__alloc_near(ant__hart(hart), size);
    if (!memory)
        ant_panic("OpenMP has no room for %zu bytes", size);
    return memory;
}

void *ant__omp_allocate(unsigned hart, size_t size) {
    return memset(allocate(hart, size), 0, size);
}

static struct free_block *take_returned(struct free_list *list) {
    /* Acquire: the other threads are done with them. */
    return (struct free_block *)hal_swap(&list->returned, 0);
}

struct free_block *ant__omp_refill(struct free_list *list, size_t size) {
    if (hal_load(&list->returned))
        return take_returned(list);
    struct free_block *header = allocate(ant_hart(), sizeof *header + size);
    *header = (struct free_block){.home = list};
    return header;
}

void ant__omp_give(void *block) {
    struct free_block *header = (struct free_block *)block - 1;
    struct free_list *home = header->home;
    if ((uintptr_t)home - (uintptr_t)ant__omp_current < sizeof(struct omp_thread)) {
        give_own_block(home, block);
        return;
    }
    for (hal_word_t seen = hal_load(&home->returned), first = ~seen; seen != first;) {
        first = seen;
        header->next = (struct free_block *)first;
        seen = hal_compare_swap(&home->returned, first, (hal_word_t)header);
    }
}

static void free_all(struct free_block *header) {
    for (struct free_block *next; header; header = next) {
        next = header->next;
        ant_free(header);
    }
}

void ant__omp_empty_free_list(struct free_list *list) {
    free_all(list->blocks);
    free_all(take_returned(list));
}
