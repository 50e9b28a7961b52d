#include "runtime/init/dram.h"

#include "runtime/lib/tlsf.h"

enum { LINE = 64, SMALLEST_HEAP = 1024 };

/* The reservations cut RAM into runs: run i lies below reservation i, and the last above them all.
 * Each is handed out from the bottom, and this is where its free part starts. */
static uintptr_t free_from[HAL_MAX_RESERVED + 1];

#define each_run(i) for (unsigned i = 0; (i) <= hal_reserved_count(); (i)++)

static uintptr_t run_start(unsigned run) {
    return run ? hal_machine.reserved[run - 1].end : hal_machine.ram_start;
}

static uintptr_t run_end(unsigned run) {
    return run < hal_reserved_count() ? hal_machine.reserved[run].start : hal_machine.ram_end;
}

/* Aligns the run's free part, and returns its size. */
static size_t room_in(unsigned run, size_t alignment, uintptr_t *start) {
    *start = (free_from[run] + alignment - 1) & -alignment;
    return free_from[run] <= *start && *start < run_end(run) ? run_end(run) - *start : 0;
}

static _Noreturn void out_of_ram(void) {
    size_t kib = (hal_machine.ram_end - hal_machine.ram_start) >> 10;
    if (hal_reserved_count())
        ant__refuse("%zu KiB of RAM is too little for the image, the scratch and the stacks: the "
                    "device tree's reservations leave at most %zu KiB in one piece",
                    kib, ant__dram_longest_run() >> 10);
    ant__refuse("%zu KiB of RAM is too little for the image, the scratch and the stacks", kib);
}

void ant__dram_init(void) {
    each_run (i)
        free_from[i] =
            run_start(i) > hal_machine.free_start ? run_start(i) : hal_machine.free_start;
}

void *ant__dram_take(uint64_t size, size_t alignment) {
    each_run (i) {
        uintptr_t start;
        size_t room = room_in(i, alignment, &start);
        if (room && size <= room) {
            free_from[i] = start + (size_t)size;
            return (void *)start;
        }
    }
    out_of_ram();
}

size_t ant__dram_longest_run(void) {
    size_t longest = 0;
    each_run (i)
        if (run_end(i) > hal_machine.free_start && run_end(i) - run_start(i) > longest)
            longest = run_end(i) - run_start(i);
    return longest;
}

struct heap *ant__dram_make_heap(void) {
    uintptr_t start;
    size_t total = 0;
    unsigned largest = 0;
    each_run (i) {
        total += room_in(i, LINE, &start);
        largest = room_in(i, LINE, &start) > room_in(largest, LINE, &start) ? i : largest;
    }
    size_t size = room_in(largest, LINE, &start);
    if (size < SMALLEST_HEAP)
        out_of_ram();
    struct heap *heap = ant__heap_create_for((void *)start, size, total);
    each_run (i)
        if (i != largest && (size = room_in(i, LINE, &start)))
            ant__heap_add(heap, (void *)start, size);
    return heap;
}
