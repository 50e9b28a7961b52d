#include "apps/rodinia/nw/kernel.h"

enum { FIRST, SECOND, NAMES }; /* the input's arrays */

static struct nw job;

static const ant_parameter_t parameters[] = {
    {"rows", "letters of the first sequence", "64 1024 1536 2048 8192 16384", .integer = &job.rows,
     .min = 1, .max = NW_MAX_LETTERS, .from_input = true},
    {"cols", "letters of the second", "64 1024 1536 2048 8192 16384", .integer = &job.cols,
     .min = 1, .max = NW_MAX_LETTERS, .from_input = true},
    {"penalty", "for each letter that faces a gap", "10", .integer = &job.penalty,
     .max = NW_MAX_PENALTY},
    ANT_SEED_PARAMETER(job.seed),
    {0},
};

static int64_t length_of(unsigned sequence) {
    const ant_array_t *given = ant_app_input(sequence, ANT_U8);
    size_t letters = given->rows * given->columns;
    if (!letters || letters > NW_MAX_LETTERS)
        ant_app_refuse("sequence %u has %lu letters; it must have 1 to %d", sequence + 1,
                       (unsigned long)letters, NW_MAX_LETTERS);
    return (int64_t)letters;
}

static void read(void) {
    job.rows = length_of(FIRST);
    job.cols = length_of(SECOND);
}

static uint64_t plan(void) {
    return (uint64_t)round_up((size_t)job.rows, NW_PADDING) * nw_stride(&job) +
           (uint64_t)(job.rows + job.cols) * (1 + sizeof *job.pairs);
}

static uint8_t *letters_of(unsigned sequence, size_t count) {
    static const char amino_acids[] = "ARNDCQEGHILKMFPSTWYV";
    const ant_array_t *given = ant_app_input(sequence, ANT_U8);
    if (given)
        return given->data;
    uint8_t *letters = ant_app_alloc(count, 1);
    for (size_t i = 0; i < count; i++)
        letters[i] = amino_acids[ant_random((uint64_t)job.seed, 2 * i + sequence) % 20];
    return letters;
}

static void setup(void) {
    job.first = letters_of(FIRST, (size_t)job.rows);
    job.second = letters_of(SECOND, (size_t)job.cols);
    job.matrix = ant_app_alloc(round_up((size_t)job.rows, NW_PADDING), nw_stride(&job));
    job.pairs = ant_app_alloc((size_t)(job.rows + job.cols), sizeof *job.pairs);
}

static void run(void) {
    nw_fill(&job);
    nw_trace(&job);

    size_t length = (size_t)(job.rows + job.cols) - job.start;
    const ant_array_t *names = ant_app_input(NAMES, ANT_U8);
    ant_app_output((ant_array_t){ANT_U8, length, 2, job.pairs + job.start});
    if (names)
        ant_app_output(*names);
}

static bool check(void) {
    return nw_check(&job);
}

ANT_APP(nw, .summary = "global alignment of two sequences, a wavefront",
        .check_summary = "every cell obeys the recurrence, and the alignment has the last's score",
        .parameters = parameters, .input = "proteins", .output = "alignment", .read = read,
        .plan = plan, .setup = setup, .run = run, .check = check);
