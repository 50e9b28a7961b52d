#include "apps/helpers/scratch.h"

#include "apps/harness/harness.h"
#include "apps/helpers/collective.h"

void *scratch_or_dram(size_t size) {
    void *buffer = ant_alloc(ANT_CLUSTER, size);
    if (buffer)
        return buffer;
    ant_atomic_store(&harness.spilled, size);
    if (!(buffer = ant_alloc(ANT_DRAM, size)))
        ant_app_refuse("there is no room for a buffer of %zu bytes; raise SCRATCH or RAM", size);
    return buffer;
}

static void find_min_free(void *result) {
    size_t bytes = min_of_clusters(ant_heap_info(ANT_CLUSTER).available);
    if (ant_cluster() == 0)
        *(size_t *)result = bytes;
}

size_t min_free_scratch(void) {
    size_t bytes = 0;
    ant_on_clusters(find_min_free, &bytes);
    return bytes;
}
