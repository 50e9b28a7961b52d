#include "apps/helpers/share.h"
#include "apps/micro/stanza/stanza.h"

/* In elements. The arrays are skewed by a third of a page, to avoid conflict misses. */
enum { PAGE = 512, SKEW = 168, SHORTEST_LINE = 4 };

static uint64_t room_for(uint64_t elements) {
    return (elements + PAGE - 1) / PAGE * PAGE + SKEW;
}

uint64_t stanza_bytes(uint64_t elements) {
    return 3 * room_for(elements) * sizeof(double);
}

static unsigned b_at(size_t i) {
    return i % 1021;
}

static unsigned c_at(size_t i) {
    return 1 + i % 7;
}

static void fill(void *argument) {
    struct stanza stanza = *(struct stanza *)argument;
    for (size_t i = 0; i < stanza.elements; i++) {
        stanza.a[i] = 0;
        stanza.b[i] = b_at(i);
        stanza.c[i] = c_at(i);
    }
}

void stanza_setup(struct stanza *stanza, void *memory, size_t elements, size_t jump,
                  size_t longest) {
    double *a = memory;
    size_t room = (size_t)room_for(elements);
    *stanza = (struct stanza){elements, jump, .a = a, .b = a + room, .c = a + 2 * room};
    for (size_t length = smaller(longest, elements); length; length /= 2)
        stanza->passes++;
    on_first_hart(fill, stanza); /* so that no other hart's cache has a part */
}

/* Returns how many elements it did. */
static size_t triad(const struct stanza *stanza, size_t length, double s) {
    double *restrict a = stanza->a;
    const double *b = stanza->b;
    const double *c = stanza->c;
    size_t elements = stanza->elements;
    size_t period = length + stanza->jump;
    size_t done = 0;
    for (size_t first = 0; first < elements; first += period) {
        size_t end = smaller(first + length, elements);
        for (size_t i = first; i < end; i++)
            a[i] = b[i] + s * c[i];
        done += end - first;
    }
    return done;
}

static void measure(void *argument) {
    struct stanza *stanza = argument;
    for (size_t pass = 0; pass < stanza->passes; pass++) {
        /* Leaves in the cache only the end of c, which will be gone before it is reached. */
        for (size_t i = 0; i < stanza->elements; i += SHORTEST_LINE)
            (void)*(volatile double *)&stanza->c[i];
        uint64_t start = ant_cycles();
        size_t done = triad(stanza, (size_t)1 << pass, (double)(pass + 1));
        uint64_t cycles = cycles_since(start);
        stanza->bytes_per_cycle[pass] = 3.0 * sizeof(double) * (double)done / (double)cycles;
    }
}

void stanza_measure(struct stanza *stanza) {
    on_first_hart(measure, stanza);
}

static bool jumps_over(const struct stanza *stanza, size_t pass, size_t i) {
    size_t length = (size_t)1 << pass;
    return i % (length + stanza->jump) >= length;
}

/* An element has what the last pass that did not jump over it gave. */
bool stanza_is_right(const struct stanza *stanza) {
    for (size_t i = 0; i < stanza->elements; i++) {
        size_t s = stanza->passes;
        while (s && jumps_over(stanza, s - 1, i))
            s--;
        if (stanza->a[i] != (s ? (double)(b_at(i) + s * c_at(i)) : 0))
            return false;
    }
    return true;
}
