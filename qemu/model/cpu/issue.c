#include "cpu/issue.h"

#include "sim/model.h"

#include <search.h>
#include <string.h>

enum { UNIT_ACCESS = 1, UNIT_MULTIPLY = 2, UNIT_FLOAT = 4 };
/* Beside the registers, these are ready at some time: the iterative units; the latest access; and
 * the latest before a fence. */
enum { ITERATIVE = REGISTERS, ACCESSED = ITERATIVE + ITERATIVE_UNITS, FENCED, SLOTS };

/* Its times count from the start of the group that is open, or else of the next. They stand still
 * while the hart waits for memory, as all stages do. */
struct scoreboard {
    uint32_t ready[SLOTS];
    int32_t fetched; /* when the latest instruction arrived, which may be in the past */
    uint32_t jumped; /* to the next instruction */
    uint32_t group_cycles;
    uint16_t room, units; /* the open group's: for more instructions, and those in use */
};

static uint8_t unit_of(const struct instruction *insn) {
    static const uint8_t units[CLASSES] = {[CLASS_LOAD] = UNIT_ACCESS,
                                           [CLASS_STORE] = UNIT_ACCESS,
                                           [CLASS_MULTIPLY] = UNIT_MULTIPLY,
                                           [CLASS_FLOAT] = UNIT_FLOAT};
    return units[insn->operation.op_class];
}

static bool is_access(const struct instruction *insn) {
    return unit_of(insn) == UNIT_ACCESS || insn->operation.op_class == CLASS_ATOMIC;
}

static bool issues_alone(const struct instruction *insn) {
    return insn->vector || insn->operation.op_class == CLASS_ATOMIC || insn->kind == KIND_FENCE ||
           insn->kind == KIND_DOORBELL;
}

bool issue_starts_line(uint64_t pc, const struct instruction *insn) {
    return model.chip.fetch_size && ((pc - 1) ^ (pc + insn->size - 1)) >= model.chip.fetch_line;
}

static bool starts_group(const struct segment *segment) {
    return segment->synchronises || issues_alone(segment->code) ||
           issue_starts_line(segment->start, segment->code);
}

static void advance(struct scoreboard *board, uint32_t cycles) {
    for (int i = 0; i < SLOTS; i++)
        board->ready[i] -= board->ready[i] < cycles ? board->ready[i] : cycles;
    int32_t full = model.chip.fetch_width ? -1 - (int32_t)model.chip.fetch_queue : 0;
    board->fetched =
        board->fetched - (int64_t)cycles < full ? full : board->fetched - (int32_t)cycles;
}

/* Returns when the instruction at `pc` can be decoded. The decoder too takes one word a cycle, so
 * no queue hides the second word of a jump's target. */
static uint32_t fetch(struct scoreboard *board, uint64_t pc, uint32_t size) {
    uint32_t width = model.chip.fetch_width;
    int32_t earliest = 0;
    if (width) {
        uint64_t last_word = board->jumped ? pc / width - 1 : (pc - 1) / width;
        int32_t words = (int32_t)((pc + size - 1) / width - last_word);
        board->fetched += words;
        board->jumped = false;
        earliest = words > 1;
    }
    return (uint32_t)(board->fetched > earliest ? board->fetched : earliest);
}

static uint32_t operands_ready(struct scoreboard *board, const struct instruction *insn) {
    if (insn->releases)
        board->ready[FENCED] = board->ready[ACCESSED];
    uint64_t ready = board->ready[ITERATIVE + insn->iterates];
    if (is_access(insn))
        ready = max_u64(ready, board->ready[FENCED]);
    for (uint64_t reads = insn->operands.reads; reads; reads &= reads - 1)
        ready = max_u64(ready, board->ready[__builtin_ctzll(reads)]);
    return (uint32_t)ready;
}

static void note_results(struct scoreboard *board, const struct instruction *insn,
                         uint32_t cycles) {
    if (insn->operands.writes)
        board->ready[insn->operands.writes] = cycles + insn->operands.delay;
    if (insn->iterates)
        board->ready[ITERATIVE + insn->iterates] = cycles + insn->operands.delay;
    if (is_access(insn) && model.chip.delay_fence)
        board->ready[ACCESSED] = cycles + model.chip.delay_fence;
    if (insn->acquires)
        board->ready[FENCED] = board->ready[ACCESSED];
}

/* Returns the cycles that this takes. */
static uint32_t close_group(struct scoreboard *board, uint32_t not_before) {
    uint32_t cycles = (uint32_t)max_u64(board->group_cycles, not_before);
    advance(board, cycles);
    board->group_cycles = board->room = board->units = 0;
    return cycles;
}

