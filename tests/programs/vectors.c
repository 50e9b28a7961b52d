/* Uses the vector unit as its argument says: across thread switches, or on memory near and far. */
#include <antler.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RVV(text, ...)                                                                             \
    __asm__ volatile(".option push\n.option arch, +v\n" text "\n.option pop" __VA_ARGS__)
#define EACH_GROUP(move) ".irp n, 0, 8, 16, 24\n" move " v\\n, (%0)\nadd %0, %0, %1\n.endr"

enum { MOST_BYTES = 4096, ROUNDS = 5, SMALL_STACK = 512, BLOCK = 1024, LINE = 64 };

struct state {
    uint8_t registers[MOST_BYTES];
    uintptr_t vl, vtype, vcsr, fcsr;
};

static void put(const struct state *state) {
    const uint8_t *at = state->registers;
    RVV(EACH_GROUP("vl8re8.v"), : "+&r"(at) : "r"((size_t)ant_vector_bits()) : "memory");
    RVV("vsetvl zero, %0, %1\ncsrw vcsr, %2\nfscsr %3",
        :
        : "r"(state->vl), "r"(state->vtype), "r"(state->vcsr), "r"(state->fcsr));
}

static void get(struct state *state) {
    uint8_t *at = state->registers;
    RVV(EACH_GROUP("vs8r.v"), : "+&r"(at) : "r"((size_t)ant_vector_bits()) : "memory");
    RVV("csrr %0, vl\ncsrr %1, vtype\ncsrr %2, vcsr\nfrcsr %3",
        : "=r"(state->vl), "=r"(state->vtype), "=r"(state->vcsr), "=r"(state->fcsr));
}

static struct state states[4][2];

/* Those with a higher number end sooner, while the others' state lies on their stacks. */
static void *keep(void *argument) {
    size_t number = (size_t)argument;
    struct state *mine = &states[number][0];
    struct state *found = &states[number][1];
    for (size_t round = number; round < ROUNDS; round++) {
        for (size_t i = 0; i < 4 * (size_t)ant_vector_bits(); i++)
            mine->registers[i] = (uint8_t)(i * 7 + i / 256 + 16 * number + round);
        mine->vl = 1 + number;
        mine->vtype = number << 3 | (round % 3 + 1);
        mine->vcsr = mine->fcsr = (number + round) % 8;
        put(mine);
        ant_thread_yield();
        ant_thread_yield(); /* with the state only restored, not touched */
        get(found);
        if (memcmp(mine, found, sizeof *mine) != 0)
            ant_panic("context %zu lost its vector state in round %zu", number, round);
    }
    return NULL;
}

static void *abstain(void *unused) {
    for (int round = 0; round < ROUNDS; round++)
        ant_thread_yield();
    return unused;
}

static void switches(void) {
    ant_thread_t *threads[] = {ant_thread_create(ANT_THIS_HART, keep, (void *)1, SMALL_STACK),
                               ant_thread_create(ANT_THIS_HART, abstain, NULL, SMALL_STACK),
                               ant_thread_create(ANT_THIS_HART, keep, (void *)2, 0)};
    pthread_t posix;
    pthread_create(&posix, NULL, keep, (void *)3);
    keep(0);
    for (size_t i = 0; i < sizeof threads / sizeof(ant_thread_t *); i++)
        ant_thread_join(threads[i]);
    pthread_join(posix, NULL);
    printf("%u bits kept\n", ant_vector_bits());
}

/* Reads the block a line at a time, and multiplies each by itself. */
static __attribute__((noinline)) void squares(const char *name, const uint8_t *block) {
    ant_region_begin(name);
    RVV("vsetvli zero, %0, e8, m2, ta, ma", : : "r"(LINE));
    for (size_t i = 0; i < BLOCK; i += LINE)
        RVV("vle8.v v2, (%0)\n.rept 100\nvmul.vv v4, v2, v2\n.endr", : : "r"(block + i) : "memory");
    ant_region_end();
}

int main(int count, char **words) {
    if (count > 1 && strcmp(words[1], "switches") == 0) {
        switches();
        return 0;
    }
    squares("warm", ant_alloc(ANT_CLUSTER, BLOCK));
    squares("scratch", ant_alloc(ANT_CLUSTER, BLOCK));
    squares("dram", (uint8_t *)aligned_alloc(LINE, (size_t)2 * BLOCK) + LINE);
    return 0;
}
