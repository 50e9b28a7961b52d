/* `target` on the host, leagues of teams, and allocators. */
#include "conformance.h"

static void target(void) {
    int copied[3] = {1, 2, 3};
    int result = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp target firstprivate(copied) map(result) nowait depend(out : result)
        result = copied[2]++ * 100 + omp_get_level() * 10 + omp_is_initial_device();
        copied[2] = 7;
#pragma omp target update from(result) depend(in : result)
        SHOW(result + 1000 * copied[2]);
    }
#pragma omp target data map(result)
#pragma omp target teams distribute parallel for num_teams(3) reduction(+ : result)
    for (int i = 0; i < 30; i++)
        result += i * omp_get_num_teams() + omp_get_team_num();
    SHOW(result);
}

static void league(void) {
    int sizes[2];
#pragma omp teams num_teams(2) thread_limit(3)
#pragma omp parallel num_threads(8)
#pragma omp master
    sizes[omp_get_team_num()] = omp_get_num_threads() * 10 + omp_get_thread_limit();
    SHOW(sizes[0] * 100 + sizes[1]);
    SHOW(omp_get_num_teams());
}

static void device_memory(void) {
    int host = omp_get_initial_device();
    char *from = omp_target_alloc(12, host);
    char to[] = "............";
    omp_target_memcpy(from, "-abcdefghijkl", 12, 0, 1, host, host);
    omp_target_memcpy_rect(to, from, 1, 2, (size_t[]){2, 2}, (size_t[]){1, 0}, (size_t[]){0, 2},
                           (size_t[]){4, 3}, (size_t[]){3, 4}, host, host);
    puts(to);
    SHOW(omp_target_memcpy(to, from, 1, 0, 0, host + 1, host) != 0);
    omp_target_free(from, host);
}

static void allocators(void) {
    omp_alloctrait_t traits[] = {
        {omp_atk_alignment, 256}, {omp_atk_pool_size, 4096}, {omp_atk_fallback, omp_atv_null_fb}};
    omp_allocator_handle_t pool = omp_init_allocator(omp_default_mem_space, 3, traits);
    char *block = omp_calloc(1000, 2, pool);
    SHOW((size_t)block % 256 + block[1999]);
    SHOW(omp_alloc(3000, pool) == NULL);
    block[5] = 9;
    block = omp_realloc(block, 1000, pool, pool);
    SHOW(block[5]);
    omp_free(block, pool);
    omp_destroy_allocator(pool);
    SHOW(omp_init_allocator(omp_default_mem_space, 1, &(omp_alloctrait_t){omp_atk_alignment, 3}));

    int sum = 0;
    int own = 4;
#pragma omp parallel num_threads(3) firstprivate(own) allocate(omp_low_lat_mem_alloc : own)        \
    reduction(+ : sum)
    sum = own + omp_get_thread_num();
    SHOW(sum);
}

void devices(void) {
    target();
    league();
    device_memory();
    allocators();
}
