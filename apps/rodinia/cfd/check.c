/* The whole run again, face by face and in double precision. */
#include "apps/rodinia/cfd/cfd.h"

#include <math.h>

#include "apps/helpers/share.h"

enum { CELLS_A_TASK = 64 };

/* As a part of the cell's energy, which exceeds its other quantities. */
#define TOLERANCE 1e-3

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

static struct gas widened(struct cfd_state state) {
    struct gas gas = {.u = {state.u[0], state.u[1], state.u[2], state.u[3], state.u[4]}};
    complete(&gas);
    return gas;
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
    size_t end = smaller((task + 1) * CELLS_A_TASK, replay->job->cells);
    for (size_t cell = task * CELLS_A_TASK; cell < end; cell++)
        replay_cell(replay, cell);
}

static const struct gas *replay_all(const struct cfd *job) {
    struct replay replay = {job, .far = widened(CFD_FAR_FIELD),
                            .now = ant_app_alloc(job->cells, sizeof(struct gas)),
                            .next = ant_app_alloc(job->cells, sizeof(struct gas)),
                            .starts = ant_app_alloc(job->cells, sizeof(struct start))};
    for (size_t cell = 0; cell < job->cells; cell++)
        replay.now[cell] = widened(cfd_initial(job, cell));
    for (; replay.stage < job->steps * CFD_STAGES; replay.stage++) {
        ant_fork(ANT_ALL_CLUSTERS, replay_cells, &replay, divide_up(job->cells, CELLS_A_TASK));
        struct gas *spent = replay.now;
        replay.now = replay.next;
        replay.next = spent;
    }
    return replay.now;
}

uint64_t cfd_check_bytes(size_t cells) {
    return (uint64_t)cells * (2 * sizeof(struct gas) + sizeof(struct start));
}

bool cfd_check(const struct cfd *job) {
    const struct gas *wanted = replay_all(job);
    const struct cfd_gas *got = cfd_final(job);
    bool right = true;
    double mass = 0;
    double initial_mass = 0;
    double least = INFINITY;
    double most = 0;
    for (size_t cell = 0; cell < job->cells; cell++) {
        const float *u = got[cell].state.u;
        double volume = job->mesh[cell].volume;
        for (size_t k = 0; k < CFD_CONSERVED; k++)
            right &= fabs(u[k] - wanted[cell].u[k]) <= TOLERANCE * wanted[cell].u[CFD_ENERGY];
        mass += volume * u[CFD_DENSITY];
        initial_mass += volume * cfd_initial(job, cell).u[CFD_DENSITY];
        least = fmin(least, u[CFD_DENSITY]);
        most = fmax(most, u[CFD_DENSITY]);
    }
    ant_result_integer("cells", (int64_t)job->cells);
    ant_result_real("mass", mass);
    ant_result_real("mass_drift", mass / initial_mass - 1);
    ant_result_real("min_density", least);
    ant_result_real("max_density", most);
    return right;
}
