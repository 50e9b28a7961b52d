/* Times short sequences of instructions, on all harts at once: the microbenchmarks to which
 * qemu/chips/vexriscv.toml is fitted. Prints each one's name, and its cycles in hundredths. */
#include <antler.h>
#include <stdio.h>

enum { TURNS = 8 };

#define SEQUENCE(name, copies, text)                                                               \
    static unsigned name(void *word) {                                                             \
        for (int i = 0; i < TURNS; i++)                                                            \
            __asm__ volatile(".rept " #copies "\n" text "\n.endr"                                  \
                             :                                                                     \
                             : "r"(word)                                                           \
                             : "t0", "t1", "t2", "memory");                                        \
        return TURNS * (copies);                                                                   \
    }

SEQUENCE(add, 128, "add t0, t0, t0")
SEQUENCE(shift, 128, "slli t0, t1, 1")
SEQUENCE(shift_use, 128, "slli t0, t0, 1")
SEQUENCE(multiply, 128, "mul t0, t1, t1")
SEQUENCE(multiply_use, 128, "mul t0, t0, t0")
SEQUENCE(divide, 32, "divu t0, %0, %0")
SEQUENCE(jump, 64, "j 1f; nop; 1:")
SEQUENCE(jump_register, 64, "auipc t0, 0; jr 12(t0); nop")
SEQUENCE(forward_not_taken, 128, "bnez zero, 1f; 1:")
SEQUENCE(forward_taken, 64, "beqz zero, 1f; nop; 1:")
SEQUENCE(backward_not_taken, 64, "1: nop; bnez zero, 1b")
SEQUENCE(loop_of_8, 16, "li t0, 8; 1: addi t0, t0, -1; bnez t0, 1b")
SEQUENCE(load, 64, "lw t0, (%0)")
SEQUENCE(load_use, 64, "lw t0, (%0); add t1, t0, t0")
SEQUENCE(load_in_12, 16, "lw t0, (%0); .rept 11; nop; .endr")
SEQUENCE(load_jump, 32, "lw t0, (%0); j 1f; nop; 1:")
SEQUENCE(load_branch, 32, "lw t0, (%0); beqz zero, 1f; nop; 1:")
SEQUENCE(store, 64, "sw t0, (%0)")
SEQUENCE(store_in_4, 32, "sw t0, (%0); nop; nop; nop")
SEQUENCE(copy, 32, "lw t0, (%0); sw t1, (%0)")
SEQUENCE(fetch_line, 256, ".rept 8; nop; .endr")
SEQUENCE(fetch_jump, 256, "j 1f; .rept 7; nop; .endr; 1:")
SEQUENCE(fetch_load, 256, "lw t0, (%0); .rept 7; nop; .endr")

static unsigned atomic(void *word) {
    for (int i = 0; i < 16 * TURNS; i++)
        ant_atomic_add(word, 1);
    return 16 * TURNS;
}

/* clang-format off */
#define ROW(name) {#name, name}
static const struct row {
    const char *name;
    unsigned (*run)(void *word);
} rows[] = {
    ROW(add), ROW(shift), ROW(shift_use), ROW(multiply), ROW(multiply_use), ROW(divide),
    ROW(jump), ROW(jump_register), ROW(forward_not_taken), ROW(forward_taken),
    ROW(backward_not_taken), ROW(loop_of_8), ROW(load), ROW(load_use), ROW(load_in_12),
    ROW(load_jump), ROW(load_branch), ROW(store), ROW(store_in_4), ROW(copy), ROW(fetch_line),
    ROW(fetch_jump), ROW(fetch_load), ROW(atomic),
};
/* clang-format on */

static ant_atomic_t hundredths;

static void time_row(void *argument) {
    const struct row *row = argument;
    ant_atomic_t word = {0};
    ant_barrier();
    row->run(&word); /* fetches its instructions, after the barrier's */
    uint64_t start = ant_cycles();
    unsigned count = row->run(&word);
    uint64_t cycles = ant_cycles() - start;
    ant_barrier();
    ant_atomic_add(&hundredths, (uintptr_t)(100 * cycles / count));
}

int main(void) {
    for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
        ant_on_all(time_row, (void *)row);
        printf("%s %u\n", row->name, (unsigned)ant_atomic_swap(&hundredths, 0) / ant_harts());
    }
}
