/* OpenMP's routines, as its specification defines them; docs/openmp.md has Antler's choices.
 * The constants have the values that GCC builds into the code that it emits. */
#ifndef ANTLER_OMP_H
#define ANTLER_OMP_H

typedef __UINTPTR_TYPE__ omp_uintptr_t;

#if defined(__cplusplus) && __cplusplus >= 201103L
#define ANT__HANDLE(name)                                                                          \
    name:                                                                                          \
    omp_uintptr_t
#else
#define ANT__HANDLE(name) name
#endif

#ifdef __cplusplus
#define ANT__OPTIONAL = omp_null_allocator
extern "C" {
#else
#define ANT__OPTIONAL
#endif

/* ---- Teams of threads ---- */

__extension__ typedef enum omp_sched_t {
    omp_sched_static = 1,
    omp_sched_dynamic,
    omp_sched_guided,
    omp_sched_auto,
    omp_sched_monotonic = 0x80000000U
} omp_sched_t;

void omp_set_num_threads(int);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_get_thread_num(void);
int omp_get_thread_limit(void);
int omp_get_num_procs(void);
int omp_in_parallel(void);
void omp_set_dynamic(int);
int omp_get_dynamic(void);
int omp_get_cancellation(void);
void omp_set_schedule(omp_sched_t, int);
void omp_get_schedule(omp_sched_t *, int *);

void omp_set_nested(int);
int omp_get_nested(void);
void omp_set_max_active_levels(int);
int omp_get_max_active_levels(void);
int omp_get_supported_active_levels(void);
int omp_get_level(void);
int omp_get_active_level(void);
int omp_get_ancestor_thread_num(int);
int omp_get_team_size(int);

int omp_get_num_teams(void);
int omp_get_team_num(void);
void omp_set_num_teams(int);
int omp_get_max_teams(void);
void omp_set_teams_thread_limit(int);
int omp_get_teams_thread_limit(void);

typedef enum omp_pause_resource_t { omp_pause_soft = 1, omp_pause_hard } omp_pause_resource_t;

int omp_pause_resource(omp_pause_resource_t, int);
int omp_pause_resource_all(omp_pause_resource_t);

double omp_get_wtime(void);
double omp_get_wtick(void);
void omp_display_env(int);

/* ---- Places, which are clusters ---- */

typedef enum omp_proc_bind_t {
    omp_proc_bind_false,
    omp_proc_bind_true,
    omp_proc_bind_primary,
    omp_proc_bind_master = omp_proc_bind_primary,
    omp_proc_bind_close,
    omp_proc_bind_spread
} omp_proc_bind_t;

omp_proc_bind_t omp_get_proc_bind(void);
int omp_get_num_places(void);
int omp_get_place_num(void);
int omp_get_place_num_procs(int);
void omp_get_place_proc_ids(int, int *);
int omp_get_partition_num_places(void);
void omp_get_partition_place_nums(int *);

void omp_set_affinity_format(const char *);
__SIZE_TYPE__ omp_get_affinity_format(char *, __SIZE_TYPE__);
void omp_display_affinity(const char *);
__SIZE_TYPE__ omp_capture_affinity(char *, __SIZE_TYPE__, const char *);

/* ---- Tasks ---- */

__extension__ typedef enum ANT__HANDLE(omp_event_handle_t) {
    ant__widest_event = __UINTPTR_MAX__
} omp_event_handle_t;

typedef struct omp_depend_t {
    void *ant__words[2];
} omp_depend_t;

int omp_in_final(void);
int omp_in_explicit_task(void);
int omp_get_max_task_priority(void);
void omp_fulfill_event(omp_event_handle_t);

/* ---- Locks ---- */

typedef struct {
    omp_uintptr_t ant__words[5];
} omp_lock_t;

typedef struct {
    omp_lock_t ant__lock;
    omp_uintptr_t ant__task;
    int ant__depth;
} omp_nest_lock_t;

typedef enum omp_sync_hint_t {
    omp_sync_hint_none = 0,
    omp_sync_hint_uncontended = 1,
    omp_sync_hint_contended = 2,
    omp_sync_hint_nonspeculative = 4,
    omp_sync_hint_speculative = 8,
    omp_lock_hint_none = omp_sync_hint_none,
    omp_lock_hint_uncontended = omp_sync_hint_uncontended,
    omp_lock_hint_contended = omp_sync_hint_contended,
    omp_lock_hint_nonspeculative = omp_sync_hint_nonspeculative,
    omp_lock_hint_speculative = omp_sync_hint_speculative
} omp_sync_hint_t;
typedef omp_sync_hint_t omp_lock_hint_t;

void omp_init_lock(omp_lock_t *);
void omp_init_lock_with_hint(omp_lock_t *, omp_sync_hint_t);
void omp_destroy_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *);
void omp_unset_lock(omp_lock_t *);
int omp_test_lock(omp_lock_t *);

void omp_init_nest_lock(omp_nest_lock_t *);
void omp_init_nest_lock_with_hint(omp_nest_lock_t *, omp_sync_hint_t);
void omp_destroy_nest_lock(omp_nest_lock_t *);
void omp_set_nest_lock(omp_nest_lock_t *);
void omp_unset_nest_lock(omp_nest_lock_t *);
int omp_test_nest_lock(omp_nest_lock_t *);

