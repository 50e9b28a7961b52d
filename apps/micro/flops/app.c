#include "apps/micro/flops/flops.h"

static int64_t turns;

static const ant_parameter_t parameters[] = {FLOPS_TURNS_PARAMETER(turns), {0}};

static double per_cycle[FLOPS_KERNELS];
static ant_atomic_t faults;

static uint64_t plan(void) {
    return 0;
}

static void run(void) {
    ant_atomic_store(&faults, 0);
    for (int kernel = 0; kernel < FLOPS_KERNELS; kernel++)
        per_cycle[kernel] = flops_measure(kernel, ant_harts(), (size_t)turns, &faults);
}

static bool check(void) {
    static const char *const names[FLOPS_KERNELS] = {"mul_1_mflops", "mul_2_mflops", "mad_1_mflops",
                                                     "mad_2_mflops"};
    for (int kernel = 0; kernel < FLOPS_KERNELS; kernel++)
        result_rounded(names[kernel], millions_a_second(per_cycle[kernel]));
    return ant_atomic_load(&faults) == 0;
}

ANT_APP(flops, .summary = "the peak rate of arithmetic in double precision", .microbenchmark = true,
        .check_summary = "every hart's value, in closed form", .parameters = parameters,
        .plan = plan, .run = run, .check = check);
