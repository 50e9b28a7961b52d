#include "apps/calxeda/nbody/nbody.h"
#include "apps/helpers/measure.h"
#include "apps/helpers/random.h"

#define MAX_BODIES (1 << 20)
#define MAX_GROUP 512 /* on every board: a group ends with its cluster */

enum { COLUMNS = sizeof(struct nbody_body) / sizeof(float), FLOPS_PER_PAIR = 18 };

static int64_t bodies, steps, nblock, nthread, tune, seed;
static int nmulti_log2, nunroll_log2;
static double dt, softening;
static struct nbody_step first;
static struct nbody_tuning tuning;
static uint64_t cycles;

static const ant_parameter_t parameters[] = {
    {"bodies", "that pull each other", "24 4096 8192 16384 32768 65536", .integer = &bodies,
     .min = 1, .max = MAX_BODIES, .from_input = true},
    {"steps", "in time", "2 1", .integer = &steps, .min = 1, .max = 1e6},
    {"dt", "the length of a step", "0.01", .real = &dt, .min = 1e-9, .max = 1e6},
    {"softening", "a length, below which gravity fades", "0.05", .real = &softening, .min = 1e-6,
     .max = 1e6},
    {"nmulti", "bodies that a hart moves at once", "4", .choice = &nmulti_log2, .choices = "1 2 4"},
    {"nunroll", "pulls on each in a turn of the inner loop", "4", .choice = &nunroll_log2,
     .choices = "1 2 4"},
    {"nblock", "bodies that a group fetches at once", "256", .integer = &nblock, .min = 1,
     .max = MAX_BODIES},
    {"nthread", "harts to a group", "16", .integer = &nthread, .min = 1, .max = MAX_GROUP},
    {"tune", "1 searches for better values of those four, and runs with them", "0",
     .integer = &tune, .max = 1},
    {"placement", "by a call, a remote call to this cluster or to another, or everywhere", "all",
     .choice = &first.placement, .choices = "direct local remote all"},
    ANT_SEED_PARAMETER(seed),
    {0},
};

static void read(void) {
    const ant_array_t *given = ant_app_input(0, ANT_F32);
    if (given->columns != COLUMNS)
        ant_app_refuse("a body must have %d numbers, not %zu", COLUMNS, given->columns);
    if (given->rows < 1 || given->rows > MAX_BODIES)
        ant_app_refuse("the input has %zu bodies; it must have 1 to %d", given->rows, MAX_BODIES);
    bodies = (int64_t)given->rows;
}

static uint64_t plan(void) {
    return (uint64_t)bodies * ((uint64_t)(steps + 1) * sizeof(struct nbody_body) + sizeof(double));
}

/* A cube of side 2 and of mass about 1, too slow to hold itself up. */
static void generate(void *state, size_t i) {
    struct nbody_body *body = (struct nbody_body *)state + i;
    body->mass = (0.5F + random_float(seed, COLUMNS * i)) / (float)first.bodies;
    for (size_t axis = 0; axis < 3; axis++) {
        body->at[axis] = 2 * random_float(seed, COLUMNS * i + 1 + axis) - 1;
        body->velocity[axis] = (random_float(seed, COLUMNS * i + 4 + axis) - 0.5F) / 2;
    }
}

static void check_placement(void) {
    bool apart = ant_cluster() >= ant_clusters();
    if (apart && (first.placement == NBODY_DIRECT || first.placement == NBODY_LOCAL))
        ant_app_refuse("that placement computes in the caller's cluster, and so cannot go with "
                       "IO_HARTS; choose remote or all");
    if (!apart && first.placement == NBODY_REMOTE && ant_clusters() == 1)
        ant_app_refuse("placement=remote needs another cluster: raise HARTS or CLUSTERS");
}

static struct nbody_body *last_state(void) {
    return first.to + (size_t)(steps - 1) * first.bodies;
}

static void setup(void) {
    check_placement();
    const ant_array_t *given = ant_app_input(0, ANT_F32);
    size_t count = first.bodies = first.sources = (size_t)bodies;
    struct nbody_body *start = given ? given->data : ant_app_alloc(count, sizeof *start);
    if (!given)
        ant_fork(ANT_ALL_CLUSTERS, generate, start, count);
    first.from = start;
    first.to = ant_app_alloc((size_t)steps, count * sizeof *start);
    first.physics = (struct nbody_physics){(float)dt, (float)(softening * softening)};
    first.setting = (struct nbody_setting){
        {1U << nmulti_log2, 1U << nunroll_log2, (size_t)nblock, (size_t)nthread}};
    if (!ant_app_given("nblock")) {
        nbody_fit_blocks(&first);
        nblock = (int64_t)first.setting.of[NBODY_NBLOCK];
    }
    if (tune)
        tuning = nbody_tune(&first);
    ant_app_output((ant_array_t){ANT_F32, count, COLUMNS, last_state()});
}

static void run(void) {
    uint64_t start = ant_cycles();
    struct nbody_step step = first;
    for (int64_t i = 0; i < steps; i++, step.from = step.to, step.to += step.bodies)
        if (!nbody_step(&step))
            ant_app_refuse("too little scratch for two blocks a group: lower nblock, or raise "
                           "nthread or SCRATCH");
    cycles = cycles_since(start);
}

static void report_speed(const char *name, int64_t taken, uint64_t time) {
    double flops = FLOPS_PER_PAIR * (double)(bodies * bodies * taken);
    result_rounded(name, millions_a_second(flops / (double)time));
}

static void report_tuning(void) {
    static const char *const names[] = {"best_nmulti", "best_nunroll", "best_nblock",
                                        "best_nthread"};
    report_speed("default_mflops", 1, tuning.given);
    report_speed("best_mflops", 1, tuning.best);
    for (size_t knob = 0; knob < NBODY_KNOBS; knob++)
        ant_result_integer(names[knob], (int64_t)first.setting.of[knob]);
    ant_result_integer("trials", tuning.trials);
}

static bool check(void) {
    bool right = nbody_check(&first, (size_t)steps);
    report_speed("mflops", steps, cycles);
    if (tune)
        report_tuning();
    if (right)
        nbody_report_drift(&first, last_state());
    ant_result_crc32("crc32", last_state(), first.bodies * sizeof *first.to);
    return right;
}

ANT_APP(
    nbody, .summary = "gravity between all pairs of bodies, with a tuner",
    .check_summary = "in each step, every body's move, the total momentum, and some forces exactly",
    .parameters = parameters, .input = "bodies", .output = "bodies", .read = read, .plan = plan,
    .setup = setup, .run = run, .check = check);
