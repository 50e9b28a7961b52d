/* In-order issue: when each instruction starts, given late results and the core's width.
 *
 * Instructions issue in groups, and a group takes as long as its slowest. One joins the group
 * before it if that has room, its operands are ready, and its unit is free: there is one for
 * accesses, one for multiplies and divides, and one for floating point. A branch or a jump ends its
 * group. The front end fetches a word a cycle into a queue, and so hides some of its own stalls.
 *
 * A segment's timing depends only on the scoreboard that it meets, and a program makes few
 * different ones. So each timing is worked out once, and remembers which came after it. */
#ifndef MODEL_CPU_ISSUE_H
#define MODEL_CPU_ISSUE_H

#include "isa/segment.h"

enum { REGISTERS = 64 };

/* How a segment was left: taken or not, and perhaps one of the other two. */
enum { EXIT_TAKEN = 1, EXIT_MISPREDICTED = 2, EXIT_BTB_MISS = 4, EXITS = 6 };

/* Where a segment finds itself in each hart's tables. pipeline.c fills it in. */
struct lookups {
    uint64_t end;
    uint64_t fetch_tag;
    uint32_t fetch_at;  /* the newest way of its set of the instruction cache */
    uint32_t target_at; /* and of the BTB */
    uint32_t jump_pc;
    bool branches, jumps;
};

struct timing {
    const struct segment *segment;
    int64_t extra; /* cycles, beyond the segment's own */
    struct lookups lookups;
    struct timing *next[EXITS];
    const struct scoreboard *before, *after;
    const struct scoreboard *after_exit[EXITS]; /* NULL until needed */
    uint32_t ahead[]; /* for each instruction, the cycles from its start to the segment's end */
};

/* Whether that instruction is the first to need a line of the instruction cache. */
bool issue_starts_line(uint64_t pc, const struct instruction *insn);
/* Sets a segment's cycles and its instructions' `ahead`, as if it met no late result. */
void issue_plan(struct segment *segment, struct instruction *code);
/* What a hart has before its first segment. */
struct timing *issue_first(void);

/* The cycles for which leaving a segment holds up the next. */
uint32_t issue_exit_cycles(const struct segment *segment, unsigned exit);
/* The timing of `next`, which comes after `last` has been left, and `stall` cycles more. */
struct timing *issue_find(struct timing *last, unsigned exit, uint32_t stall, struct segment *next);

#endif
