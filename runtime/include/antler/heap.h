/* The three levels of heap. Any hart may free any block. malloc() draws on the DRAM heap, through a
 * cache for each hart. Every call takes constant time, apart from waiting for the heap's lock, and
 * from emptying those caches: before DRAM refuses a request, and for ant_heap_info(ANT_DRAM). */
#ifndef ANTLER_HEAP_H
#define ANTLER_HEAP_H

#include <stddef.h>

typedef enum {
    ANT_HART,    /* the caller's own part of its cluster's scratch: 8 KiB, less if that is small */
    ANT_CLUSTER, /* the rest of the caller's cluster's scratch */
    ANT_DRAM,
} ant_level_t;

/* What a block costs beyond its size, at most, and how ant_alloc() aligns it. */
#define ANT_HEAP_OVERHEAD 48
#define ANT_HEAP_ALIGNMENT 16

/* These return NULL if the heap has no room. The alignment is a power of two. */
void *ant_alloc(ant_level_t level, size_t size) __attribute__((malloc));
void *ant_alloc_aligned(ant_level_t level, size_t size, size_t alignment) __attribute__((malloc));
void *ant_alloc_in(unsigned cluster, size_t size) __attribute__((malloc));

void ant_free(void *block);

typedef struct {
    size_t size;      /* these three count the blocks' headers */
    size_t used;      /* now */
    size_t peak;      /* at most, since boot */
    size_t available; /* an ant_alloc() of this much would succeed now */
} ant_heap_info_t;

ant_heap_info_t ant_heap_info(ant_level_t level);

#endif
