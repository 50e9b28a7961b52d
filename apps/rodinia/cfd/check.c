/* The whole run again, face by face and in double precision.
 *
 * A violent flow can magnify rounding errors, but it also carries them to the cells nearby. So a
 * cell may differ by more than its own rounding explains only if a neighbour differs too. */
#include "apps/rodinia/cfd/cfd.h"

#include <float.h>
#include <math.h>

#include "apps/helpers/reduce.h"
#include "apps/helpers/share.h"

enum { CELLS_PER_TASK = 64 };

/* As parts of the cell's energy, which exceeds its other quantities. */
#define ROUNDING (4 * FLT_EPSILON) /* of a step */
#define MAX_ERROR 1e-3

enum { MAX_OVER_NEIGHBOUR = 8 };

#define MACH 1.2 /* of the far field */

struct gas {
    double u[CFD_CONSERVED], pressure, signal;
};

struct start {
    double u[CFD_CONSERVED], dt, areas[CFD_FACES];
};

struct replay {
    const struct cfd *job;
    size_t stage;
    struct gas far, *now, *next;
    struct start *starts;
};

static void complete(struct gas *gas) {
    const double *u = gas->u;
    double squared = (u[1] * u[1] + u[2] * u[2] + u[3] * u[3]) / (u[0] * u[0]);
    gas->pressure = (CFD_GAMMA - 1) * (u[4] - u[0] * squared / 2);
    gas->signal = sqrt(squared) + sqrt(CFD_GAMMA * gas->pressure / u[0]);
}

/* Gas that moves along x. Its density is gamma times its pressure, so sound has speed 1. */
static struct gas gas_with(double pressure, double mach) {
    double density = CFD_GAMMA * pressure;
    double energy = pressure / (CFD_GAMMA - 1) + density * mach * mach / 2;
    struct gas gas = {.u = {(float)density, (float)(density * mach), 0, 0, (float)energy}};
    complete(&gas);
    return gas;
}

static struct gas initial_gas(const struct cfd *job, size_t cell) {
    return job->start == CFD_BLAST ? gas_with(8 * cell < job->cells ? 2 : 1, 0) : gas_with(1, MACH);
}

static void flux_of(const struct gas *gas, const double *n, double *flux) {
    const double *u = gas->u;
    flux[0] = u[1] * n[0] + u[2] * n[1] + u[3] * n[2];
    double speed = flux[0] / u[0];
    for (size_t x = 0; x < 3; x++)
        flux[1 + x] = u[1 + x] * speed + gas->pressure * n[x];
    flux[4] = (u[4] + gas->pressure) * speed;
}

static void replay_cell(const struct replay *replay, size_t index) {
    const struct cfd_cell *cell = &replay->job->mesh[index];
    const struct gas *own = &replay->now[index];
    struct start *start = &replay->starts[index];
    double out[CFD_CONSERVED] = {0};
    double area = 0;

    for (size_t f = 0; f < CFD_FACES; f++) {
        const struct cfd_face *face = &cell->faces[f];
        const double n[3] = {face->normal[0], face->normal[1], face->normal[2]};
        if (replay->stage == 0)
            start->areas[f] = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
        area += start->areas[f];
        if (face->neighbour == CFD_WALL) {
            for (size_t x = 0; x < 3; x++)
                out[1 + x] += own->pressure * n[x];
            continue;
        }
        const struct gas *other =
            face->neighbour == CFD_FAR ? &replay->far : &replay->now[face->neighbour];
        double mine[CFD_CONSERVED];
        double theirs[CFD_CONSERVED];
        flux_of(own, n, mine);
        flux_of(other, n, theirs);
        double damping = CFD_DAMPING * start->areas[f] * (own->signal + other->signal);
        for (size_t k = 0; k < CFD_CONSERVED; k++)
            out[k] += (mine[k] + theirs[k]) / 2 - damping * (other->u[k] - own->u[k]);
    }

    size_t stages_left = CFD_STAGES - replay->stage % CFD_STAGES;
    if (stages_left == CFD_STAGES) {
        __builtin_memcpy(start->u, own->u, sizeof start->u);
        start->dt = replay->job->dt > 0 ? replay->job->dt : cell->volume / (own->signal * area);
    }
    double factor = start->dt / ((double)stages_left * cell->volume);
    for (size_t k = 0; k < CFD_CONSERVED; k++)
        replay->next[index].u[k] = start->u[k] - factor * out[k];
    complete(&replay->next[index]);
}

