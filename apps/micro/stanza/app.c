#include "apps/micro/stanza/stanza.h"

static int64_t elements, jump, longest;

static const ant_parameter_t parameters[] = {
    {"elements", "of each of the three arrays", "512 262144 1048576 4194304", .integer = &elements,
     .min = 1, .max = 1 << 26},
    {"jump", "in elements, after each stanza", "32 2048", .integer = &jump, .max = 1 << 26},
    {"longest", "stanza; the lengths double from 1", "64 16384", .integer = &longest, .min = 1,
     .max = 1 << 26},
    {0},
};

static struct stanza stanza;

static uint64_t plan(void) {
    return stanza_bytes((uint64_t)elements);
}

static void setup(void) {
    stanza_setup(&stanza, ant_app_alloc((size_t)plan(), 1), (size_t)elements, (size_t)jump,
                 (size_t)longest);
    ant_app_output((ant_array_t){ANT_F64, 1, stanza.elements, stanza.a});
}

static void run(void) {
    stanza_measure(&stanza);
}

static bool check(void) {
    static int32_t lengths[STANZA_STEPS];
    static int32_t rates[STANZA_STEPS];
    for (size_t pass = 0; pass < stanza.passes; pass++) {
        lengths[pass] = 1 << pass;
        rates[pass] = whole(millions_a_second(stanza.bytes_per_cycle[pass]));
    }
    ant_result_list("lengths", lengths, stanza.passes);
    ant_result_list("triad_mb_s", rates, stanza.passes);
    return stanza_is_right(&stanza);
}

ANT_APP(stanza, .summary = "one hart's triad bandwidth, by the length of its stanzas",
        .microbenchmark = true, .check_summary = "every element, in whole numbers",
        .parameters = parameters, .plan = plan, .setup = setup, .run = run, .check = check);
