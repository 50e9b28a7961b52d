#include "common/containers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *checked(void *memory) {
    if (!memory) {
        fputs("antler: the host has run out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *zeroed(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void list_insert(struct list *list, size_t index, void *item) {
    if (!(list->count & (list->count + 1)))
        list->at = checked(realloc(list->at, 2 * (list->count + 1) * sizeof *list->at));
    memmove(&list->at[index + 1], &list->at[index], (list->count++ - index) * sizeof *list->at);
    list->at[index] = item;
}

void list_add(struct list *list, void *item) {
    list_insert(list, list->count, item);
}

void list_remove(struct list *list, size_t index) {
    memmove(&list->at[index], &list->at[index + 1], (--list->count - index) * sizeof *list->at);
}

bool list_has(const struct list *list, const void *item) {
    for (size_t i = 0; i < list->count; i++)
        if (list->at[i] == item)
            return true;
    return false;
}

void list_clear(struct list *list) {
    free(list->at);
    *list = (struct list){0};
}

void bytes_append(struct bytes *bytes, const void *more, size_t size) {
    bytes->at = checked(realloc(bytes->at, bytes->size + size + 1));
    if (size)
        memcpy(bytes->at + bytes->size, more, size);
    bytes->at[bytes->size += size] = 0;
}

void bytes_clear(struct bytes *bytes) {
    free(bytes->at);
    *bytes = (struct bytes){0};
}

const char *text_of(struct bytes bytes) {
    return bytes.at ? bytes.at : "";
}
