/* Prints how far each counter CSR moves over known code, and over a long sleep. */
#include <antler.h>
#include <stdio.h>

#define READ(csr)                                                                                  \
    ({                                                                                             \
        unsigned long value;                                                                       \
        __asm__ volatile("csrr %0, " #csr : "=r"(value));                                          \
        value;                                                                                     \
    })
#if __riscv_xlen == 32
#define READ_64(csr) ((unsigned long long)READ(csr##h) << 32 | READ(csr))
#else
#define READ_64(csr) ((unsigned long long)READ(csr))
#endif

/* From one read to the next are 2,001 instructions: the first read, and 1,000 iterations. */
#define OVER_A_LOOP(csr)                                                                           \
    ({                                                                                             \
        unsigned long before, after, left = 1000;                                                  \
        __asm__ volatile("csrr %0, " #csr "; 1: addi %2, %2, -1; bnez %2, 1b; csrr %1, " #csr      \
                         : "=&r"(before), "=&r"(after), "+r"(left));                               \
        after - before;                                                                            \
    })

static void note_instret(void *counts) {
    ((unsigned long long *)counts)[ant_hart()] = READ_64(instret);
}

int main(void) {
    printf("loop %lu %lu %lu %lu\n", OVER_A_LOOP(cycle), OVER_A_LOOP(mcycle), OVER_A_LOOP(instret),
           OVER_A_LOOP(minstret));

    ant_sleep(UINT64_C(1) << 40);
    unsigned long long now[] = {ant_cycles(), READ_64(cycle), READ_64(mcycle), READ_64(time)};
    printf("late %llu %llu %llu %llu\n", now[0], now[1], now[2], now[3]);

    static unsigned long long counts[2];
    for (volatile int i = 0; i < 100000; i++)
        continue;
    ant_on_all(note_instret, counts);
    printf("harts %llu %llu\n", counts[0], counts[1]);

    unsigned long cycles, instructions;
    __asm__ volatile("csrwi minstret, 0; csrw mcycle, %2; nop; rdcycle %0; rdinstret %1"
                     : "=&r"(cycles), "=&r"(instructions)
                     : "r"(5000));
    printf("set %lu %lu\n", cycles, instructions);
#ifdef SWAP
    __asm__ volatile("csrrw %0, mcycle, zero" : "=r"(cycles));
#endif
}
