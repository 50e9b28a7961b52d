/* `target` and `teams`. There is no other device, so a target region runs on the host, where
 * mapping has nothing to do. The teams of a league run one after another, each with all the harts.
 */
#include <string.h>

#include "runtime/openmp/openmp.h"

enum { HOST = 0, DEFAULT_DEVICE = -1, HOST_FALLBACK = -2 }; /* as GCC numbers them */
enum { NOWAIT = 1 };
enum { KIND_FIRSTPRIVATE = 12, KIND_BITS = 8 }; /* the rest of a kind is log2 of the alignment */

/* An argument has a device in its low bits, which is 0 for all; then a name; and then its value,
 * unless that is in the next. */
enum { DEVICE_MASK = 0x7f, VALUE_FOLLOWS = 0x80, NAME_MASK = 0xff00, THREAD_LIMIT = 0x200 };
enum { VALUE_SHIFT = 16 };

static void check_device(int device) {
    int meant = device == DEFAULT_DEVICE ? omp_get_default_device() : device;
    bool is_host = meant == HOST || meant == HOST_FALLBACK || meant == omp_initial_device;
    this_thread();
    if (ant__omp_settings.offload == OFFLOAD_MANDATORY && !is_host)
        ant_panic("OMP_TARGET_OFFLOAD is mandatory, but there is no device to offload to");
    if (meant == omp_invalid_device)
        ant_panic("a target construct names omp_invalid_device");
}

struct launch {
    ant_fn *function;
    unsigned thread_limit;
    size_t count;
    void **addresses;
    const size_t *sizes;
    const unsigned short *kinds;
};

/* Lays out the launch, its addresses, and copies of what is firstprivate, in `copy` unless that is
 * NULL. Returns their size. */
static size_t pack(struct launch *copy, const struct launch *launch) {
    size_t size = sizeof *launch + launch->count * sizeof *launch->addresses;
    if (copy) {
        *copy = *launch;
        copy->addresses = (void **)(copy + 1);
    }
    for (size_t i = 0; i < launch->count; i++) {
        void *address = launch->addresses[i];
        if (launch->kinds[i] % (1 << KIND_BITS) == KIND_FIRSTPRIVATE && address) {
            size_t alignment = (size_t)1 << (launch->kinds[i] >> KIND_BITS);
            if (copy)
                address = memcpy((void *)round_up((uintptr_t)copy + size, alignment), address,
                                 launch->sizes[i]);
            size += alignment + launch->sizes[i];
        }
        if (copy)
            copy->addresses[i] = address;
    }
    return size;
}

static void copy_launch(void *copy, void *launch) {
    pack(copy, launch);
}

/* As a new initial thread, with the control variables that the program began with. */
static void run_on_host(void *argument) {
    const struct launch *launch = argument;
    struct omp_thread *me = this_thread();
    if (!me->serial_team || me->serial_team->level || me->serial_team->stale)
        me->serial_team = ant__omp_make_team(me->serial_team, me, 1, omp_proc_bind_true, 0);
    struct omp_team *team = me->serial_team;
    team->icvs = ant__omp_settings.icvs;
    if (launch->thread_limit)
        team->icvs.thread_limit = launch->thread_limit;
    team->region.icvs = &team->icvs;
    ant__omp_run(team, launch->function, launch->addresses);
}

static unsigned thread_limit_in(void **arguments) {
    while (arguments && *arguments) {
        intptr_t argument = (intptr_t)*arguments++;
        intptr_t value =
            argument & VALUE_FOLLOWS ? (intptr_t)*arguments++ : argument >> VALUE_SHIFT;
        if ((argument & (NAME_MASK | DEVICE_MASK)) == THREAD_LIMIT && value > 0)
            return (unsigned)smaller(value, NO_LIMIT);
    }
    return 0;
}

void GOMP_target_ext(int device, ant_fn *function, size_t count, void **addresses, size_t *sizes,
                     unsigned short *kinds, unsigned flags, void **depend, void **arguments) {
    struct launch launch = {function, thread_limit_in(arguments), count, addresses, sizes, kinds};
    check_device(device);
    struct task *task = ant__omp_create(ant__omp_current, run_on_host, &launch, copy_launch,
                                        pack(NULL, &launch), sizeof(void *), 0, 0);
    task->discardable = ant__omp_settings.cancellation;
    ant__omp_launch(ant__omp_current, task, flags & NOWAIT, depend);
}

/* Nothing moves, but the dependences hold. */
void GOMP_target_update_ext(int device, size_t count, void **addresses, size_t *sizes,
                            unsigned short *kinds, unsigned flags, void **depend) {
    (void)count, (void)addresses, (void)sizes, (void)kinds;
    check_device(device);
    if (depend && flags & NOWAIT)
        GOMP_taskwait_depend_nowait(depend);
    else if (depend)
        GOMP_taskwait_depend(depend);
}
ALIAS(GOMP_target_enter_exit_data, GOMP_target_update_ext);

void GOMP_target_data_ext(int device, size_t count, void **addresses, size_t *sizes,
                          unsigned short *kinds) {
    GOMP_target_update_ext(device, count, addresses, sizes, kinds, 0, NULL);
}

void GOMP_target_end_data(void) {}

void *GOMP_target_map_indirect_ptr(void *function) {
    return function;
}

/* ---- Teams ---- */

static void begin_league(unsigned teams, unsigned thread_limit) {
    struct icvs *icvs = ant__omp_change_icvs();
    teams = teams ? teams : ant__omp_settings.teams;
    thread_limit = thread_limit ? thread_limit : ant__omp_settings.teams_thread_limit;
    icvs->team = 0;
    icvs->teams = teams ? teams : 1;
    if (thread_limit)
        icvs->thread_limit = (unsigned)smaller(thread_limit, NO_LIMIT);
}

/* In a target region, GCC runs the body for as long as this returns true. */
bool GOMP_teams4(unsigned fewest, unsigned most, unsigned thread_limit, bool first) {
    if (first) {
        begin_league(fewest ? fewest : most, thread_limit);
        return true;
    }
    struct icvs *icvs = ant__omp_change_icvs();
    return ++icvs->team < icvs->teams;
}

void GOMP_teams_reg(ant_fn *function, void *data, unsigned teams, unsigned thread_limit,
                    unsigned flags) {
    struct icvs before = *this_thread()->task->icvs;
    (void)flags;
    for (bool first = true; GOMP_teams4(teams, teams, thread_limit, first); first = false)
        function(data);
    struct icvs *icvs = ant__omp_change_icvs();
    before.replaced = icvs->replaced;
    *icvs = before;
}
