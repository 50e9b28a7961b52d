/* The analyses. They see each segment and each access after the model has charged for it, and
 * change nothing: the firmware executes the same instructions at the same times without them. What
 * they know of the runtime comes from the events of hal/events.h.
 *
 * They count within a window, which region.c opens and closes: for each marked region, or else for
 * the spans that REGION names. When a window is complete, each analysis records what it found, and
 * is reset.
 * A record is a line of the file "records": a word, and then numbers. qemu/antler/analysis turns
 * the addresses in them into names. */
#ifndef MODEL_ANALYSIS_ANALYSIS_H
#define MODEL_ANALYSIS_ANALYSIS_H

#include "analysis/table.h"
#include "hal/events.h"
#include "isa/segment.h"
#include "network/network.h"

#include <stdio.h>
#include <sys/queue.h>

enum origin { IN_RUNTIME, IN_LIBRARY, IN_PROGRAM };

enum use { EXECUTING, SPINNING, STALLED, WAITING };

enum region { REGION_MARKED, REGION_MARKED_OR_ALL, REGION_ALL, REGION_PARALLEL, REGION_FUNCTION };

enum { MAX_NAME = 256 };

struct name {
    size_t length;
    uint64_t bytes[MAX_NAME];
};

/* What is known of a segment when it is translated. */
struct site {
    const struct segment *segment;
    enum origin origin;
    bool starts_data_function; /* one that works on its caller's data, as memcpy() does */
    bool starts_region, starts_setjmp, starts_trap;
    enum flow flow;
    const struct hook *hook; /* CHECK's, for the function that starts here */
    uint16_t mix[CLASSES];
};

struct marker {
    struct key pc;
    enum hal_event kind;
    uint64_t offset;
};

struct access {
    /* Known at translation. */
    uint64_t pc;
    enum op_class op_class;
    bool user; /* then `address` is virtual, as the program's symbols are, and `place` is DRAM */
    const struct marker *marker; /* or NULL */

    uint64_t address, size;
    int place;
    uint64_t stall;
    bool coherence_miss;
};

/* An instruction's, with those of the prefetches that it set off. */
struct misses {
    uint64_t l1, l2, coherence, fetch;
};

struct event {
    enum hal_event kind;
    uint64_t object, value; /* an allocation's value is its size in bytes */
};

/* A call in progress. */
struct frame {
    uint64_t return_to;
    const struct site *trapped; /* if it is a trap and no call: where the thread was */
    uint32_t context;           /* CHECK's number for the calls that lead here, or 0 */
    uint64_t task, since;       /* the program's function that the runtime called here, and when */

    /* The rest starts as a copy of the caller's. */
    uint64_t line;    /* the program's latest instruction, or 0 if none has led here */
    uint64_t callee;  /* the function that the program called from there, or 0 if it is back */
    bool for_program; /* the program asked for this, and the runtime is not in between */
    bool on_data;     /* the callee is a data function */
    bool contends;    /* it waits for a lock */
};

struct thread {
    uint64_t tp;
    struct checked *checked;
    struct frame *frames; /* frames[0] stands for all that is unknown */
    size_t depth, capacity;
    size_t in_region; /* 1 + the depth of its outermost call of REGION's function, or 0 */
    uint64_t resumed; /* when it was last switched to */
    bool waits;       /* it has declared a wait since it last ran the program's code */
    bool is_blocked;  /* it is in its hart's list */
    LIST_ENTRY(thread) blocked;
    struct {
        size_t depth; /* of the call that waits for it; 0 if there is none */
        uint64_t address, line, since;
    } lock;
};

/* What the analyses keep for a hart. */
struct observer {
    const struct hart *hart;
    const struct hal_device_hart *entry;
    const struct site *site;
    const struct site *departed; /* the site whose jump has led to that one */
    struct thread *thread;
    LIST_HEAD(, thread) blocked; /* switched out in a wait that the program called, latest first */
    uint64_t now;                /* its time is accounted for up to here */
    uint64_t opened;             /* `now` when the window opened */
    uint64_t last_task;          /* the function of the task that it ended last */
    uint64_t began;              /* when its segment did */
    uint64_t instructions, away; /* the hart's counts, as last seen */
    struct misses misses;        /* likewise */
    enum flow flow;              /* how it has come from `departed` */
    bool atomic_seen;
};

static inline struct frame *innermost(const struct thread *thread) {
    return &thread->frames[thread->depth];
}

/* The instruction to name in a report: the program's, if that has led to `pc`. */
static inline uint64_t source_of(const struct observer *observer, uint64_t pc) {
    uint64_t line = innermost(observer->thread)->line;
    return observer->site->origin == IN_PROGRAM || !line ? pc : line;
}

static inline bool is_sleep(uint32_t command) {
    return command == HAL_DEVICE_SLEEP || command == HAL_DEVICE_SLEEP_FOR_DATA ||
           command == HAL_DEVICE_SLEEP_UNTIL;
}

/* ---- What the plugin calls ---- */

/* `folder` holds the file "request", and receives what the analyses find. */
void analyses_init(const char *folder);
/* When time starts. */
void analyses_start(void);
/* These go round each command to the device. */
void analyses_before_command(const struct hart *hart, uint32_t command);
void analyses_after_command(const struct hart *hart, uint32_t command);
/* If request.observes, these two get every segment and every access. The first returns false for
 * one that it has seen already. */
bool observe_segment(const struct hart *hart, const struct site *site);
void observe_access(const struct hart *hart, struct access *access);
/* Otherwise only the markers that phases_need() are followed, by phases_event(). */
bool phases_need(enum hal_event kind);
void phases_event(const struct hart *hart, const struct event *event);
/* Completes the files, as the run ends or is cut short. */
void analyses_finish(uint64_t time, bool is_partial);

