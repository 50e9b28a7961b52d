/* The benchmark image's `main`.
 *
 *     --app=NAME[,NAME] [--class=CLASS] [--input=FILE] [--output=FILE]
 *         [--spoil] [--spoil-seed=N] [name=value ...]
 *
 * A FILE of - is the input that is linked in, or the console. With --plan it stops after checking
 * all that, and prints the bytes of DRAM that the run needs. With --list it describes the apps, in
 * JSON. */
#include <stdio.h>
#include <string.h>

#include "apps/harness/harness.h"

#define UNPLANNED_BYTES (UINT64_C(1) << 30)

struct request harness = {.apps = "", .class = "tiny"};

/* The harness needs little stack, and is faster with its hart's own. */
const size_t ant__main_stack_size = 0;

static bool take_option(const char *word, const char *prefix, const char **value) {
    if (strncmp(word, prefix, strlen(prefix)) != 0)
        return false;
    *value = word + strlen(prefix);
    return true;
}

/* Options and settings may alternate, for what is typed at a prompt follows what is built in. */
static void read_arguments(char **words) {
    char **settings = harness.settings = words;
    for (; *words; words++) {
        const char *word = *words;
        if (strncmp(word, "--", 2) != 0)
            *settings++ = *words;
        else if (strcmp(word, "--list") == 0)
            harness.list = true;
        else if (strcmp(word, "--plan") == 0)
            harness.plan = true;
        else if (strcmp(word, "--spoil") == 0)
            harness.inject_fault = true;
        else if (!take_option(word, "--app=", &harness.apps) &&
                 !take_option(word, "--class=", &harness.class) &&
                 !take_option(word, "--spoil-seed=", &harness.fault_seed) &&
                 !take_option(word, "--input=", &harness.input) &&
                 !take_option(word, "--output=", &harness.output))
            ant_app_refuse("unknown option %s", word);
    }
    *settings = NULL;
}

static _Noreturn void refuse_app(const char *name, size_t length) {
    fprintf(stderr, "antler: there is no app '%.*s'; choose from all", (int)length, name);
    each_app (app)
        fprintf(stderr, ", %s", app->name);
    harness_end_refusal();
}

static bool is_named(const ant_app_t *app, const char *name, size_t length) {
    return strncmp(name, app->name, length) == 0 && !app->name[length];
}

/* Calls `visit` with harness.app set to each app that was asked for, and returns whether it
 * returned true for all. */
static bool for_chosen_apps(bool (*visit)(void)) {
    bool good = true;
    for (const char *name = harness.apps;; name++) {
        size_t length = strcspn(name, ",");
        bool all = length == 3 && strncmp(name, "all", length) == 0;
        bool found = false;
        each_app (app) {
            if (all ? app->microbenchmark : !is_named(app, name, length))
                continue;
            found = true;
            harness.app = app;
            good &= visit();
            harness.app = NULL;
        }
        if (!found)
            refuse_app(name, length);
        name += length;
        if (!*name)
            return good;
    }
}

static const char *current_setting;

static bool lacks_setting(void) {
    return !harness_parameter(harness.app, current_setting);
}

static bool name_parameters(void) {
    fprintf(stderr, "; %s takes", harness.app->name);
    if (!harness.app->parameters)
        fputs(" none", stderr);
    each_parameter (parameter, harness.app)
        fprintf(stderr, "%s %s", parameter == harness.app->parameters ? "" : ",", parameter->name);
    return true;
}

/* A setting goes to each of the apps that has such a parameter; at least one must. */
static void check_settings(char **settings) {
    for (char **setting = settings; *setting; setting++) {
        if (!strchr(*setting, '='))
            ant_app_refuse("'%s' is not of the form name=value", *setting);
        current_setting = *setting;
        if (for_chosen_apps(lacks_setting)) {
            fprintf(stderr, "antler: unknown parameter '%.*s'", (int)strcspn(*setting, "="),
                    *setting);
            for_chosen_apps(name_parameters);
            harness_end_refusal();
        }
    }
}

static uint64_t max_bytes;

static bool plan_app(void) {
    const ant_app_t *app = harness.app;
    if (!app->run || !app->check)
        ant_app_refuse("an app needs both .run and .check");
    harness_set_parameters();
    uint64_t bytes = harness_open_input();
    if (harness.input && app->read)
        app->read();
    bytes += app->plan ? app->plan() : UNPLANNED_BYTES;
    max_bytes = bytes > max_bytes ? bytes : max_bytes;
    return true;
}

static bool run_app(void) {
    const ant_app_t *app = harness.app;
    struct ant__report report = {.app = app->name, .check = app->check_summary};

    plan_app();
    ant__progress(app->name, "making the input");
    report.class = harness.input ? NULL : harness.class;
    report.input_crc32 = harness_load_input();
    if (app->setup)
        app->setup();
    report.params = harness_parameters();

    ant_atomic_store(&harness.spilled, 0);
    ant__progress(app->name, "running");
    ant__fast_forward(false);
    ant__span_begin(&report.span, app->name, true);
    app->run();
    ant__span_end(&report.span);
    ant__fast_forward(true);

    size_t spilled = ant_atomic_load(&harness.spilled);
    if (spilled)
        fprintf(stderr,
                "antler: %s: a buffer of %zu bytes is in DRAM, which is slower; raise SCRATCH\n",
                app->name, spilled);

    ant__progress(app->name, "checking");
    if (harness.inject_fault || harness.fault_seed)
        harness_inject_fault();
    bool verified = app->check();
    report.result = harness_results();
    report.check_share = harness_check_share();
    report.verified = (struct ant__field){.kind = ANT__TRUTH, .integer = verified};
    ant__report_print(&report);

    if (!verified)
        fprintf(stderr, "antler: %s: the output is wrong\n", app->name);
    else if (harness.output)
        harness_save_output();
    harness_forget_output();
    harness_free_all();
    return verified;
}

int main(int argc, char **argv) {
    (void)argc;
    harness.errors = stderr;
    read_arguments(argv + 1);
    if (harness.list) {
        harness_list_apps();
        return 0;
    }
    if (!*harness.apps)
        ant_app_refuse("name an app: the boot arguments need -- --app=NAME");

    ant__fast_forward(true);
    check_settings(argv + 1);
    for_chosen_apps(plan_app); /* so that nothing is refused after an hour's run */
    if (harness.plan) {
        printf("%llu\n", (unsigned long long)max_bytes);
        return 0;
    }
    return for_chosen_apps(run_app) ? 0 : 1;
}
