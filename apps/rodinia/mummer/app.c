#include "apps/rodinia/mummer/mummer.h"

#include "apps/helpers/share.h"

/* The input's arrays. The last three pass on to the output, for the host to name the places. */
enum { REFERENCE, QUERIES, REFERENCE_STARTS, QUERY_STARTS, NAMES };

enum { BASES_PER_TASK = 1024, BASES_PER_MUTATION = 50 };

static struct mummer job;
static int64_t bases, queries, query_length, seed;
static ant_array_t starts[2];

static const ant_parameter_t parameters[] = {
    {"bases", "of the reference", "1024 65536 262144 1048576 2097152 4194304", .integer = &bases,
     .min = 1, .max = MUMMER_MAX_LETTERS, .from_input = true},
    {"queries", "sequences to look for", "16 4096 16384 50000 100000 200000", .integer = &queries,
     .min = 1, .max = MUMMER_MAX_LETTERS, .from_input = true},
    {"query_length", "bases of each", "100", .integer = &query_length, .min = 1,
     .max = MUMMER_MAX_LETTERS, .from_input = true},
    {"min_length", "of a match", "20", .integer = &job.min_length, .min = 1,
     .max = MUMMER_MAX_LETTERS},
    {"max_matches", "that DRAM has room for", "1024 1048576", .integer = &job.max_matches, .min = 1,
     .max = 1 << 30},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static size_t count_of(unsigned index, ant_type_t type) {
    const ant_array_t *given = ant_app_input(index, type);
    size_t count = given->rows * given->columns;
    if (!count || count > MUMMER_MAX_LETTERS)
        ant_app_refuse("a file has %lu letters and sequences; it must have 1 to %d",
                       (unsigned long)count, MUMMER_MAX_LETTERS);
    return count;
}

static void read(void) {
    job.reference.size = count_of(REFERENCE, ANT_U8);
    job.queries.size = count_of(QUERIES, ANT_U8);
    bases = (int64_t)job.reference.size - 1 - (int64_t)count_of(REFERENCE_STARTS, ANT_U32);
    queries = (int64_t)count_of(QUERY_STARTS, ANT_U32);
    query_length = ((int64_t)job.queries.size - 1) / queries - 1;
}

static uint64_t plan(void) {
    uint64_t bytes = (uint64_t)job.max_matches * sizeof *job.matches;
    if (!ant_app_input(REFERENCE, ANT_U8)) {
        if (queries * (query_length + 1) >= MUMMER_MAX_LETTERS)
            ant_app_refuse("queries x (query_length + 1) must be below %d", MUMMER_MAX_LETTERS);
        job.reference.size = (size_t)bases + 2;
        job.queries.size = (size_t)(queries * (query_length + 1)) + 1;
        bytes += job.reference.size + job.queries.size + (uint64_t)queries * sizeof(uint32_t);
    }
    return bytes + mummer_check_bytes(job.reference.size);
}

static void make_reference(void *unused, size_t task) {
    (void)unused;
    size_t end = smaller((task + 1) * BASES_PER_TASK, (size_t)bases);
    for (size_t i = task * BASES_PER_TASK; i < end; i++)
        job.reference.codes[1 + i] = ant_random((uint64_t)seed, i) % 4;
}

/* A piece of the reference, taken as a ring, with some bases changed. */
static void make_query(void *unused, size_t query) {
    (void)unused;
    size_t length = (size_t)query_length;
    size_t ring = (size_t)bases;
    size_t start = 1 + query * (length + 1);
    const uint8_t *reference = job.reference.codes + 1;
    uint8_t *codes = job.queries.codes + start;
    size_t from = (size_t)(ant_random((uint64_t)seed, ring + start + length) % ring);
    for (size_t i = 0; i < length; i++) {
        uint32_t draw = (uint32_t)ant_random((uint64_t)seed, ring + start + i);
        uint32_t change = draw % (3 * BASES_PER_MUTATION);
        codes[i] = (reference[(from + i) % ring] + (change < 3 ? change + 1 : 0)) % 4;
    }
    codes[length] = MUMMER_OTHER;
    ((uint32_t *)starts[1].data)[query] = (uint32_t)start;
}

static void generate(void) {
    static uint32_t reference_start = 1;
    size_t count = (size_t)queries;
    job.reference.codes = ant_app_alloc(job.reference.size, 1);
    job.queries.codes = ant_app_alloc(job.queries.size, 1);
    starts[0] = (ant_array_t){ANT_U32, 1, 1, &reference_start};
    starts[1] = (ant_array_t){ANT_U32, count, 1, ant_app_alloc(count, sizeof(uint32_t))};
    job.reference.codes[0] = job.reference.codes[bases + 1] = job.queries.codes[0] = MUMMER_OTHER;
    ant_fork(ANT_ALL_CLUSTERS, make_reference, NULL, divide_up((size_t)bases, BASES_PER_TASK));
    ant_fork(ANT_ALL_CLUSTERS, make_query, NULL, count);
}

static void take(struct mummer_text *text, unsigned index) {
    text->codes = ant_app_input(index, ANT_U8)->data;
    starts[index] = *ant_app_input(REFERENCE_STARTS + index, ANT_U32);
    if (text->codes[0] < MUMMER_OTHER || text->codes[text->size - 1] < MUMMER_OTHER)
        ant_app_refuse("the input's sequences lack their end marks");
}

static void setup(void) {
    job.matches = ant_app_alloc((size_t)job.max_matches, sizeof *job.matches);
    job.found = ant_app_alloc(1, sizeof *job.found); /* in a cache line of its own */
    if (ant_app_input(REFERENCE, ANT_U8)) {
        take(&job.reference, REFERENCE);
        take(&job.queries, QUERIES);
    } else {
        generate();
    }
}

static void run(void) {
    mummer_run(&job);

    const ant_array_t *names = ant_app_input(NAMES, ANT_U8);
    ant_app_output((ant_array_t){ANT_U32, ant_atomic_load(job.found), 3, job.matches});
    ant_app_output(starts[0]);
    ant_app_output(starts[1]);
    if (names)
        ant_app_output(*names);
}

static bool check(void) {
    return mummer_check(&job);
}

ANT_APP(mummer, .summary = "maximal exact matches of DNA, by a suffix array",
        .check_summary = "a search by hashing finds the same matches", .parameters = parameters,
        .input = "genomes", .output = "matches", .read = read, .plan = plan, .setup = setup,
        .run = run, .check = check);