/* ---- request.c: what was asked for, what the image declares, and the files for answers ---- */

struct request {
    bool trace, profile, characterize, isolate, stats;
    bool scaling, report, fast_forward;
    bool check, check_race, check_memory, check_leaks, checks_linux; /* the first is any */
    bool observes;                                                   /* every segment */
    bool observes_accesses; /* or else only those that are marked */
    enum region region;
    uint64_t image_start, image_end;
    uint64_t small_block, small_area; /* see isolate.c */
    FILE *records, *timeline;
    void (*on_finding)(void); /* or NULL */
};
extern struct request request;
/* Ends the run if it fails. */
FILE *request_open(const char *folder, const char *name, const char *mode);
struct site request_site(const struct segment *segment);
const struct marker *request_marker(uint64_t pc);
/* A Linux program's libgomp has no markers. Returns the event that this segment stands for, or
 * HAL_EVENT_NONE. `target` is where it jumps to, or 0 if that is in a register. */
enum hal_event request_libgomp_event(const struct segment *segment, uint64_t target);
bool request_is_large_variable(uint64_t address);
void request_flush(void);
void record_list(const char *word, const uint64_t *numbers, size_t count);
#define record(word, ...)                                                                          \
    record_list(word, (const uint64_t[]){__VA_ARGS__},                                             \
                sizeof(const uint64_t[]){__VA_ARGS__} / sizeof(uint64_t))

/* A place as records have it: 0 for DRAM, and clusters from 1. */
static inline uint64_t recorded_place(int place) {
    return (uint64_t)place - PLACE_DRAM;
}

/* phases.c */
extern bool phase_is_parallel;
void phases_start(void);
void phases_forget_work(void);
void phases_update(uint64_t time);
void phases_sleep(const struct hart *hart, uint32_t command);
void phases_resume(const struct hart *hart, uint32_t command);
void phases_wake(const struct hart *waker, uint64_t first, uint64_t count);
uint64_t phases_thread_on(const struct hart *hart);
uint64_t phases_serial_cycles(uint64_t time); /* since time started */
unsigned phases_harts_used(void);

/* region.c. A call or a return is a thread's outermost one of REGION's function. */
void region_on_phase(uint64_t time);
void region_on_call(uint64_t time);
void region_on_return(uint64_t time);

/* window.c */
extern bool window_is_open;
void window_open(uint64_t time);
void window_close(uint64_t time);
/* Both end the window. `name` is a marked region's, or NULL. */
void window_record(const struct name *name, bool is_partial);
void window_discard(void);

/* meter.c */
struct hart_counters {
    uint64_t instructions, mispredictions;
    uint64_t spent[HAL_ACTIVITIES];
    uint64_t counts[HART_COUNTS];
};
void meter_start(uint64_t time);
void meter_stop(uint64_t time);
const struct hart_counters *meter_of(unsigned index);
struct hal_device_counters meter_totals(void);
void meter_reset(void);
void counters_add_growth(struct hal_device_counters *sum, const struct hal_device_counters *before,
                         const struct hal_device_counters *after);
void counters_record(const struct hal_device_counters *counters);

/* observer.c */
void observers_start(void);
void observers_open(uint64_t time);
void observers_close(uint64_t time);
void observers_record(uint64_t cycles);
void observers_reset(void);
const struct observer *observer_of(unsigned index);

/* events.c. Each event goes to every analysis that is on, whether or not a window is open. */
void event_emit(struct observer *observer, struct event event);
struct event event_of(const struct access *access);

/* threads.c */
struct thread *thread_of(uint64_t tp);
/* Follows a hart from its site to the next. */
void threads_step(struct observer *observer, const struct site *next);
void threads_event(struct observer *observer, const struct event *event);
/* The call that a sleeping hart's time is charged to. */
const struct frame *threads_waiter(const struct observer *observer);

/* ---- The analyses. Each `reset` ends the window for that one ---- */

/* timeline.c */
void timeline_event(const struct observer *observer, const struct event *event);
void timeline_open_tasks(const struct observer *observer);
void timeline_wait(const struct observer *observer, uint64_t until);
void timeline_dma(const struct observer *observer);
void timeline_reset(void);

/* profile.c */
void profile_event(const struct observer *observer, const struct event *event);
void profile_segment(const struct observer *observer);
void profile_charge(const struct observer *observer, enum use use, uint64_t cycles);
void profile_misses(const struct observer *observer, uint64_t pc, struct misses misses);
void profile_traffic(int from, int to, uint64_t bytes);
void profile_record(void);
void profile_reset(void);

/* scaling.c. `access` is the one that stalled, or NULL. */
void scaling_open(const struct observer *observer);
void scaling_begin_wait(const struct hart *hart);
void scaling_charge(const struct observer *observer, enum use use, uint64_t cycles,
                    const struct access *access);
void scaling_record(void);
void scaling_reset(void);

/* contention.c */
void contention_access(const struct observer *observer, const struct access *access);
void contention_record(void);
void contention_reset(void);

/* character.c */
void character_segment(const struct site *site);
void character_access(const struct observer *observer, const struct access *access);
void character_record(void);
void character_reset(void);

/* stats.c */
void stats_open(void);
void stats_traffic(int from, int to, uint64_t bytes);
void stats_close(void);
void stats_record(void);
void stats_reset(void);

/* isolate.c. It may end the run. */
void isolate_event(const struct event *event);
void isolate_access(const struct observer *observer, const struct access *access);
void isolate_reset(void);

#endif
