#include "icd/icd.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* ---- The lock ---- */

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t change = PTHREAD_COND_INITIALIZER;
static struct list deferred; /* functions and their arguments, in turn */

void lock(void) {
    pthread_mutex_lock(&mutex);
}

void unlock(void) {
    struct list due = deferred;
    deferred = (struct list){0};
    pthread_mutex_unlock(&mutex);
    for (size_t i = 0; i < due.count; i += 2)
        ((void (*)(void *))due.at[i])(due.at[i + 1]);
    list_clear(&due);
}

void await_change(void) {
    pthread_cond_wait(&change, &mutex);
}

void announce_change(void) {
    pthread_cond_broadcast(&change);
}

void defer(void (*function)(void *), void *argument) {
    list_add(&deferred, function);
    list_add(&deferred, argument);
}

/* ---- Lifetimes ---- */

static void *objects; /* a tree of search.h */

static int compare(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void *object_new(enum kind kind, size_t size, void (*destroy)(void *)) {
    struct object *object = zeroed(1, size);
    *object = (struct object){&dispatch, kind, .references = 1, .destroy = destroy};
    checked(tsearch(object, &objects, compare));
    return object;
}

bool is_a(enum kind kind, const void *pointer) {
    return pointer && tfind(pointer, &objects, compare) &&
           ((const struct object *)pointer)->kind == kind;
}

static void destroy_if_unused(struct object *object) {
    if (object->references || object->holds)
        return;
    tdelete(object, &objects, compare);
    object->destroy(object);
    defer(free, object); /* after any callback that is given its address */
}

void *hold(void *object) {
    ((struct object *)object)->holds++;
    return object;
}

void drop(void *object) {
    if (object) {
        ((struct object *)object)->holds--;
        destroy_if_unused(object);
    }
}

void *keep_private(void *object) {
    ((struct object *)object)->references = 0;
    return hold(object);
}

cl_int retain(enum kind kind, void *object, cl_int invalid) {
    if (!is_a(kind, object))
        return invalid;
    ((struct object *)object)->references++;
    return CL_SUCCESS;
}

cl_int release(enum kind kind, void *object, cl_int invalid) {
    if (!is_a(kind, object) || !((struct object *)object)->references)
        return invalid;
    ((struct object *)object)->references--;
    destroy_if_unused(object);
    return CL_SUCCESS;
}

void *succeed(void *object, cl_int *error) {
    if (error)
        *error = CL_SUCCESS;
    return object;
}

void *refuse(cl_int status, cl_int *error) {
    if (error)
        *error = status;
    return NULL;
}

cl_int answer(const void *value, size_t value_size, size_t size, void *out, size_t *size_out) {
    if (out && size < value_size)
        return CL_INVALID_VALUE;
    if (out && value_size)
        memcpy(out, value, value_size);
    if (size_out)
        *size_out = value_size;
    return CL_SUCCESS;
}
