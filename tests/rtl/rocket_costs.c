/* The microbenchmarks that give qemu/chips/rocket.toml its values. Prints each one's name, and the
 * cycles of 100 of its steps. They are in assembly, so no change to the runtime moves them far. */
#include <antler.h>
#include <stdio.h>

enum { SHARED_TURNS = 32 };
enum { TURNS = 8, LINE = 64, LINES = 32, CACHE_LINES = 256, MAX_HARTS = 4, MAX_ROWS = 80 };

static struct result {
    const char *name;
    unsigned cycles;
} results[MAX_ROWS], *next_result = results;

static void note(const char *name, uint64_t cycles, unsigned steps) {
    *next_result++ = (struct result){name, (unsigned)(100 * cycles / steps)};
}

/* Times `turns` rounds of a text, after `warm` more. a0 to a2 hold the operands. */
#define TIMED(warm, turns, copies, text, first, second, third)                                     \
    ({                                                                                             \
        register uintptr_t a0 __asm__("a0") = (uintptr_t)(first);                                  \
        register uintptr_t a1 __asm__("a1") = (uintptr_t)(second);                                 \
        register uintptr_t a2 __asm__("a2") = (uintptr_t)(third);                                  \
        register uint64_t cycles __asm__("a3");                                                    \
        __asm__ volatile(                                                                          \
            ".balign 64; .option push; .option norvc; .option norelax\n"                           \
            "fcvt.d.l ft1, a1; fcvt.d.l ft2, a2; fcvt.s.l ft3, a1; fcvt.s.l ft4, a2\n"             \
            "fmv.d ft0, ft1; fmv.s ft5, ft3; li t0, 0\n"                                           \
            "li t4, %4 + %5; li t5, %5; nop\n"                                                     \
            "8: bne t4, t5, 9f; csrr t6, mcycle\n"                                                 \
            "9: .rept " #copies "\n" text "\n.endr\n"                                              \
            "addi t4, t4, -1; bnez t4, 8b\n"                                                       \
            "csrr a3, mcycle; sub a3, a3, t6; .option pop"                                         \
            : "=r"(cycles), "+r"(a0), "+r"(a1), "+r"(a2)                                           \
            : "i"(warm), "i"(turns)                                                                \
            : "ra", "t0", "t1", "t4", "t5", "t6", "ft0", "ft1", "ft2", "ft3", "ft4", "ft5",        \
              "memory");                                                                           \
        cycles;                                                                                    \
    })

static _Alignas(LINE) uint64_t words[8];

#define WITH(name, copies, text, a1, a2)                                                           \
    note(name, TIMED(3, TURNS, copies, text, words, a1, a2), TURNS *(copies))
#define ROW(name, copies, text) WITH(name, copies, text, 1000003, 1009)
#define NOPS(count) ".rept " #count "; nop; .endr;"

static void integers(void) {
    ROW("add", 32, "add t0, t0, t0");
    ROW("load-use", 16, "ld t0, (a0); add t1, t0, t0");
    ROW("load-byte-use", 16, "lbu t0, (a0); add t1, t0, t0");
    ROW("store", 32, "sd t0, (a0)");
    ROW("store-load-other", 16, "sd t0, (a0); ld t1, 8(a0)");
    ROW("store-load-same", 16, "sd t0, (a0); ld t1, (a0)");
    ROW("store-nop-load-same", 16, "sd t0, (a0); nop; ld t1, (a0)");
    ROW("store-nops-load-same", 16, "sd t0, (a0); nop; nop; ld t1, (a0)");
    ROW("atomic", 16, "amoadd.d t0, t1, (a0); add t1, t0, t0");
    ROW("atomic-ordered", 16, "amoadd.d.aqrl t0, t1, (a0)");
    ROW("reserve-store", 16, "lr.d t0, (a0); sc.d t1, t0, (a0); add t0, t1, t1");
    ROW("fence", 16, "fence; nop");
    ROW("fence-store", 16, "fence; sd t0, (a0)");
    ROW("load-fence", 16, "ld t0, (a0); fence; add t1, t0, t0");
}

