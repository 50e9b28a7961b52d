#include "cpu/spin_counter.h"

#include "cpu/registers.h"

/* Keeps the counter from reaching `bound`, unless it has left that behind. */
static void stop_before(struct spin_counter *counter, int64_t value, int64_t bound) {
    __int128 ahead = ((__int128)bound - value) / counter->step;
    if (ahead >= -1)
        counter->iterations = min_u64(counter->iterations, ahead > 1 ? (uint64_t)ahead - 1 : 0);
}

bool spin_counter_find(const struct hart *hart, const struct instruction *const *loop, size_t count,
                       uint64_t written, uint64_t changing, struct spin_counter *counter) {
    if (changing & (changing - 1) || !hart->register_file || !hart->segment->starts_block)
        return false;
    *counter = (struct spin_counter){(unsigned)__builtin_ctzll(changing), .iterations = NEVER};
    uint64_t compared = 1; /* an unsigned comparison also changes at x0 */
    for (size_t i = 0; i < count; i++) {
        const struct operands *operands = &loop[i]->operands;
        if (!(registers_used(loop[i]) & changing))
            continue;
        if (operands->increment && !counter->step)
            counter->step = operands->increment;
        else if (loop[i]->kind == KIND_BRANCH && (operands->reads & written) == changing)
            compared |= operands->reads & ~changing;
        else
            return false;
    }
    if (!counter->step)
        return false;

    static const int64_t overflows[] = {INT32_MIN, INT32_MAX, INT64_MIN, INT64_MAX};
    int64_t value = register_value(hart, counter->reg);
    for (size_t i = 0; i < sizeof overflows / sizeof *overflows; i++)
        stop_before(counter, value, overflows[i]);
    for (; compared; compared &= compared - 1)
        stop_before(counter, value, register_value(hart, (unsigned)__builtin_ctzll(compared)));
    return counter->iterations;
}

void spin_counter_advance(struct hart *hart, const struct spin_counter *counter,
                          uint64_t iterations) {
    int64_t value = register_value(hart, counter->reg) + (int64_t)iterations * counter->step;
    register_set(hart, counter->reg, value);
}
