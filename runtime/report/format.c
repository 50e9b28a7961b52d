/* A report as JSON, as text and as CSV. */
#include "runtime/report/format.h"

#include "hal/hal.h"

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

/* The length of the UTF-8 character at `text`, or 0 if none is there (RFC 3629, section 4). */
static size_t utf8_length(const unsigned char *text) {
    unsigned first = text[0];
    if (first < 0xc2 || first > 0xf4)
        return first < 0x80;
    size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    /* The second byte's range rules out overlong forms, surrogates, and all above U+10FFFF. */
    unsigned min = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    unsigned max = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < length; i++, min = 0x80, max = 0xbf)
        if (text[i] < min || text[i] > max)
            return 0;
    return length;
}

enum quoting { UNQUOTED, FOR_CSV, FOR_JSON };

/* Always prints UTF-8: a byte that is part of no UTF-8 character is taken for Latin-1. The host
 * reads a span's name by the same rule. */
static void print_string(const char *string, enum quoting quoting) {
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        size_t length = utf8_length(at);
        if (quoting == FOR_JSON && (!length || *at < ' ')) {
            printf("\\u%04x", *at++);
        } else if (!length) {
            putchar(0xc0 | *at >> 6);
            putchar(0x80 | (*at++ & 0x3f));
        } else {
            if (quoting == FOR_JSON && (*at == '"' || *at == '\\'))
                putchar('\\');
            if (quoting == FOR_CSV && *at == '"')
                putchar('"');
            while (length--)
                putchar(*at++);
        }
    }
}

static void print_json_text(const char *text) {
    putchar('"');
    print_string(text, FOR_JSON);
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
    case ANT__UNSIGNED:
        printf("%llu", (unsigned long long)field->integer);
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

/* A value on its own, and a group as name=value words. */
static void print_plain(const struct ant__field *field, enum quoting quoting) {
    if (field->kind == ANT__TEXT) {
        print_string(field->text, quoting);
    } else if (field->kind == ANT__LIST) {
        print_list(field, ",");
    } else if (field->kind == ANT__GROUP) {
        each_field (member, field) {
            if (member != field->group)
                putchar(' ');
            print_string(member->name, quoting);
            putchar('=');
            print_plain(member, quoting);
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

enum { NAME_WIDTH = 14, MAX_PER_LINE = 12 };

/* One member on each line. */
static void print_table(const struct ant__field *group) {
    size_t width = 0;
    each_field (member, group)
        width = strlen(member->name) > width ? strlen(member->name) : width;
    each_field (member, group) {
        if (member != group->group)
            printf("\n%*s", NAME_WIDTH, "");
        print_string(member->name, UNQUOTED);
        printf("%*s  ", (int)(width - strlen(member->name)), "");
        print_plain(member, UNQUOTED);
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
        else if (strcmp(field->name, "result") == 0 && field->count > MAX_PER_LINE)
            print_table(field);
        else
            print_plain(field, UNQUOTED);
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
    print_plain(field, quoted ? FOR_CSV : UNQUOTED);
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
