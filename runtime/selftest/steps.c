#include "runtime/selftest/steps.h"

#include "runtime/core/console.h"

enum { STATUS_WRONG = 1, LARGEST_CACHE = 256 << 10, SMALLEST_LINE = 16 };

static struct { hal_word_t step, complaint; } seats[HAL_MAX_HARTS];
static hal_word_t passed; /* the last step that the judge has seen all harts take */
static hal_word_t speaking;

/* Polls, not cycles: the counter may be broken, and an emulator's runs on while a hart is not
 * scheduled. There, the wait has to outlast the host's time slices. */
size_t ant__patience(void) {
    return ant__on_hosts_time() ? (size_t)1 << 27 : ((size_t)hal_machine.hart_count + 4) << 13;
}

void ant__broken(const char *promise, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    hal_publish(&speaking, true);
    ant__console_switch(CHANNEL_ERROR);
    ant__console_print("antler: selftest: %s: ", promise);
    ant__console_format(format, arguments);
    ant__console_print("\n");
    ant__console_exit(STATUS_WRONG);
}

void ant__expect(bool truth, const char *otherwise) {
    hal_word_t *complaint = &seats[hal_self->index].complaint;
    if (!truth && !hal_load(complaint))
        hal_publish(complaint, (hal_word_t)otherwise);
}

static bool reaches(const hal_word_t *word, hal_word_t step, size_t polls) {
    while (hal_load(word) < step && polls)
        polls--;
    /* Acquire: all that its hart stored before that step. */
    return hal_load_acquire(word) >= step;
}

/* Pushes out what this hart's data cache holds, by reading the image. */
static void evict(void) {
    size_t size = hal_machine.free_start - hal_machine.ram_start;
    for (size_t at = 0; at < size && at < LARGEST_CACHE; at += SMALLEST_LINE)
        hal_load((const hal_word_t *)(hal_machine.ram_start + at));
}

static void judge(const struct trial *trial, const char *absence) {
    for (unsigned i = 0; i < hal_machine.hart_count; i++) {
        if (reaches(&seats[i].step, trial->step, ant__patience()))
            continue;
        evict();
        if (reaches(&seats[i].step, trial->step, 0))
            ant__broken("coherence",
                        "hart %u saw hart %u's store to %p only once its cache had lost that "
                        "line: keep all that harts share in coherent or uncached RAM",
                        trial->judge, i, (void *)&seats[i].step);
        ant__broken(trial->promise, "hart %u (id %zu) %s", i, (size_t)hal_machine.ids[i], absence);
    }
    for (unsigned i = 0; i < hal_machine.hart_count; i++)
        if (hal_load(&seats[i].complaint))
            ant__broken(trial->promise, "hart %u %s", i,
                        (const char *)hal_load(&seats[i].complaint));
    /* Release: passes on what all harts stored before this step. */
    hal_publish(&passed, trial->step);
}

static bool is_first_present(const struct trial *trial) {
    for (unsigned i = 0; i < hal_self->index; i++)
        if (i != trial->judge && hal_load(&seats[i].step) >= trial->step)
            return false;
    return true;
}

/* Evicting lets a hart with a stale cache go on, and then the judge finds its own to be stale. */
static void await_judge(const struct trial *trial, const char *absence) {
    enum { LOOKS = 4, PATIENCES = 4 };
    for (unsigned looks = 1; !reaches(&passed, trial->step, ant__patience() / LOOKS); looks++) {
        evict();
        if (looks == LOOKS * PATIENCES && !hal_load(&speaking) && is_first_present(trial))
            ant__broken(trial->promise, "hart %u (id %zu) %s", trial->judge,
                        (size_t)hal_machine.ids[trial->judge], absence);
    }
}

void ant__meet(struct trial *trial, const char *absence) {
    /* Release: whoever sees the step sees this hart's work. */
    hal_publish(&seats[hal_self->index].step, ++trial->step);
    if (ant__judges(trial))
        judge(trial, absence);
    else
        await_judge(trial, absence);
}