/* Returns the segment's cycles, and gives each instruction's `ahead`. */
static uint32_t issue(struct scoreboard *board, const struct segment *segment, uint32_t *ahead) {
    uint32_t time = -board->group_cycles; /* the segment before has paid for the open group */
    uint64_t pc = segment->start;
    for (size_t i = 0; i < segment->instructions; pc += segment->code[i++].size) {
        const struct instruction *insn = &segment->code[i];
        uint32_t cycles = insn->vector ? segment->cycles : insn->cycles;
        uint32_t ready =
            (uint32_t)max_u64(fetch(board, pc, insn->size), operands_ready(board, insn));
        if (!board->room || ready || board->units & unit_of(insn) ||
            (i ? issues_alone(insn) : starts_group(segment))) {
            time += close_group(board, ready);
            board->room = (uint16_t)model.chip.core_issue_width;
        }
        ahead[i] = time;
        board->group_cycles = (uint32_t)max_u64(board->group_cycles, cycles);
        board->units |= unit_of(insn);
        note_results(board, insn, cycles);
        if (!--board->room || issues_alone(insn) || is_branch_or_jump(insn))
            time += close_group(board, 0);
    }
    time += board->group_cycles;
    for (size_t i = 0; i < segment->instructions; i++)
        ahead[i] = time - ahead[i];
    return time;
}

void issue_plan(struct segment *segment, struct instruction *code) {
    uint32_t ahead[SEGMENT_MAX_INSTRUCTIONS];
    uint32_t cycles = issue(&(struct scoreboard){0}, segment, ahead);
    segment->issue_cycles = (int32_t)(cycles - segment->cycles);
    segment->cycles = cycles;
    for (size_t i = 0; i < segment->instructions; i++)
        code[i].ahead = ahead[i];
}

static int by_contents(const void *a, const void *b) {
    return memcmp(a, b, sizeof(struct scoreboard));
}

static int by_scoreboard(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)((const struct timing *)a)->before;
    uintptr_t second = (uintptr_t)((const struct timing *)b)->before;
    return (first > second) - (first < second);
}

static void *keep(void **tree, void *item, int (*compare)(const void *, const void *)) {
    if (!tsearch(item, tree, compare))
        die("the host is out of memory");
    return item;
}

/* Equal scoreboards get one address. */
static const struct scoreboard *intern(const struct scoreboard *board) {
    static void *known;
    void **found = tfind(board, &known, by_contents);
    return found ? *found
                 : keep(&known, memcpy(alloc_forever(sizeof *board), board, sizeof *board),
                        by_contents);
}

/* A stall that `flushes` leaves the fetch queue empty. */
static void stall_for(struct scoreboard *board, uint32_t cycles, bool flushes) {
    if (cycles)
        close_group(board, board->group_cycles + cycles);
    if (flushes && model.chip.fetch_width)
        board->fetched = -1;
}

static const struct scoreboard *after_exit(const struct timing *last, unsigned exit) {
    struct scoreboard board = *last->after;
    stall_for(&board, issue_exit_cycles(last->segment, exit), exit & EXIT_MISPREDICTED);
    board.jumped = model.chip.fetch_width && exit;
    if (exit & EXIT_BTB_MISS)
        board.fetched += (int32_t)model.chip.predictor_btb_miss;
    return intern(&board);
}

static const struct scoreboard *after_fetch_miss(const struct scoreboard *before, uint32_t cycles) {
    if (!cycles)
        return before;
    struct scoreboard board = *before;
    stall_for(&board, cycles, true);
    return intern(&board);
}

static struct timing *timing_of(struct segment *segment, const struct scoreboard *before) {
    void **found = tfind(&(struct timing){.before = before}, &segment->timings, by_scoreboard);
    if (found)
        return *found;
    struct timing *timing =
        alloc_forever(sizeof *timing + segment->instructions * sizeof *timing->ahead);
    struct scoreboard board = *before;
    *timing = (struct timing){.segment = segment, .before = before};
    timing->extra = (int64_t)issue(&board, segment, timing->ahead) - segment->cycles;
    timing->after = intern(&board);
    return keep(&segment->timings, timing, by_scoreboard);
}

struct timing *issue_first(void) {
    static struct segment nothing;
    return timing_of(&nothing, intern(&(struct scoreboard){0}));
}

uint32_t issue_exit_cycles(const struct segment *segment, unsigned exit) {
    uint32_t cycles = exit & EXIT_TAKEN ? segment->taken_cycles : 0;
    if (exit & EXIT_MISPREDICTED && model.chip.core_wrong_guess > segment->jump->cycles + cycles)
        return model.chip.core_wrong_guess - segment->jump->cycles;
    return cycles;
}

struct timing *issue_find(struct timing *last, unsigned exit, uint32_t stall,
                          struct segment *next) {
    if (!last->after_exit[exit])
        last->after_exit[exit] = after_exit(last, exit);
    struct timing *timing = timing_of(next, after_fetch_miss(last->after_exit[exit], stall));
    if (!stall)
        last->next[exit] = timing;
    return timing;
}
