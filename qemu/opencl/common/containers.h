/* Lists and byte strings that grow, for the ICD and the compiler. These functions end the process
 * if the host has no memory even for such small things. */
#ifndef OPENCL_COMMON_CONTAINERS_H
#define OPENCL_COMMON_CONTAINERS_H

#include <stdbool.h>
#include <stddef.h>

void *checked(void *memory);
void *zeroed(size_t count, size_t size);

struct list {
    void **at;
    size_t count;
};
void list_insert(struct list *list, size_t index, void *item);
void list_add(struct list *list, void *item);
void list_remove(struct list *list, size_t index);
bool list_has(const struct list *list, const void *item);
void list_clear(struct list *list);

/* A zero byte follows them. */
struct bytes {
    char *at;
    size_t size;
};
void bytes_append(struct bytes *bytes, const void *more, size_t size);
void bytes_clear(struct bytes *bytes);
const char *text_of(struct bytes bytes);

#endif
