#include "apps/rodinia/cfd/cfd.h"

static struct cfd job;
static struct cfd_box box;
static int64_t steps;
static double dt;

static const ant_parameter_t parameters[] = {
    {"nx", "cubes along the flow; a cube has six cells", "3 11 17 26 34 50",
     .integer = &box.cubes[0], .min = 1, .max = 4096, .from_input = true},
    {"ny", "cubes across it", "2 11 17 25 34 50", .integer = &box.cubes[1], .min = 1, .max = 4096,
     .from_input = true},
    {"nz", "cubes from the floor up", "2 11 17 25 34 50", .integer = &box.cubes[2], .min = 1,
     .max = 4096, .from_input = true},
    {"boundary", "walls on the floor, nowhere, or all round", "channel", .choice = &box.boundary,
     .choices = "channel open closed", .from_input = true},
    {"start", "the far field's flow, or a blast in still gas", "uniform", .choice = &job.start,
     .choices = "uniform blast"},
    {"steps", "of three stages each", "2 10 30 100", .integer = &steps, .min = 1, .max = 1e6},
    {"dt", "one time step for all cells; 0 gives each its own", "0", .real = &dt, .max = 1e9},
    ANT_SEED_PARAMETER(box.seed),
    {0},
};

static void read(void) {
    if (ant_app_input(0, ANT_U32)->columns != sizeof *job.mesh / sizeof(uint32_t))
        ant_app_refuse("the input is not a mesh");
    box = (struct cfd_box){.boundary = box.boundary};
}

static uint64_t plan(void) {
    const ant_array_t *given = ant_app_input(0, ANT_U32);
    int64_t cells = given ? (int64_t)given->rows : 6 * box.cubes[0] * box.cubes[1] * box.cubes[2];
    if (!cells || cells > CFD_MAX_CELLS)
        ant_app_refuse("the mesh has %lld cells; it must have 1 to %d", (long long)cells,
                       CFD_MAX_CELLS);
    job.cells = (size_t)cells;
    job.steps = (size_t)steps;
    job.dt = (float)dt;
    size_t each = (given ? 0 : sizeof *job.mesh) + sizeof *job.step_data + 2 * sizeof **job.gas;
    return (uint64_t)cells * each + cfd_check_bytes(job.cells);
}

static void inspect(void *unused, size_t cell) {
    (void)unused;
    for (size_t face = 0; face < CFD_FACES; face++) {
        int32_t neighbour = job.mesh[cell].faces[face].neighbour;
        if (neighbour < CFD_FAR || neighbour >= (int32_t)job.cells)
            ant_app_refuse("cell %lu has a neighbour outside the mesh", (unsigned long)cell + 1);
    }
}

static void setup(void) {
    const ant_array_t *given = ant_app_input(0, ANT_U32);
    job.mesh = given ? given->data : ant_app_alloc(job.cells, sizeof *job.mesh);
    job.step_data = ant_app_alloc(job.cells, sizeof *job.step_data);
    job.gas[0] = ant_app_alloc(job.cells, sizeof **job.gas);
    job.gas[1] = ant_app_alloc(job.cells, sizeof **job.gas);
    job.out = job.gas[job.steps * CFD_STAGES % 2];
    if (given)
        ant_fork(ANT_ALL_CLUSTERS, inspect, NULL, job.cells);
    else
        cfd_make_mesh(&box, job.mesh);
    ant_app_output((ant_array_t){ANT_F32, job.cells, sizeof **job.gas / sizeof(float), job.out});
}

static void run(void) {
    cfd_run(&job);
}

static bool check(void) {
    return cfd_check(&job);
}

ANT_APP(cfd, .summary = "the Euler equations on an unstructured mesh",
        .check_summary = "every cell agrees with a plain version in double precision",
        .parameters = parameters, .input = "mesh", .output = "flow", .read = read, .plan = plan,
        .setup = setup, .run = run, .check = check);