/* Both take a time that depends on their operands. */
static void products_and_quotients(void) {
    WITH("multiply-8-bits", 8, "mul t0, a1, a2; add t1, t0, t0", 200, 200);
    WITH("multiply-32-bits", 8, "mul t0, a1, a2; add t1, t0, t0", 1U << 31, 1U << 31);
    WITH("multiply-64-bits", 8, "mul t0, a1, a2; add t1, t0, t0", -3, -3);
    ROW("multiply-words", 8, "mulw t0, a1, a2; add t1, t0, t0");
    ROW("multiply-high", 8, "mulhu t0, a1, a2; add t1, t0, t0");
    WITH("multiply-twice", 8, "mul t0, a1, a2; mul t1, a1, a2", 200, 200);
    WITH("multiply-overlap", 4, "mul t0, a1, a2;" NOPS(15), 200, 200);
    WITH("divide-1-bit", 4, "divu t0, a1, a2; add t1, t0, t0", 3, 3);
    WITH("divide-8-bits", 4, "divu t0, a1, a2; add t1, t0, t0", 3 << 7, 3);
    WITH("divide-32-bits", 2, "divu t0, a1, a2; add t1, t0, t0", 3L << 31, 3);
    WITH("divide-overlap", 2, "divu t0, a1, a2;" NOPS(31), 3 << 7, 3);
}

static void floats(void) {
    ROW("single-add-use", 16, "fadd.s ft5, ft5, ft3");
    ROW("double-add", 16, "fadd.d ft0, ft1, ft2; fadd.d ft5, ft1, ft2; nop; nop; nop; nop");
    ROW("double-add-use", 16, "fadd.d ft0, ft0, ft1");
    ROW("double-add-store", 8, "fadd.d ft0, ft1, ft2; fsd ft0, (a0)");
    ROW("float-load-use", 8, "fld ft0, (a0); fsd ft0, 8(a0)");
    ROW("float-move-use", 16, "fneg.d ft0, ft0");
    ROW("float-compare-use", 16, "flt.d t0, ft1, ft2; add t1, t0, t0");
    ROW("float-convert-use", 16, "fcvt.d.l ft0, a1; fsd ft0, (a0)");
    ROW("single-divide", 2, "fdiv.s ft5, ft3, ft4; fsw ft5, (a0)");
    ROW("double-divide", 2, "fdiv.d ft0, ft1, ft2; fsd ft0, (a0)");
    ROW("single-root", 2, "fsqrt.s ft5, ft3; fsw ft5, (a0)");
    ROW("double-root", 2, "fsqrt.d ft0, ft1; fsd ft0, (a0)");
    ROW("double-divide-overlap", 1, "fdiv.d ft0, ft1, ft2;" NOPS(79));
}

/* Few fit into the branch target buffer, and many do not. */
static void jumps(void) {
    ROW("few-jumps", 16, "j 1f; nop; 1:");
    ROW("many-jumps", 64, "j 1f; nop; 1:");
    ROW("few-taken", 16, "beqz zero, 1f; nop; 1:");
    ROW("many-taken", 64, "beqz zero, 1f; nop; 1:");
    ROW("not-taken", 32, "bnez zero, 1f; 1:");
    ROW("few-indirect", 8, "auipc t1, 0; jr 12(t1); nop");
    ROW("many-indirect", 64, "auipc t1, 0; jr 12(t1); nop");
    ROW("call-return", 4, "jal 1f; j 2f; 1: nop; nop; ret; 2:");
    ROW("straddling-target", 8, "j 1f; .2byte 1; 1: nop; .2byte 1");
    ROW("loop-of-4", 2, "li t0, 4; 1: addi t0, t0, -1; bnez t0, 1b");
    ROW("loop-of-20", 2, "li t0, 20; 1: addi t0, t0, -1; bnez t0, 1b");
    note("fetch-miss", TIMED(0, 1, 32, "j 1f;" NOPS(15) "1:", 0, 0, 0), 32);
    note("fetch-miss-straight", TIMED(0, 1, 32, NOPS(16), 0, 0, 0), 32);
}

/* Nothing has touched these since the boot. */
static _Alignas(LINE *CACHE_LINES) char lines[16 * CACHE_LINES][LINE];
static size_t lines_used;

static char *fresh(size_t count) {
    lines_used += count;
    return lines[lines_used - count];
}

#define WALK(name, access)                                                                         \
    static __attribute__((noinline)) uint64_t name(char *first) {                                  \
        return TIMED(0, LINES / 8, 8, access "; addi a0, a0, 64", first, 0, 0);                    \
    }
WALK(load_lines, "ld t0, (a0); add t1, t0, t0")
WALK(store_lines, "sd t0, (a0)")
WALK(add_to_lines, "amoadd.d t0, t1, (a0); add t1, t0, t0")

static uint64_t walk_the_cache(uint64_t (*walk)(char *), char *first, int caches) {
    uint64_t cycles = 0;
    for (int i = 0; i < caches * CACHE_LINES; i += LINES)
        cycles += walk(first + i * LINE);
    return cycles;
}

