#include "apps/rodinia/cfd/flux.h"

#define fma __builtin_fmaf
#define EACH_AXIS(x) _Pragma("GCC unroll 3") for (size_t x = 0; x < 3; x++)

static inline float dot(const float *a, const float *b) {
    return fma(a[0], b[0], fma(a[1], b[1], a[2] * b[2]));
}

static inline void derive(struct cfd_gas *gas) {
    const float *u = gas->state.u;
    float per_density = 1 / u[CFD_DENSITY];
    float twice_kinetic = dot(u + CFD_MOMENTUM, u + CFD_MOMENTUM) * per_density;
    gas->per_density = per_density;
    gas->pressure = (float)(CFD_GAMMA - 1) * fma(-0.5F, twice_kinetic, u[CFD_ENERGY]);
    gas->signal = __builtin_sqrtf(twice_kinetic * per_density) +
                  __builtin_sqrtf((float)CFD_GAMMA * gas->pressure * per_density);
}

struct cfd_gas cfd_gas_of(struct cfd_state state) {
    struct cfd_gas gas = {.state = state};
    derive(&gas);
    return gas;
}

/* Adds the gas's flux through `normal`, less `damping` times its state. */
static inline void add_side(float *sum, const struct cfd_gas *gas, const float *normal,
                            float damping) {
    const float *u = gas->state.u;
    float speed = dot(u + CFD_MOMENTUM, normal) * gas->per_density;
    float carried = speed - damping;
    sum[CFD_DENSITY] = fma(carried, u[CFD_DENSITY], sum[CFD_DENSITY]);
    EACH_AXIS(x) {
        float *momentum = &sum[CFD_MOMENTUM + x];
        *momentum = fma(carried, u[CFD_MOMENTUM + x], fma(gas->pressure, normal[x], *momentum));
    }
    sum[CFD_ENERGY] = fma(carried, u[CFD_ENERGY], fma(speed, gas->pressure, sum[CFD_ENERGY]));
}

static void start_step(const struct cfd_stage *stage, const struct cfd_cell *cell,
                       const struct cfd_gas *gas, struct cfd_step_data *step_data) {
    float *areas = step_data->areas;
    for (size_t i = 0; stage->number == 0 && i < CFD_FACES; i++)
        areas[i] = __builtin_sqrtf(dot(cell->faces[i].normal, cell->faces[i].normal));
    step_data->start = gas->state;
    step_data->step_per_volume =
        stage->dt > 0 ? stage->dt / cell->volume
                      : 1 / (gas->signal * (areas[0] + areas[1] + areas[2] + areas[3]));
}

/* A flux is linear in the normal, so the cell's own side of all its faces is added at once. */
void cfd_advance(const struct cfd_stage *stage, const struct cfd_chunk *shared,
                 struct range cells) {
    const struct cfd_chunk chunk = *shared;
    size_t count = extent_of(chunk.cells);
    size_t in_step = stage->number % CFD_STAGES;
    float part = -0.5F / (float)(CFD_STAGES - in_step);

    for (size_t i = cells.first; i < cells.end; i++) {
        const struct cfd_gas *own = &chunk.gas[i];
        struct cfd_step_data *step_data = &chunk.step_data[i];
        if (in_step == 0)
            start_step(stage, &chunk.mesh[i], own, step_data);

        float sum[CFD_CONSERVED] = {0}; /* twice what leaves */
        float open[3] = {0};
        float all_damping = 0;
#pragma GCC unroll 4
        for (size_t f = 0; f < CFD_FACES; f++) {
            const struct cfd_face *face = &chunk.mesh[i].faces[f];
            size_t near = (size_t)face->neighbour - chunk.cells.first;
            const struct cfd_gas *other;
            if (__builtin_expect(near < count, 1)) {
                other = &chunk.gas[near];
            } else if (face->neighbour == CFD_WALL) {
                EACH_AXIS(x) {
                    float *momentum = &sum[CFD_MOMENTUM + x];
                    *momentum = fma(2 * own->pressure, face->normal[x], *momentum);
                }
                continue;
            } else {
                other = face->neighbour == CFD_FAR ? &stage->far : &stage->all[face->neighbour];
            }
            float damping =
                (float)(2 * CFD_DAMPING) * step_data->areas[f] * (own->signal + other->signal);
            add_side(sum, other, face->normal, damping);
            all_damping += damping;
            EACH_AXIS(x) {
                open[x] += face->normal[x];
            }
        }
        add_side(sum, own, open, -all_damping);

        struct cfd_gas next;
        float factor = part * step_data->step_per_volume;
#pragma GCC unroll 5
        for (size_t k = 0; k < CFD_CONSERVED; k++)
            next.state.u[k] = fma(factor, sum[k], step_data->start.u[k]);
        derive(&next);
        if (!(next.pressure > 0 && next.per_density > 0))
            ant_app_refuse(
                "in step %lu, cell %lu has no pressure or density left: the time step is "
                "too long, the mesh is wrong, or the flow is too violent for the method",
                (unsigned long)(stage->number / CFD_STAGES + 1),
                (unsigned long)(chunk.cells.first + i + 1));
        stage->next[i] = next;
    }
}
