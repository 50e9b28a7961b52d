/* The analyses. They hear of each segment and each access after the model has charged for it, and
 * change nothing: the firmware executes the same instructions at the same times without them.
 *
 * They count within a window. That lasts while any timed span is open or, in a program that has
 * none, for the whole run. As a window closes, each analysis notes what it found and forgets it.
 * A note is a line of the file "notes": a word, and then numbers. Addresses get their names on the
 * other side, in qemu/antler/analyses. */
#ifndef MODEL_ANALYSES_H
#define MODEL_ANALYSES_H

#include "../machine.h"
#include "table.h"

#include <stdio.h>

enum origin { IN_RUNTIME, IN_LIBRARY, IN_PROGRAM };

/* What a function is known to do. */
enum role {
    ROLE_NONE,
    ROLE_SEND,
    ROLE_RECEIVE,
    ROLE_LOCK,    /* takes the lock that its first atomic touches */
    ROLE_CONTEND, /* waits for the lock that the atomic before it touched */
    ROLE_DATA,    /* works on its caller's data, as memcpy() does */
    ROLES
};

enum sort {
    SORT_INTEGER,
    SORT_MULTIPLY,
    SORT_FLOAT,
    SORT_VECTOR,
    SORT_LOAD,
    SORT_STORE,
    SORT_ATOMIC,
    SORT_BRANCH,
    SORT_JUMP,
    SORTS
};

enum exit { GOES_ON, CALLS, RETURNS };

enum use { EXECUTING, STALLED, WAITING };

struct operation {
    enum sort sort;
    enum exit exit;
    bool loads_tp;
};

/* What is known of a segment when it is translated. */
struct site {
    const struct segment *segment;
    enum origin origin;
    enum role role; /* of the function that starts here */
    enum exit exit;
    uint16_t mix[SORTS];
};

struct access {
    uint64_t pc, address, size;
    enum sort sort;
    int place;
    uint64_t stall;
    bool coherence_miss;
};

/* A call in progress. It inherits its caller's `line`, `service` and both flags. */
struct frame {
    uint64_t return_to;
    uint64_t line;    /* the program's latest instruction, or 0 if none has led here */
    uint64_t service; /* the function that the program called from there, or 0 if it is back */
    bool for_program; /* it is not the runtime that wants this done */
    bool on_data;     /* the service has ROLE_DATA */
    enum role role;
    uint64_t task, since; /* the program's function that the runtime called here, and when */
};

/* A thread, or a hart's own flow of control. */
struct context {
    struct frame *frames; /* frames[0] stands for all that is unknown */
    size_t depth, room;
    struct {
        size_t depth; /* of the call that takes it; 0 if there is none */
        uint64_t address, line, since;
        bool contended;
    } lock;
};

/* What the analyses keep for a hart. */
struct watch {
    const struct hart *hart;
    const struct hal_device_hart *entry;
    const struct site *site;
    struct context *context;
    uint64_t now;                                  /* its time is accounted for up to here */
    uint64_t opened;                               /* `now` when the window opened */
    uint64_t began;                                /* when its segment did */
    uint64_t atomic;                               /* the address of its latest */
    uint64_t instructions, away, coherence_misses; /* the hart's counts, as last seen */
    bool atomic_seen;
};

static inline struct frame *innermost(const struct watch *watch) {
    return &watch->context->frames[watch->context->depth];
}

/* The instruction to name in a report: the program's, if it is behind this. */
static inline uint64_t line_behind(const struct watch *watch, uint64_t pc) {
    return watch->site->origin == IN_PROGRAM || !innermost(watch)->line ? pc
                                                                        : innermost(watch)->line;
}

/* request.c: what was asked for, what the host knows of the image, and the files for answers. */
struct request {
    bool trace, profile, characterize, isolate;
    bool whole_run; /* the program may have no span */
    uint64_t program_start, library_start, code_end, image_start, image_end;
    uint64_t small_block, small_area; /* see isolate.c */
    FILE *notes, *events;
};
extern struct request request;
enum origin request_origin(uint64_t pc);
enum role request_role(uint64_t pc);
bool request_is_large_variable(uint64_t address);
void request_flush(void);
void note_list(const char *word, const uint64_t *numbers, size_t count);
#define note(word, ...)                                                                            \
    note_list(word, (const uint64_t[]){__VA_ARGS__},                                               \
              sizeof(const uint64_t[]){__VA_ARGS__} / sizeof(uint64_t))

/* A place as notes have it: 0 for DRAM, and clusters from 1. */
static inline uint64_t noted_place(int place) {
    return (uint64_t)place - PLACE_DRAM;
}

/* operations.c */
struct operation operation_of(uint32_t bits, bool rv32);

/* watch.c */
extern bool window_is_open;
const struct watch *watch_of(unsigned index);
void watch_segment(const struct hart *hart, const struct site *site);
void watch_access(const struct hart *hart, struct access *access, bool loads_tp);
/* A word of the guest's width; 0 outside RAM. */
uint64_t guest_word(uint64_t address);

/* calls.c */
struct context *calls_context(uint64_t tp);
/* Follows a hart from its site to the next. */
void calls_step(struct watch *watch, const struct site *next);
void calls_switch(struct watch *watch, uint64_t tp);

/* Each `forget` ends the window for that analysis. */

/* timeline.c */
void timeline_task(const struct watch *watch, const struct frame *frame);
void timeline_open_tasks(const struct watch *watch);
void timeline_wait(const struct watch *watch, uint64_t until);
void timeline_dma(const struct watch *watch);
void timeline_access(const struct watch *watch, const struct access *access);
void timeline_forget(void);

/* profile.c */
void profile_charge(const struct watch *watch, enum use use, uint64_t cycles);
void profile_locks(const struct watch *watch);
void profile_traffic(int from, int to, uint64_t bytes);
void profile_note(void);
void profile_forget(void);

/* contention.c */
void contention_access(const struct watch *watch, const struct access *access);
void contention_note(void);
void contention_forget(void);

/* character.c */
void character_segment(const struct site *site);
void character_access(const struct watch *watch, const struct access *access);
void character_note(void);
void character_forget(void);

/* isolate.c. It may end the run. */
void isolate_access(const struct watch *watch, const struct access *access);
void isolate_forget(void);

#endif
