/* selftest: does this board keep the promises of the port contract?
 *
 * On a board that does not, `main` would never start. So runtime/init/selftest checks them as the
 * harts come up, and ends the run if one is broken. What is left for here is to use the runtime
 * once. */
#include <antler/app.h>
#include <antler/private/selftest.h>

#include <string.h>

enum { TURNS = 8 };

static ant_lock_t lock;
static unsigned count;

ant__prelude_fn *ant__prelude(const char *words) {
    return strstr(words, "selftest") ? ant__check_port : NULL;
}

static void count_under_lock(void *unused) {
    (void)unused;
    for (int turn = 0; turn < TURNS; turn++) {
        ant_lock(&lock);
        count++;
        ant_unlock(&lock);
    }
}

static uint64_t plan(void) {
    return 0;
}

static void run(void) {
    count = 0;
    ant_on_all(count_under_lock, NULL);
}

static bool check(void) {
    ant_result_integer("promises_kept", ant__promises_kept());
    ant_result_integer("locked_count", count);
    ant_result_integer("options_checked", ant__options_kept());
    return ant__promises_kept() && count == TURNS * ant_harts();
}

ANT_APP(
    selftest, .summary = "checks a port, and names the promise that it breaks",
    .microbenchmark = true,
    .check_summary = "ids, counter, atomics, memory, coherence, wake-up and the board's options",
    .plan = plan, .run = run, .check = check);
