/* A loop is a spin if an iteration leaves memory and every register as the one before it did.
 *
 * Memory is compared. Registers cannot always be read, so they are followed by data flow: a
 * register is stable where it must hold what it held at the same place in the previous iteration.
 * That is true of one that the loop never writes, of one loaded from a word that has not changed,
 * of the base of an address that has not changed, and of one computed from stable registers. */
#include "cpu/spin.h"

#include "cpu/spin_counter.h"
#include "network/network.h"
#include "sim/sched.h"

#include <string.h>
#include <sys/queue.h>

/* The first is recorded. An atomic in the second may still return what was there before. */
enum { ITERATIONS = 3 };
enum { MAX_WORDS = 16, WORD_BYTES = 8, BUCKETS = 1024, SITES = 1024, MAX_BACKOFF = 1023 };

struct word {
    LIST_ENTRY(word) link;
    struct hart *hart;
    uint64_t address, granule, value;
    unsigned size;
};

struct trace {
    uint64_t anchor, anchor_instructions; /* where and when it synchronised lately */
    unsigned iteration, step, steps, word, words;
    uint64_t written, stable; /* a bit a register */
    struct iteration start;   /* the hart's counts as this iteration began */
    uint64_t path[SPIN_MAX_INSTRUCTIONS];
    const struct instruction *code[SPIN_MAX_INSTRUCTIONS];
    struct spin_counter counter; /* its step is 0 if the loop has none */
    struct word watched[MAX_WORDS];
};

/* A loop that was traced in vain is passed over twice as often each time. */
struct site {
    uint16_t backoff, skips_left;
};

unsigned spin_watched;

static struct trace *traces; /* by index */
static struct site *sites;
static LIST_HEAD(bucket, word) * buckets;

void spin_init(void) {
    spin_watched = 0;
    traces = alloc_zeroed(model.layout.harts, sizeof *traces);
    sites = alloc_zeroed(SITES, sizeof *sites);
    buckets = alloc_zeroed(BUCKETS, sizeof *buckets);
}

static uint64_t bit(unsigned reg) {
    return reg ? UINT64_C(1) << reg : 0;
}

static bool is_opaque(const struct instruction *insn) {
    return insn->system || insn->vector || insn->kind == KIND_DOORBELL;
}

bool spin_is_polling_loop(const void *code, size_t size) {
    uint64_t inputs = 0;
    uint64_t written = 0;
    uint64_t counters = 0; /* registers that are only incremented, and compared */
    uint64_t used = 0;     /* otherwise */
    bool loads = false;
    for (size_t at = 0; at < size;) {
        uint32_t bits = 0;
        memcpy(&bits, (const char *)code + at, min_u64(sizeof bits, size - at));
        struct instruction insn = decode(&model.chip, bits, model.rv32);
        if (is_opaque(&insn) || insn.operation.flow != FLOW_OTHER ||
            (insn.kind != KIND_PLAIN && insn.kind != KIND_BRANCH && insn.kind != KIND_LOAD))
            return false;
        loads |= insn.kind == KIND_LOAD;
        inputs |= insn.operands.reads & ~written;
        written |= bit(insn.operands.writes);
        if (insn.operands.increment)
            counters |= bit(insn.operands.writes);
        else if (insn.kind != KIND_BRANCH)
            used |= registers_used(&insn);
        at += insn.size;
    }
    return loads && !(inputs & written & ~(counters & ~used));
}

static size_t hash(uint64_t key) {
    return hash_u64(key) >> 40;
}

/* In DRAM, a write anywhere in the line costs the spinner a miss. */
static uint64_t granule_of(uint64_t address) {
    uint64_t size = network_place_of(address) == PLACE_DRAM ? model.chip.cache_line : WORD_BYTES;
    return address & ~(max_u64(size, WORD_BYTES) - 1);
}

static struct site *site_of(uint64_t pc) {
    return &sites[hash(pc) % SITES];
}

static void stop_trace(struct hart *hart) {
    struct trace *trace = &traces[hart->index];
    for (; trace->words; spin_watched--) {
        trace->words--;
        LIST_REMOVE(&trace->watched[trace->words], link);
    }
    hart->traced = false;
}

static void give_up(struct hart *hart) {
    struct site *site = site_of(traces[hart->index].path[0]);
    site->skips_left = site->backoff;
    site->backoff = (2 * site->backoff + 1) & MAX_BACKOFF;
    stop_trace(hart);
}

static struct iteration counts_of(const struct hart *hart) {
    struct iteration counts = {.cycles = hart->clock, .instructions = hart->instructions};
    memcpy(counts.counts, hart->counts, sizeof counts.counts);
    memcpy(counts.spent, hart->spent, sizeof counts.spent);
    return counts;
}

static void begin_iteration(const struct hart *hart, struct trace *trace) {
    trace->step = trace->word = 0;
    trace->stable = ~trace->written;
    trace->start = counts_of(hart);
}

static bool follow(struct trace *trace, const struct instruction *insn, uint64_t pc) {
    if (is_opaque(insn) || trace->step == SPIN_MAX_INSTRUCTIONS ||
        (trace->iteration && (trace->step == trace->steps || trace->path[trace->step] != pc)))
        return false;
    trace->code[trace->step] = insn;
    trace->path[trace->step++] = pc;

    const struct operands *operands = &insn->operands;
    bool accesses =
        insn->kind == KIND_LOAD || insn->kind == KIND_STORE || insn->kind == KIND_ATOMIC;
    if (accesses)
        trace->stable |= bit(operands->base);
    if (accesses || !(operands->reads & ~trace->stable))
        trace->stable |= bit(operands->writes);
    else
        trace->stable &= ~bit(operands->writes);
    trace->written |= bit(operands->writes);
    return true;
}