static void replay_cells(void *argument, size_t task) {
    const struct replay *replay = argument;
    size_t end = smaller((task + 1) * CELLS_PER_TASK, replay->job->cells);
    for (size_t cell = task * CELLS_PER_TASK; cell < end; cell++)
        replay_cell(replay, cell);
}

static const struct gas *replay_all(const struct cfd *job) {
    struct replay replay = {job, .far = gas_with(1, MACH),
                            .now = ant_app_alloc(job->cells, sizeof(struct gas)),
                            .next = ant_app_alloc(job->cells, sizeof(struct gas)),
                            .starts = ant_app_alloc(job->cells, sizeof(struct start))};
    for (size_t cell = 0; cell < job->cells; cell++)
        replay.now[cell] = initial_gas(job, cell);
    for (; replay.stage < job->steps * CFD_STAGES; replay.stage++) {
        ant_fork(ANT_ALL_CLUSTERS, replay_cells, &replay, divide_up(job->cells, CELLS_PER_TASK));
        struct gas *old = replay.now;
        replay.now = replay.next;
        replay.next = old;
    }
    return replay.now;
}

uint64_t cfd_check_bytes(size_t cells) {
    return (uint64_t)cells * (2 * sizeof(struct gas) + sizeof(struct start));
}

static double error_of(const struct cfd *job, const struct gas *wanted, size_t cell) {
    double error = 0;
    for (size_t k = 0; k < CFD_CONSERVED; k++)
        error = max_or_nan(error, fabs(job->out[cell].state.u[k] - wanted[cell].u[k]));
    return error / fabs(wanted[cell].u[CFD_ENERGY]);
}

static bool state_is_right(const struct cfd *job, const struct gas *wanted, size_t cell) {
    double tolerance = (double)(job->steps + 16) * ROUNDING;
    double error = error_of(job, wanted, cell);
    for (size_t f = 0; f < CFD_FACES && error > tolerance; f++) {
        int32_t neighbour = job->mesh[cell].faces[f].neighbour;
        if (neighbour >= 0 && (size_t)neighbour != cell)
            tolerance =
                fmax(tolerance, MAX_OVER_NEIGHBOUR * error_of(job, wanted, (size_t)neighbour));
    }
    return error <= fmin(tolerance, MAX_ERROR);
}

/* The pressure and the other values that the kernel stores beside a state. */
static bool follows_from_state(const struct cfd_gas *got) {
    const float *u = got->state.u;
    double density = u[CFD_DENSITY];
    double squared = ((double)u[1] * u[1] + (double)u[2] * u[2] + (double)u[3] * u[3]) / density;
    double pressure = (CFD_GAMMA - 1) * (u[CFD_ENERGY] - squared / 2);
    double signal = sqrt(squared / density) + sqrt(CFD_GAMMA * got->pressure / density);
    return fabs(got->pressure - pressure) <= ROUNDING * u[CFD_ENERGY] &&
           fabs(got->signal - signal) <= 2 * ROUNDING * signal &&
           fabs(got->per_density * density - 1) <= ROUNDING;
}

bool cfd_check(const struct cfd *job) {
    const struct gas *wanted = replay_all(job);
    const struct cfd_gas *got = job->out;
    bool right = true;
    double mass = 0;
    double initial_mass = 0;
    double min = INFINITY;
    double max = 0;
    for (size_t cell = 0; cell < job->cells; cell++) {
        const float *u = got[cell].state.u;
        double volume = job->mesh[cell].volume;
        right &= state_is_right(job, wanted, cell) && follows_from_state(&got[cell]);
        mass += volume * u[CFD_DENSITY];
        initial_mass += volume * initial_gas(job, cell).u[CFD_DENSITY];
        min = fmin(min, u[CFD_DENSITY]);
        max = fmax(max, u[CFD_DENSITY]);
    }
    ant_result_integer("cells", (int64_t)job->cells);
    ant_result_real("mass", mass);
    ant_result_real("mass_drift", mass / initial_mass - 1);
    ant_result_real("min_density", min);
    ant_result_real("max_density", max);
    return right;
}
