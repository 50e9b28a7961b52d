/* A kernel for each nmulti and nunroll, which the compiler makes from one pattern. It keeps nmulti
 * targets in registers, so that a source is loaded once for all of them. */
#include "apps/calxeda/nbody/force.h"

enum { MAX_MULTI = 4 };

typedef void kernel_fn(const struct nbody_body *targets, float (*accelerations)[3],
                       const struct nbody_body *source, const struct nbody_body *end,
                       float softening_squared);

struct target {
    float x, y, z, ax, ay, az;
};

static inline __attribute__((always_inline)) void
attract(struct target *target, const struct nbody_body *source, float softening_squared) {
    float dx = source->at[0] - target->x;
    float dy = source->at[1] - target->y;
    float dz = source->at[2] - target->z;
    float r2 =
        __builtin_fmaf(dz, dz, __builtin_fmaf(dy, dy, __builtin_fmaf(dx, dx, softening_squared)));
    float pull = source->mass / (r2 * __builtin_sqrtf(r2));
    target->ax = __builtin_fmaf(pull, dx, target->ax);
    target->ay = __builtin_fmaf(pull, dy, target->ay);
    target->az = __builtin_fmaf(pull, dz, target->az);
}

static inline __attribute__((always_inline)) void
pattern(int nmulti, int nunroll, const struct nbody_body *targets, float (*accelerations)[3],
        const struct nbody_body *source, const struct nbody_body *end, float softening_squared) {
    struct target held[MAX_MULTI];
#pragma GCC unroll 4
    for (int i = 0; i < nmulti; i++) {
        const float *at = targets[i].at, *a = accelerations[i];
        held[i] = (struct target){at[0], at[1], at[2], a[0], a[1], a[2]};
    }
    for (; source != end; source += nunroll) {
#pragma GCC unroll 16
        for (int i = 0; i < nunroll * nmulti; i++)
            attract(&held[i % nmulti], &source[i / nmulti], softening_squared);
    }
#pragma GCC unroll 4
    for (int i = 0; i < nmulti; i++) {
        accelerations[i][0] = held[i].ax;
        accelerations[i][1] = held[i].ay;
        accelerations[i][2] = held[i].az;
    }
}

#define KERNEL(nmulti, nunroll)                                                                    \
    static void pull_##nmulti##_##nunroll(                                                         \
        const struct nbody_body *targets, float(*accelerations)[3],                                \
        const struct nbody_body *source, const struct nbody_body *end, float softening_squared) {  \
        pattern(nmulti, nunroll, targets, accelerations, source, end, softening_squared);          \
    }
#define KERNELS(nmulti) KERNEL(nmulti, 1) KERNEL(nmulti, 2) KERNEL(nmulti, 4)

KERNELS(1)
KERNELS(2)
KERNELS(4)

/* By nmulti / 2 and nunroll / 2. */
static kernel_fn *const kernels[3][3] = {
    {pull_1_1, pull_1_2, pull_1_4},
    {pull_2_1, pull_2_2, pull_2_4},
    {pull_4_1, pull_4_2, pull_4_4},
};

_Static_assert(offsetof(struct nbody_body, at) == 4 && sizeof(struct nbody_body) == 28, "rvv.S");

void nbody_forces_rvv(const struct nbody_body *targets, float (*accelerations)[3],
                      size_t target_count, const struct nbody_body *source,
                      const struct nbody_body *end, float softening_squared);

void nbody_forces(const struct nbody_setting *setting, const struct nbody_body *targets,
                  float (*accelerations)[3], size_t target_count, const struct nbody_body *sources,
                  size_t source_count, float softening_squared) {
    size_t nmulti = setting->of[NBODY_NMULTI], nunroll = setting->of[NBODY_NUNROLL];
    const struct nbody_body *rest = sources + (source_count & ~(nunroll - 1));
    const struct nbody_body *end = sources + source_count;
    if (ant_vector_bits()) {
        nbody_forces_rvv(targets, accelerations, target_count, sources, end, softening_squared);
        return;
    }
    for (size_t i = 0; i < target_count; i += nmulti) {
        while (nmulti > target_count - i)
            nmulti /= 2;
        kernels[nmulti / 2][nunroll / 2](targets + i, accelerations + i, sources, rest,
                                         softening_squared);
        if (rest != end)
            kernels[nmulti / 2][0](targets + i, accelerations + i, rest, end, softening_squared);
    }
}
