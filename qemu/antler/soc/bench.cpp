/* Usage: bench ENTRY HARTS RAM_BYTES [+PLUSARG ...]
 *
 * Clocks the SoC until its firmware ends, and leaves with that status. Standard input and output
 * are the serial line. For each byte that comes from it, the file `bus` gets two 64-bit counts: the
 * cycles so far, and those in which a core wanted the bus. The file `cycles` has the first of
 * those, in decimal, as time passes. */
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "Vsoc.h"

enum { RESET_CYCLES = 8, FLUSH_CYCLES = 1 << 14, FAULT = 70, UNKNOWN_HART = 0xff };
enum { FRAME_BITS = 10 }; /* start, eight of data, stop */

struct Receiver {
    unsigned age = 0, bits = 0;

    /* Takes the line's level in one cycle. Returns the byte that this completes, or EOF. */
    int sample(bool level) {
        if (!age && level)
            return EOF;
        if (++age % BIT_CYCLES != BIT_CYCLES / 2)
            return EOF;
        bits = bits >> 1 | level << (FRAME_BITS - 1);
        if (age / BIT_CYCLES < FRAME_BITS - 1)
            return EOF;
        age = 0;
        return bits >> 1 & 0xff;
    }
};

/* The line has no flow control, so this one types at a pace that any firmware keeps up with. */
struct Typist {
    enum { KEY_CYCLES = 1 << 12 };
    int key = EOF;

    bool level(uint64_t cycle) {
        unsigned bit = cycle % KEY_CYCLES / BIT_CYCLES;
        if (cycle % KEY_CYCLES == 0)
            key = getchar();
        return key == EOF || bit >= FRAME_BITS - 1 || (key << 1 >> bit & 1);
    }
};

static void tick(Vsoc &soc) {
    soc.clock = 0;
    soc.eval();
    soc.clock = 1;
    soc.eval();
}

int main(int argc, char **argv) {
    FILE *bus = argc >= 4 ? fopen("bus", "wb") : nullptr;
    FILE *progress = fopen("cycles", "w");
    if (!bus || !progress)
        return FAULT;
    Verilated::commandArgs(argc, argv);
    Vsoc soc;
    soc.entry = strtoul(argv[1], nullptr, 0);
    soc.harts = strtoul(argv[2], nullptr, 0);
    soc.ram_bytes = strtoul(argv[3], nullptr, 0);
    soc.rx = soc.reset = 1;
    for (int i = 0; i < RESET_CYCLES; i++)
        tick(soc);
    soc.reset = 0;

    Receiver receiver;
    Typist typist;
    uint64_t cycles = 0, busy = 0, quiet = 0, typing = 0;
    while (!soc.ended) {
        tick(soc);
        cycles++;
        busy += soc.busy;
        if (soc.unanswered) {
            fputs("antler: ", stderr);
            if (soc.hart != UNKNOWN_HART)
                fprintf(stderr, "hart %u: ", soc.hart);
            fprintf(stderr, "nothing on the bus has the address 0x%08x\n", soc.word << 2);
            return FAULT;
        }
        if (int byte = receiver.sample(soc.tx); byte != EOF) {
            uint64_t counts[] = {cycles, busy};
            fwrite(counts, sizeof counts, 1, bus);
            putchar(byte);
            quiet = cycles + FLUSH_CYCLES;
        }
        if (cycles % FLUSH_CYCLES == 0 || soc.ended) {
            rewind(progress);
            fprintf(progress, "%" PRIu64, cycles);
            fflush(nullptr);
        }
        /* Typing starts when the firmware has spoken, and has then paused: at its prompt. */
        if (typing || cycles == quiet)
            soc.rx = typist.level(typing++);
    }
    return soc.status;
}
