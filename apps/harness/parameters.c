/* Parameters and classes: setting them, reporting them and listing them, all from one table. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apps/harness/harness.h"

static const char class_names[] = "test tiny small default large huge";

enum { LONGEST_VALUE = 63, HEX_DIGITS = 16 };

/* Copies word `place` of a list, or its last if it has fewer. */
static const char *copy_word(char *copy, const char *list, int place) {
    for (const char *space; place > 0 && (space = strchr(list, ' ')); place--)
        list = space + 1;
    snprintf(copy, LONGEST_VALUE + 1, "%.*s", (int)strcspn(list, " "), list);
    return copy;
}

static int place_of(const char *word, const char *list) {
    for (int place = 0;; place++) {
        size_t length = strcspn(list, " ");
        if (strncmp(word, list, length) == 0 && !word[length])
            return place;
        if (!list[length])
            return -1;
        list += length + 1;
    }
}

static bool names(const char *setting, const char *name) {
    return strncmp(setting, name, strlen(name)) == 0 && setting[strlen(name)] == '=';
}

const ant_parameter_t *harness_parameter(const ant_app_t *app, const char *setting) {
    each_parameter (parameter, app)
        if (names(setting, parameter->name))
            return parameter;
    return NULL;
}

/* The last word on it. */
static const char *given_value(const char *name) {
    const char *value = NULL;
    for (char **setting = harness.settings; *setting; setting++)
        if (names(*setting, name))
            value = *setting + strlen(name) + 1;
    return value;
}

bool ant_app_given(const char *parameter) {
    return given_value(parameter) != NULL;
}

static void set(const ant_parameter_t *parameter, const char *value) {
    if (parameter->choice) {
        *parameter->choice = place_of(value, parameter->choices);
        if (*parameter->choice < 0)
            ant_app_refuse("%s=%s: it must be one of: %s", parameter->name, value,
                           parameter->choices);
        return;
    }
    if (parameter->hex) {
        if (strspn(value, "0123456789abcdefABCDEF") != HEX_DIGITS || value[HEX_DIGITS])
            ant_app_refuse("%s=%s: it must be %d hexadecimal digits", parameter->name, value,
                           HEX_DIGITS);
        *parameter->hex = strtoull(value, NULL, 16);
        return;
    }
    char *end;
    errno = 0;
    double number = parameter->integer ? (double)(*parameter->integer = strtoll(value, &end, 10))
                                       : (*parameter->real = strtod(value, &end));
    if (end != value && !*end && !errno && number >= parameter->min && number <= parameter->max)
        return;
    if (parameter->real)
        ant_app_refuse("%s=%s: it must be a number from %g to %g", parameter->name, value,
                       parameter->min, parameter->max);
    ant_app_refuse("%s=%s: it must be a whole number from %lld to %lld", parameter->name, value,
                   (long long)parameter->min,
                   parameter->max < (double)INT64_MAX ? (long long)parameter->max : INT64_MAX);
}

void harness_set_parameters(void) {
    int class = place_of(harness.class, class_names);
    if (class < 0)
        ant_app_refuse("there is no class '%s'; choose from: %s", harness.class, class_names);
    each_parameter (parameter, harness.app) {
        char word[LONGEST_VALUE + 1];
        const char *given = given_value(parameter->name);
        if (parameter - harness.app->parameters == MAX_FIELDS)
            ant_app_refuse("an app can have %d parameters at most", MAX_FIELDS);
        if (given && harness.input && parameter->from_input)
            ant_app_refuse("%s describes generated input, so it cannot go with INPUT",
                           parameter->name);
        set(parameter, given ? given : copy_word(word, parameter->classes, class));
    }
}

struct ant__field harness_parameters(void) {
    static struct ant__field fields[MAX_FIELDS];
    size_t count = 0;
    each_parameter (parameter, harness.app) {
        if (harness.input && strcmp(parameter->name, "seed") == 0 && parameter->from_input)
            continue;
        struct ant__field *field = &fields[count++];
        if (parameter->integer) {
            *field = (struct ant__field){.kind = ANT__INTEGER, .integer = *parameter->integer};
        } else if (parameter->real) {
            *field = (struct ant__field){.kind = ANT__REAL, .real = *parameter->real};
        } else {
            char *word = ant_app_alloc(LONGEST_VALUE + 1, 1);
            if (parameter->hex)
                snprintf(word, LONGEST_VALUE + 1, "%016llx", (unsigned long long)*parameter->hex);
            else
                copy_word(word, parameter->choices, *parameter->choice);
            *field = (struct ant__field){.kind = ANT__TEXT, .text = word};
        }
        field->name = parameter->name;
    }
    return (struct ant__field){.kind = ANT__GROUP, .count = count, .group = fields};
}

static struct ant__field text(const char *name, const char *value) {
    return (struct ant__field){name, value ? ANT__TEXT : ANT__ABSENT, .text = value};
}

static void print_line(const struct ant__field *fields, size_t count) {
    ant__print_json(&(struct ant__field){.kind = ANT__GROUP, .count = count, .group = fields});
    putchar('\n');
}

/* A line for each app, followed by one for each of its parameters. */
void harness_list_apps(void) {
    each_app (app) {
        const struct ant__field about_app[] = {
            text("app", app->name),
            text("summary", app->summary),
            text("check", app->check_summary),
            text("input", app->input),
            text("output", app->output),
            {"microbenchmark", ANT__TRUTH, .integer = app->microbenchmark},
        };
        print_line(about_app, sizeof about_app / sizeof *about_app);
        each_parameter (parameter, app) {
            const struct ant__field about[] = {
                text("parameter", parameter->name),
                text("help", parameter->help),
                text("classes", parameter->classes),
                text("choices", parameter->choices),
            };
            print_line(about, sizeof about / sizeof *about);
        }
    }
}
