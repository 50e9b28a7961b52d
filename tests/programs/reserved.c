/* Fills every heap, twice over. Its arguments are the starts and ends of ranges that hold 0xa5,
 * and must keep it. Prints how many bytes the DRAM heap has, and its highest address. */
#include <antler.h>
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uintptr_t highest;

static void fill(ant_level_t level) {
    void **last = NULL;
    size_t used = ant_heap_info(level).used;
    size_t available = ant_heap_info(level).available;
    for (size_t size = available; size >= sizeof *last; size /= 3) {
        for (void **block; (block = ant_alloc(level, size)); last = block) {
            memset(block, 0x5b, size);
            *block = last;
            highest = (uintptr_t)block + size > highest ? (uintptr_t)block + size : highest;
        }
    }
    assert(ant_heap_info(level).size - ant_heap_info(level).used < 4096);
    for (void **next; last; last = next) {
        next = *last;
        ant_free(last);
    }
    assert(ant_heap_info(level).used == used);
}

int main(int argc, char **argv) {
    for (int round = 0; round < 2; round++) {
        fill(ANT_DRAM);
        fill(ANT_CLUSTER);
        fill(ANT_HART);
    }
    ant_free(ant_alloc(ANT_DRAM, ant_heap_info(ANT_DRAM).size - 64)); /* beyond any one run */
    for (int i = 1; i + 1 < argc; i += 2) {
        const uint8_t *end = (uint8_t *)strtoul(argv[i + 1], NULL, 0);
        for (const uint8_t *at = (uint8_t *)strtoul(argv[i], NULL, 0); at < end; at++)
            assert(*at == 0xa5);
    }
    printf("%lu %lu\n", (unsigned long)ant_heap_info(ANT_DRAM).size, (unsigned long)highest);
}