static void follow_segment(struct hart *hart, struct trace *trace) {
    const struct segment *segment = hart->segment;
    uint64_t pc = segment->start;
    for (size_t i = 0; i < segment->instructions; pc += segment->code[i++].size) {
        if (!follow(trace, &segment->code[i], pc)) {
            give_up(hart);
            return;
        }
    }
}

void spin_on_quantum_end(struct hart *hart) {
    struct trace *trace = &traces[hart->index];
    struct site *site = site_of(hart->segment->start);
    if (site->skips_left) {
        site->skips_left--;
        return;
    }
    hart->traced = true;
    trace->iteration = 0;
    trace->written = 0;
    trace->path[0] = hart->segment->start;
    begin_iteration(hart, trace);
    follow_segment(hart, trace);
}

void spin_on_synchronise(struct hart *hart) {
    struct trace *trace = &traces[hart->index];
    bool recent = hart->instructions - trace->anchor_instructions <= SPIN_MAX_INSTRUCTIONS;
    if (recent && trace->anchor != hart->segment->start)
        return;
    trace->anchor = hart->segment->start;
    trace->anchor_instructions = hart->instructions;
    if (recent)
        spin_on_quantum_end(hart);
}

static uint64_t value_of(const struct word *word) {
    uint64_t value = 0;
    memcpy(&value, model_ram(word->address, word->size), word->size);
    return value;
}

static bool has_repeated(const struct hart *hart, struct trace *trace) {
    for (unsigned i = 0; i < trace->words; i++)
        if (value_of(&trace->watched[i]) != trace->watched[i].value)
            return false;
    if (!trace->iteration)
        return true;
    uint64_t changing = trace->written & ~trace->stable;
    trace->counter = (struct spin_counter){.iterations = NEVER};
    return trace->step == trace->steps && trace->word == trace->words &&
           (!changing ||
            (trace->words && spin_counter_find(hart, trace->code, trace->steps, trace->written,
                                               changing, &trace->counter)));
}

static void suspend(struct hart *hart, const struct trace *trace) {
    struct iteration last = counts_of(hart);
    last.cycles -= trace->start.cycles;
    last.instructions -= trace->start.instructions;
    for (int i = 0; i < HAL_ACTIVITIES; i++)
        last.spent[i] -= trace->start.spent[i];
    for (int i = 0; i < HART_COUNTS; i++)
        last.counts[i] -= trace->start.counts[i];
    *site_of(trace->path[0]) = (struct site){0};
    uint64_t before = hart->instructions;
    if (last.cycles)
        sched_spin(hart, &last, trace->counter.iterations);
    if (trace->counter.step)
        spin_counter_advance(hart, &trace->counter,
                             (hart->instructions - before) / last.instructions);
    if (hart->registers) /* else all harts have been let go, and run at once */
        stop_trace(hart);
}

void spin_trace_segment(struct hart *hart) {
    struct trace *trace = &traces[hart->index];
    if (hart->segment->start != trace->path[0]) {
        follow_segment(hart, trace);
    } else if (!has_repeated(hart, trace) || trace->start.cycles < hart->probed_at ||
               (trace->iteration &&
                trace->start.counts[HAL_COHERENCE_MISSES] != hart->counts[HAL_COHERENCE_MISSES])) {
        give_up(hart);
    } else if (++trace->iteration == ITERATIONS) {
        suspend(hart, trace);
    } else {
        trace->steps = trace->step;
        begin_iteration(hart, trace);
        follow_segment(hart, trace);
    }
}

void spin_trace_access(struct hart *hart, uint64_t address, unsigned size) {
    struct trace *trace = &traces[hart->index];
    struct word *word = &trace->watched[trace->word];
    if (trace->iteration) {
        if (trace->word++ == trace->words || word->address != address ||
            word->value != value_of(word))
            give_up(hart);
    } else if (trace->word++ == MAX_WORDS || size > WORD_BYTES || address % size ||
               !model_ram(address, size)) {
        give_up(hart);
    } else {
        *word = (struct word){
            .hart = hart, .address = address, .granule = granule_of(address), .size = size};
        word->value = value_of(word);
        LIST_INSERT_HEAD(&buckets[hash(word->granule) % BUCKETS], word, link);
        trace->words++;
        spin_watched++;
    }
}

/* Harts that spin with atomics on one word keep stopping each other's traces here. So they are
 * never suspended, and load its line or bank as they really would. */
static void notify(struct bucket *bucket, struct hart *writer, uint64_t first, uint64_t last,
                   uint64_t time) {
    for (struct word *word = LIST_FIRST(bucket); word;) {
        struct hart *hart = word->hart;
        if (hart == writer || word->granule < first || word->granule > last) {
            word = LIST_NEXT(word, link);
            continue;
        }
        while (word && word->hart == hart) /* these are about to leave the list */
            word = LIST_NEXT(word, link);
        stop_trace(hart);
        if (hart->spin)
            sched_end_spin(writer, hart, time + 1);
    }
}

void spin_on_write(struct hart *writer, uint64_t address, uint64_t size, uint64_t time) {
    uint64_t first = granule_of(address);
    uint64_t last = granule_of(address + size - 1);
    if (first == last)
        notify(&buckets[hash(first) % BUCKETS], writer, first, last, time);
    for (size_t i = 0; first != last && spin_watched && i < BUCKETS; i++)
        notify(&buckets[i], writer, first, last, time);
}
