/* What POSIX has for lines and paths, and newlib leaves out. */
#include <libgen.h>
#include <stdio.h>
#include <string.h>

#include "runtime/libc/libc.h"

REPLACEABLE ssize_t getdelim(char **line, size_t *size, int delimiter, FILE *stream) {
    return __getdelim(line, size, delimiter, stream);
}

REPLACEABLE ssize_t getline(char **line, size_t *size, FILE *stream) {
    return __getdelim(line, size, '\n', stream);
}

/* Leaves the root's. */
static char *without_last_slashes(char *path) {
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        path[--length] = '\0';
    return path;
}

REPLACEABLE char *basename(char *path) {
    if (!path || !*path)
        return ".";
    char *slash = strrchr(without_last_slashes(path), '/');
    return slash && slash[1] ? slash + 1 : path;
}

REPLACEABLE char *dirname(char *path) {
    char *slash = path ? strrchr(without_last_slashes(path), '/') : NULL;
    if (!slash)
        return ".";
    slash[1] = '\0';
    return without_last_slashes(path);
}
