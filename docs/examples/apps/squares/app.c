/* make run APP_DIR=docs/examples/apps APP=squares HARTS=16 */
#include <antler/app.h>

enum { BLOCK = 256 };

static int64_t count;
static uint32_t *squares;

static const ant_parameter_t parameters[] = {
    {"count", "of squares", "1000 1000000", .integer = &count, .least = 1, .most = 1e9},
    {0},
};

static uint64_t plan(void) {
    return (uint64_t)count * sizeof *squares;
}

static void setup(void) {
    squares = ant_app_alloc((size_t)count, sizeof *squares);
    ant_app_output((ant_array_t){ANT_U32, (size_t)count, 1, squares});
}

/* Computes on the stack, which is in scratch, and stores by DMA. */
static void square_block(void *unused, size_t index) {
    uint32_t block[BLOCK];
    size_t first = index * BLOCK;
    size_t size = (size_t)count - first < BLOCK ? (size_t)count - first : BLOCK;
    (void)unused;
    for (size_t i = 0; i < size; i++)
        block[i] = (uint32_t)((first + i) * (first + i));
    ant_dma_copy(squares + first, block, size * sizeof *block);
}

static void run(void) {
    ant_fork(ANT_ALL_CLUSTERS, square_block, NULL, ((size_t)count + BLOCK - 1) / BLOCK);
}

static bool check(void) {
    bool right = squares[0] == 0;
    for (size_t i = 1; i < (size_t)count; i++)
        right &= squares[i] - squares[i - 1] == 2 * i - 1;
    ant_result_crc32("crc32", squares, (size_t)count * sizeof *squares);
    return right;
}

ANT_APP(squares, .summary = "the squares modulo 2^32", .parameters = parameters,
        .check_summary = "neighbours differ by the odd numbers", .plan = plan, .setup = setup,
        .run = run, .check = check);
