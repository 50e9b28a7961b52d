/* OpenCL C's printf: C's, with vectors. It goes to a file, which the host reads after the kernel.
 */
#include <stdio.h>
#include <string.h>

#include "runtime/opencl/opencl.h"

enum { MAX_OPTIONS = 32 }; /* bytes of flags, width and precision */

struct conversion {
    char format[MAX_OPTIONS + sizeof "%lld"]; /* for one element */
    char letter;
    unsigned size; /* of an integer, or 0 if it has no length modifier */
};

/* Returns what follows the conversion, or NULL if it is none. A vector's length is its own. */
static const char *parse(const char *at, struct conversion *conversion) {
    static const struct {
        const char *modifier;
        unsigned size;
    } lengths[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8}, {"z", 8}, {"", 0}};
    const char *options = ++at;
    int count = (int)strspn(at, "-+ #0123456789.");
    at += count;
    if (*at == 'v')
        at += 1 + strspn(at + 1, "0123456789");
    size_t i = 0;
    while (strncmp(at, lengths[i].modifier, strlen(lengths[i].modifier)) != 0)
        i++;
    at += strlen(lengths[i].modifier);
    conversion->size = lengths[i].size;
    conversion->letter = *at;
    if (count > MAX_OPTIONS || !*at || !strchr("diouxXfFeEgGaAcsp", *at))
        return NULL;
    snprintf(conversion->format, sizeof conversion->format, "%%%.*s%s%c", count, options,
             strchr("diouxX", *at) ? "ll" : "", *at);
    return at + 1;
}

static void print_element(FILE *file, const struct conversion *conversion,
                          const struct ant_cl_printed *argument, const char *element) {
    union {
        uint64_t integer;
        double wide;
        float narrow;
    } value = {0};
    memcpy(&value, element, argument->element_size);
    unsigned unused = 64 - 8 * (conversion->size ? conversion->size : argument->element_size);
    if (strchr("di", conversion->letter))
        fprintf(file, conversion->format, (long long)(value.integer << unused) >> unused);
    else if (strchr("ouxX", conversion->letter))
        fprintf(file, conversion->format, (unsigned long long)(value.integer << unused >> unused));
    else if (conversion->letter == 'c')
        fprintf(file, conversion->format, (int)value.integer);
    else if (strchr("sp", conversion->letter))
        fprintf(file, conversion->format, (void *)value.integer);
    else if (argument->is_real && argument->element_size == sizeof(float))
        fprintf(file, conversion->format, (double)value.narrow);
    else
        fprintf(file, conversion->format, value.wide);
}

static bool print(FILE *file, const char *format, const struct ant_cl_printed *argument,
                  size_t count, const char *values) {
    while (*format) {
        if (*format != '%' || format[1] == '%') {
            putc_unlocked(*format, file);
            format += 1 + (*format == '%');
            continue;
        }
        struct conversion conversion;
        if (!(format = parse(format, &conversion)) || !count--)
            return false;
        for (size_t i = 0; i < argument->elements; i++) {
            if (i)
                putc_unlocked(',', file);
            print_element(file, &conversion, argument,
                          values + argument->offset + i * argument->element_size);
        }
        argument++;
    }
    return true;
}

int ant__cl_printf(const char *format, const struct ant_cl_printed *arguments, size_t count,
                   const char *values) {
    static ant_lock_t lock;
    static FILE *file;
    ant_lock(&lock);
    if (!file && !(file = fopen("printed", "a")))
        ant_panic("the host has no file for printf");
    bool is_printed = print(file, format, arguments, count, values);
    if (fflush(file)) /* now, so that it outlasts a trap */
        ant_panic("the host has no room for what the kernel prints");
    ant_unlock(&lock);
    return is_printed ? 0 : -1;
}
