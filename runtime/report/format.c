/* A report as JSON, as text and as CSV. */
#include "runtime/report/format.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define each_field(field, parent)                                                                  \
    for (const struct ant__field *field = (parent)->group;                                         \
         (field) < (parent)->group + (parent)->count; (field)++)

/* With the fewest digits that read back as the same number. */
static void print_real(double value) {
    char digits[32];
    if (!isfinite(value)) {
        fputs("null", stdout);
        return;
    }
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    fputs(digits, stdout);
}

static void print_json_text(const char *text) {
    putchar('"');
    for (; *text; text++) {
        if ((unsigned char)*text < ' ')
            printf("\\u%04x", *text);
        else
            printf(*text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    }
    putchar('"');
}

static void print_list(const struct ant__field *list, const char *comma) {
    putchar('[');
    for (size_t i = 0; i < list->count; i++) {
        bool opens = list->columns && i % list->columns == 0;
        bool closes = list->columns && (i + 1) % list->columns == 0;
        printf("%s%s%ld%s", i ? comma : "", opens ? "[" : "", (long)list->list[i],
               closes ? "]" : "");
    }
    putchar(']');
}

void ant__print_json(const struct ant__field *field) {
    const char *comma = "";
    switch (field->kind) {
    case ANT__ABSENT:
        break;
    case ANT__INTEGER:
        printf("%lld", (long long)field->integer);
        break;
    case ANT__REAL:
        print_real(field->real);
        break;
    case ANT__TEXT:
        print_json_text(field->text);
        break;
    case ANT__TRUTH:
        fputs(field->integer ? "true" : "false", stdout);
        break;
    case ANT__LIST:
        print_list(field, ", ");
        break;
    case ANT__GROUP:
        putchar('{');
        each_field (member, field) {
            if (member->kind == ANT__ABSENT)
                continue;
            fputs(comma, stdout);
            print_json_text(member->name);
            fputs(": ", stdout);
            ant__print_json(member);
            comma = ", ";
        }
        putchar('}');
    }
}

/* A value on its own, and a group as name=value words. `quoted` doubles quotation marks. */
static void print_plain(const struct ant__field *field, bool quoted) {
    if (field->kind == ANT__TEXT) {
        for (const char *c = field->text; *c; c++)
            printf(quoted && *c == '"' ? "\"%c" : "%c", *c);
    } else if (field->kind == ANT__LIST) {
        print_list(field, ",");
    } else if (field->kind == ANT__GROUP) {
        each_field (member, field) {
            printf("%s%s=", member == field->group ? "" : " ", member->name);
            print_plain(member, quoted);
        }
    } else {
        ant__print_json(field);
    }
}

/* Whether a group's members depend on the app. The others are the same in every report. */
static bool varies(const struct ant__field *field) {
    return strcmp(field->name, "params") == 0 || strcmp(field->name, "result") == 0 ||
           strcmp(field->name, "lock_waits") == 0;
}

static bool has_fixed_members(const struct ant__field *field) {
    return field->count && !varies(field);
}

static void print_shares(const struct ant__field *group) {
    double total = 0;
    each_field (member, group)
        total += (double)member->integer;
    each_field (member, group)
        printf("%s%s %.1f%%", member == group->group ? "" : ", ", member->name,
               total > 0 ? 100 * (double)member->integer / total : 0);
}

enum { NAME_WIDTH = 14, MOST_ON_A_LINE = 12 };

/* A member to a line. */
static void print_table(const struct ant__field *group) {
    size_t width = 0;
    each_field (member, group)
        width = strlen(member->name) > width ? strlen(member->name) : width;
    each_field (member, group) {
        if (member != group->group)
            printf("\n%*s", NAME_WIDTH, "");
        printf("%-*s  ", (int)width, member->name);
        print_plain(member, false);
    }
}

void ant__print_text(const struct ant__field *report) {
    static bool any;
    if (any)
        putchar('\n');
    any = true;
    each_field (field, report) {
        if (field->kind == ANT__ABSENT || strcmp(field->name, "schema") == 0 ||
            (field->kind == ANT__GROUP && !field->count))
            continue;
        printf("%-*s", NAME_WIDTH, field->name);
        if (strcmp(field->name, "hart_cycles") == 0)
            print_shares(field);
        else if (strcmp(field->name, "result") == 0 && field->count > MOST_ON_A_LINE)
            print_table(field);
        else
            print_plain(field, false);
        if (strcmp(field->name, "energy_joules") == 0 || strcmp(field->name, "power_watts") == 0)
            fputs(" (an estimate)", stdout);
        putchar('\n');
    }
}

static void print_cell(const struct ant__field *field) {
    bool text = field->kind == ANT__TEXT;
    bool formula = text && *field->text && strchr("=+-@\t\r", *field->text);
    bool quoted = field->kind == ANT__GROUP || (text && strpbrk(field->text, "\",\r\n"));
    if (quoted)
        putchar('"');
    if (formula) /* a spreadsheet would evaluate it */
        putchar('\'');
    print_plain(field, quoted);
    if (quoted)
        putchar('"');
}

static void print_row(const struct ant__field *report, bool names) {
    each_field (field, report) {
        bool split = has_fixed_members(field);
        for (size_t i = 0; i < (split ? field->count : 1); i++) {
            if (field != report->group)
                putchar(',');
            if (!names)
                print_cell(split ? &field->group[i] : field);
            else if (split)
                printf("%s.%s", field->name, field->group[i].name);
            else
                fputs(field->name, stdout);
        }
    }
    putchar('\n');
}

void ant__print_csv(const struct ant__field *report) {
    static bool any;
    if (!any)
        print_row(report, true);
    any = true;
    print_row(report, false);
}
