/* Sizes whose arithmetic wraps round to something small. Without an argument, all that can fail
 * must do so. An argument names a call that has to stop the run. */
#include <antler.h>
#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static volatile size_t half = SIZE_MAX / 2 + 1, all = SIZE_MAX;
static char from[64] = "abcd", to[64];
static void *volatile block;

static void *nothing(void *unused) {
    return unused;
}

static void combine(void *into, const void *other, size_t count) {
    (void)into, (void)other, (void)count;
}

static void allocations_fail(size_t size) {
    assert(!(block = malloc(size)) && !(block = calloc(size / 2 + 2, 4)));
    assert(!(block = memalign(64, size)) && !(block = memalign(half, 8)));
    assert(!ant_alloc(ANT_HART, size) && !ant_alloc_aligned(ANT_CLUSTER, size, 64));
    assert(!ant_mailbox_create(0, size) && !ant_mailbox_create(0, size / 32 + 2));
    assert(!ant_thread_create(ANT_THIS_HART, nothing, NULL, size));
    assert(!(block = omp_aligned_alloc(64, size, omp_default_mem_alloc)));
    assert(!(block = omp_calloc(size / 2 + 2, 4, omp_low_lat_mem_alloc)));

    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert(pthread_attr_setstacksize(&attributes, size) ||
           pthread_create(&thread, &attributes, nothing, NULL));
}

static int copy_rectangle(size_t columns, size_t offset, size_t extent) {
    int host = omp_get_initial_device();
    return omp_target_memcpy_rect(to, from, 2, 2, (size_t[]){2, columns}, (size_t[]){0, offset},
                                  (size_t[]){0, 0}, (size_t[]){2, extent}, (size_t[]){2, 2}, host,
                                  host);
}

int main(int argc, char **argv) {
    const char *call = argv[argc - 1];
    if (strcmp(call, "reduce") == 0)
        ant_reduce(0, to, half + 1, 2, combine);
    if (strcmp(call, "reduce-all") == 0)
        ant_reduce_all(to, half, 4, combine);
    if (strcmp(call, "stride") == 0)
        ant_dma_copy_strided(to, half / 2, from, 1, 1, 5);
    if (strcmp(call, "rows") == 0)
        ant_dma_copy_strided(to, 0, from, 0, 4, half);
    if (strcmp(call, "bytes") == 0)
        ant_dma_copy(to, from, all);
    if (strcmp(call, "backwards") == 0) {
        ant_dma_copy_strided(to + 3, -(size_t)1, from, 1, 1, 4);
        return strcmp(to, "dcba") != 0;
    }

    allocations_fail(half);
    allocations_fail(all - 40);
    allocations_fail(all);
    assert(copy_rectangle(2, 0, 2) == 0);
    assert(copy_rectangle(half + 1, 0, 2) == EINVAL);
    assert(copy_rectangle(1, half, 2) == EINVAL);
    assert(copy_rectangle(1, 0, half) == EINVAL);
}
