/* Loops in assembly that each time one part of a chip. It prints the cycles of a turn of each loop
 * that its arguments name. Every turn also has an add that counts and a taken branch. */
#include <antler.h>
#include <stdio.h>
#include <string.h>

enum { TURNS = 2048, LINE = 64, LINES = 1 << 15 };

static char memory[LINES][LINE] __attribute__((aligned(4096)));

/* t0 counts down, and t1 starts at `start`. A loop of up to 16 instructions fits a line. */
#define LOOP(name, body)                                                                           \
    static uint64_t name(void *start, uint64_t turns) {                                            \
        uint64_t before = ant_cycles();                                                            \
        __asm__ volatile("mv t0, %0; mv t1, %1; la t2, 3f; j 1f; .balign 64;"                      \
                         ".option push; .option norvc;"                                            \
                         "1: addi t0, t0, -1;" body "; 3: bnez t0, 1b; j 5f; 4: ret; 5:"           \
                         ".option pop"                                                             \
                         :                                                                         \
                         : "r"(turns), "r"(start)                                                  \
                         : "t0", "t1", "t2", "t3", "t4", "t5", "t6", "ra", "memory");              \
        return ant_cycles() - before;                                                              \
    }
#define TIMES(count, text) ".rept " #count ";" text "; .endr;"
#define WORK TIMES(8, "div t3, t3, t3")

LOOP(independent, TIMES(2, "li t3, 1; li t4, 1; li t5, 1; li t6, 1"))
LOOP(dependent, TIMES(8, "addi t3, t3, 1"))
LOOP(loads, TIMES(8, "ld t3, (sp)"))
LOOP(long_loop, TIMES(510, "nop"))
LOOP(pattern, "andi t3, t0, 3; bnez t3, 3f; nop") /* taken three times in four */
LOOP(calls, "jal 4f; jal 4f")
LOOP(indirect, "jr t2")
LOOP(chase, "ld t1, (t1)")
LOOP(gather, "ld t3, (t1); ld t4, 128(t1); ld t5, 256(t1); ld t6, 384(t1); addi t1, t1, 512;"
             "add t3, t3, t6")
LOOP(load_stream, "ld t4, (t1); addi t1, t1, 64;" WORK)
LOOP(store_stream, "sd t4, (t1); addi t1, t1, 64;" WORK)

/* A ring has that many lines, and goes round in steps of three so that it starts no stream. */
static const struct benchmark {
    const char *name;
    uint64_t (*loop)(void *start, uint64_t turns);
    size_t ring;
} benchmarks[] = {
    {"independent", independent, 0},   {"dependent", dependent, 0}, {"loads", loads, 0},
    {"long_loop", long_loop, 0},       {"pattern", pattern, 0},     {"calls", calls, 0},
    {"indirect", indirect, 0},         {"gather", gather, 0},       {"load_stream", load_stream, 0},
    {"store_stream", store_stream, 0}, {"ring_4K", chase, 64},      {"ring_128K", chase, 2048},
    {"ring_2M", chase, LINES},
};

/* A ring is timed after a round of it, and other loops on memory that no cache has. */
static double measure(const struct benchmark *benchmark) {
    size_t ring = benchmark->ring;
    for (size_t i = 0; i < ring; i++)
        *(void **)memory[i] = memory[(i + 3) % ring];
    for (size_t i = 0; i < LINES && !ring; i++)
        (void)*(volatile char *)memory[i];
    benchmark->loop(memory[ring ? 0 : LINES - 512], ring ? 2 * ring : 32);
    return (double)benchmark->loop(memory, TURNS) / TURNS;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        for (size_t j = 0; j < sizeof benchmarks / sizeof *benchmarks; j++)
            if (strcmp(argv[i], benchmarks[j].name) == 0)
                printf("%s %.2f\n", argv[i], measure(&benchmarks[j]));
    return 0;
}
