#include "runtime/init/selftest/lockstep.h"

#include "runtime/kernel/console.h"

enum { STATUS_WRONG = 1, LARGEST_CACHE = 256 << 10, SMALLEST_LINE = 16 };

static struct { hal_word_t step, failure; } harts[HAL_MAX_HARTS];
static hal_word_t passed; /* the last step that the coordinator has seen all harts take */
static hal_word_t is_reporting;

/* Polls, not cycles: the counter may be broken, and an emulator's runs on while a hart is not
 * scheduled. There, the wait has to outlast the host's time slices. */
size_t ant__poll_limit(void) {
    return ant__is_on_host_time() ? (size_t)1 << 27 : ((size_t)hal_machine.hart_count + 4) << 13;
}

void ant__selftest_fail(const char *promise, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    hal_publish(&is_reporting, true);
    ant__console_switch(CHANNEL_ERROR);
    ant__console_print("antler: selftest: %s: ", promise);
    ant__console_format(format, arguments);
    ant__console_print("\n");
    ant__console_exit(STATUS_WRONG);
}

void ant__expect(bool truth, const char *otherwise) {
    hal_word_t *failure = &harts[hal_self->index].failure;
    if (!truth && !hal_load(failure))
        hal_publish(failure, (hal_word_t)otherwise);
}

static bool reaches(const hal_word_t *word, hal_word_t step, size_t polls) {
    while (hal_load(word) < step && polls)
        polls--;
    /* Acquire: all that its hart stored before that step. */
    return hal_load_acquire(word) >= step;
}

bool ant__is_reserved(uintptr_t address) {
    for (const struct hal_range *range = hal_machine.reserved;
         range < hal_machine.reserved + hal_reserved_count(); range++)
        if (range->start < address + sizeof(hal_word_t) && address < range->end)
            return true;
    return false;
}

/* Pushes out what this hart's data cache holds, by reading the image from its end down. */
static void evict(void) {
    uintptr_t at = hal_machine.free_start;
    for (size_t size = 0; size < LARGEST_CACHE && at >= hal_machine.ram_start + SMALLEST_LINE;
         size += SMALLEST_LINE) {
        at -= SMALLEST_LINE;
        if (ant__is_reserved(at))
            break;
        hal_load((const hal_word_t *)at);
    }
}

static void coordinate(const struct lockstep *test, const char *if_missing) {
    for (unsigned i = 0; i < hal_machine.hart_count; i++) {
        if (reaches(&harts[i].step, test->step, ant__poll_limit()))
            continue;
        evict();
        if (reaches(&harts[i].step, test->step, 0))
            ant__selftest_fail(
                "coherence",
                "hart %u saw hart %u's store to %p only once its cache had lost that "
                "line: keep all that harts share in coherent or uncached RAM",
                test->coordinator, i, (void *)&harts[i].step);
        ant__selftest_fail(test->promise, "hart %u (id %zu) %s", i, (size_t)hal_machine.ids[i],
                           if_missing);
    }
    for (unsigned i = 0; i < hal_machine.hart_count; i++)
        if (hal_load(&harts[i].failure))
            ant__selftest_fail(test->promise, "hart %u %s", i,
                               (const char *)hal_load(&harts[i].failure));
    /* Release: passes on what all harts stored before this step. */
    hal_publish(&passed, test->step);
}

static bool is_first_present(const struct lockstep *test) {
    for (unsigned i = 0; i < hal_self->index; i++)
        if (i != test->coordinator && hal_load(&harts[i].step) >= test->step)
            return false;
    return true;
}

/* Evicting lets a hart with a stale cache go on, and then the coordinator finds its own to be
 * stale. */
static void await_coordinator(const struct lockstep *test, const char *if_missing) {
    enum { EVICTIONS_PER_LIMIT = 4, LIMITS = 4 };
    for (unsigned evictions = 1;
         !reaches(&passed, test->step, ant__poll_limit() / EVICTIONS_PER_LIMIT); evictions++) {
        evict();
        if (evictions == EVICTIONS_PER_LIMIT * LIMITS && !hal_load(&is_reporting) &&
            is_first_present(test))
            ant__selftest_fail(test->promise, "hart %u (id %zu) %s", test->coordinator,
                               (size_t)hal_machine.ids[test->coordinator], if_missing);
    }
}

void ant__step(struct lockstep *test, const char *if_missing) {
    /* Release: whoever sees the step sees this hart's work. */
    hal_publish(&harts[hal_self->index].step, ++test->step);
    if (ant__is_coordinator(test))
        coordinate(test, if_missing);
    else
        await_coordinator(test, if_missing);
}