/* ---- Memory: the low-latency space is the cluster's scratch, and the others are DRAM ---- */

__extension__ typedef enum ANT__HANDLE(omp_memspace_handle_t) {
    omp_default_mem_space,
    omp_large_cap_mem_space,
    omp_const_mem_space,
    omp_high_bw_mem_space,
    omp_low_lat_mem_space,
    ant__widest_space = __UINTPTR_MAX__
} omp_memspace_handle_t;

__extension__ typedef enum ANT__HANDLE(omp_allocator_handle_t) {
    omp_null_allocator,
    omp_default_mem_alloc,
    omp_large_cap_mem_alloc,
    omp_const_mem_alloc,
    omp_high_bw_mem_alloc,
    omp_low_lat_mem_alloc,
    omp_cgroup_mem_alloc,
    omp_pteam_mem_alloc,
    omp_thread_mem_alloc,
    ant__widest_allocator = __UINTPTR_MAX__
} omp_allocator_handle_t;

typedef enum omp_alloctrait_key_t {
    omp_atk_sync_hint = 1,
    omp_atk_alignment,
    omp_atk_access,
    omp_atk_pool_size,
    omp_atk_fallback,
    omp_atk_fb_data,
    omp_atk_pinned,
    omp_atk_partition
} omp_alloctrait_key_t;

__extension__ typedef enum omp_alloctrait_value_t {
    omp_atv_false,
    omp_atv_true,
    omp_atv_contended = 3,
    omp_atv_uncontended,
    omp_atv_serialized,
    omp_atv_sequential = omp_atv_serialized,
    omp_atv_private,
    omp_atv_all,
    omp_atv_thread,
    omp_atv_pteam,
    omp_atv_cgroup,
    omp_atv_default_mem_fb,
    omp_atv_null_fb,
    omp_atv_abort_fb,
    omp_atv_allocator_fb,
    omp_atv_environment,
    omp_atv_nearest,
    omp_atv_blocked,
    omp_atv_interleaved,
    omp_atv_default = __UINTPTR_MAX__
} omp_alloctrait_value_t;

typedef struct omp_alloctrait_t {
    omp_alloctrait_key_t key;
    omp_uintptr_t value;
} omp_alloctrait_t;

omp_allocator_handle_t omp_init_allocator(omp_memspace_handle_t, int, const omp_alloctrait_t[]);
void omp_destroy_allocator(omp_allocator_handle_t);
void omp_set_default_allocator(omp_allocator_handle_t);
omp_allocator_handle_t omp_get_default_allocator(void);

void *omp_alloc(__SIZE_TYPE__, omp_allocator_handle_t ANT__OPTIONAL);
void *omp_aligned_alloc(__SIZE_TYPE__, __SIZE_TYPE__, omp_allocator_handle_t ANT__OPTIONAL);
void *omp_calloc(__SIZE_TYPE__, __SIZE_TYPE__, omp_allocator_handle_t ANT__OPTIONAL);
void *omp_aligned_calloc(__SIZE_TYPE__, __SIZE_TYPE__, __SIZE_TYPE__,
                         omp_allocator_handle_t ANT__OPTIONAL);
void *omp_realloc(void *, __SIZE_TYPE__, omp_allocator_handle_t ANT__OPTIONAL,
                  omp_allocator_handle_t ANT__OPTIONAL);
void omp_free(void *, omp_allocator_handle_t ANT__OPTIONAL);

/* ---- Devices: there is only the host, which is the chip ---- */

enum { omp_initial_device = -1, omp_invalid_device = -4 };

void omp_set_default_device(int);
int omp_get_default_device(void);
int omp_get_num_devices(void);
int omp_get_device_num(void);
int omp_get_initial_device(void);
int omp_is_initial_device(void);

void *omp_target_alloc(__SIZE_TYPE__, int);
void omp_target_free(void *, int);
int omp_target_is_present(const void *, int);
int omp_target_is_accessible(const void *, __SIZE_TYPE__, int);
void *omp_get_mapped_ptr(const void *, int);
int omp_target_associate_ptr(const void *, const void *, __SIZE_TYPE__, __SIZE_TYPE__, int);
int omp_target_disassociate_ptr(const void *, int);
int omp_target_memcpy(void *, const void *, __SIZE_TYPE__, __SIZE_TYPE__, __SIZE_TYPE__, int, int);
int omp_target_memcpy_async(void *, const void *, __SIZE_TYPE__, __SIZE_TYPE__, __SIZE_TYPE__, int,
                            int, int, omp_depend_t *);
int omp_target_memcpy_rect(void *, const void *, __SIZE_TYPE__, int, const __SIZE_TYPE__ *,
                           const __SIZE_TYPE__ *, const __SIZE_TYPE__ *, const __SIZE_TYPE__ *,
                           const __SIZE_TYPE__ *, int, int);
int omp_target_memcpy_rect_async(void *, const void *, __SIZE_TYPE__, int, const __SIZE_TYPE__ *,
                                 const __SIZE_TYPE__ *, const __SIZE_TYPE__ *,
                                 const __SIZE_TYPE__ *, const __SIZE_TYPE__ *, int, int, int,
                                 omp_depend_t *);

#ifdef __cplusplus
}
#endif
#undef ANT__HANDLE
#undef ANT__OPTIONAL

#endif