static void misses(void) {
    char *first = fresh(2 * CACHE_LINES);
    add_to_lines(first); /* fetches the instructions */
    store_lines(first);
    walk_the_cache(load_lines, first, 2);
    note("load-miss", load_lines(fresh(LINES)), LINES);
    note("atomic-miss", add_to_lines(fresh(LINES)), LINES);
    note("store-miss", store_lines(fresh(LINES)), LINES);
    first = fresh(2 * CACHE_LINES);
    walk_the_cache(store_lines, first, 2);
    note("store-miss-evicting", store_lines(fresh(LINES)), LINES);
    first = fresh(CACHE_LINES);
    walk_the_cache(load_lines, first, 1);
    note("second-pass", walk_the_cache(load_lines, first, 1), CACHE_LINES);
}

struct turn {
    const char *name;
    uint64_t (*by_another)(char *), (*by_us)(char *);
    bool we_read_too;
    char *first;
};

static void take_turns(void *argument) {
    const struct turn *turn = argument;
    if (ant_hart() == 1)
        turn->by_another(turn->first);
    ant_barrier();
    if (ant_hart() == 0 && turn->we_read_too)
        load_lines(turn->first);
    if (ant_hart() == 0)
        note(turn->name, turn->by_us(turn->first), LINES);
}

static ant_atomic_t total;

static void miss_together(void *first) {
    char *own = (char *)first + ant_hart() * CACHE_LINES * LINE;
    ant_barrier();
    ant_atomic_add(&total, walk_the_cache(load_lines, own, 1));
}

static __attribute__((noinline)) uint64_t load_one_line(void) {
    return TIMED(1, 128, 4, "ld t0, (a0); nop; nop", words, 0, 0);
}

/* Hart 1's misses probe hart 0's cache. */
static void hit_beside_misses(void *first) {
    load_one_line(); /* fetches the instructions */
    ant_barrier();
    if (ant_hart() == 1)
        walk_the_cache(load_lines, first, 1);
    if (ant_hart() == 0)
        note("hits-beside-misses", load_one_line(), 128);
}

/* All harts contend for a line. A second store finds it only if it comes soon enough. */
#define TOGETHER(name, stores)                                                                     \
    static void name(void *line) {                                                                 \
        ant_barrier();                                                                             \
        ant_atomic_add(&total, TIMED(2, SHARED_TURNS, 1, stores NOPS(30), line, 0, 0));            \
    }
#define THEN_STORE(first, gap) first ";" NOPS(gap) "sd t0, 8(a0);"
TOGETHER(store_once, "sd t0, (a0);")
TOGETHER(store_twice_5, THEN_STORE("sd t0, (a0)", 5))
TOGETHER(store_twice_6, THEN_STORE("sd t0, (a0)", 6))
TOGETHER(acquire_store_4, THEN_STORE("amoadd.d.aq t1, t0, (a0)", 4))
TOGETHER(acquire_store_5, THEN_STORE("amoadd.d.aq t1, t0, (a0)", 5))

static void together(const char *name, void (*stores)(void *)) {
    ant_atomic_store(&total, 0);
    ant_on_all(stores, fresh(1));
    note(name, ant_atomic_load(&total), ant_harts() * SHARED_TURNS);
}

static void nothing(void *unused) {
    (void)unused;
}

static void let_others_sleep(void) {
    TIMED(0, 100, 1, NOPS(30), 0, 0, 0);
}

static void wake_ups(void) {
    uint64_t cycles = 0;
    for (int turn = -1; turn < TURNS; turn++) {
        let_others_sleep();
        uint64_t start = ant_cycles();
        ant_on_all(nothing, NULL);
        cycles += turn < 0 ? 0 : ant_cycles() - start;
    }
    note("wake-all", cycles, TURNS);
}

static void coherence(void) {
    struct turn turns[] = {
        {"load-clean-elsewhere", load_lines, load_lines},
        {"load-dirty-elsewhere", store_lines, load_lines},
        {"store-shared", load_lines, store_lines, true},
        {"store-dirty-elsewhere", store_lines, store_lines},
    };
    for (size_t i = 0; i < sizeof turns / sizeof *turns; i++) {
        turns[i].first = fresh(LINES);
        ant_on_all(take_turns, &turns[i]);
    }
    ant_on_all(miss_together, fresh(MAX_HARTS * CACHE_LINES));
    note("load-miss-together", ant_atomic_load(&total), ant_harts() * CACHE_LINES);
    ant_on_all(hit_beside_misses, fresh(CACHE_LINES));
    together("store-together", store_once);
    together("store-twice-5-apart", store_twice_5);
    together("store-twice-6-apart", store_twice_6);
    together("acquire-store-4-apart", acquire_store_4);
    together("acquire-store-5-apart", acquire_store_5);
}

int main(void) {
    let_others_sleep();
    integers();
    products_and_quotients();
    floats();
    jumps();
    misses();
    coherence();
    wake_ups();
    for (const struct result *each = results; each < next_result; each++)
        printf("%s %u\n", each->name, each->cycles);
}
