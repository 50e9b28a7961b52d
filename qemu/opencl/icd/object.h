/* What all of the platform's objects share: the lock, lifetimes, and answers to queries. */
#ifndef OPENCL_ICD_OBJECT_H
#define OPENCL_ICD_OBJECT_H

#include <CL/cl_icd.h>

#include <stdbool.h>
#include <stdint.h>

#include "common/containers.h"

/* ---- The lock ---- */

void lock(void);
void unlock(void);
/* Sleeps, without the lock, until another thread announces a change. */
void await_change(void);
void announce_change(void);
/* Has the next thread that unlocks call it. */
void defer(void (*function)(void *), void *argument);

static inline void unlock_on_return(const int *unused) {
    (void)unused;
    unlock();
}
#define LOCKED __attribute__((cleanup(unlock_on_return), unused)) const int locked = (lock(), 0)

/* ---- Lifetimes ---- */

enum kind { PLATFORM, DEVICE, CONTEXT, QUEUE, BUFFER, PROGRAM, EXECUTABLE, KERNEL, EVENT };

struct object {
    const cl_icd_dispatch *dispatch; /* the loader looks here */
    enum kind kind;
    cl_uint references; /* the program's */
    unsigned holds;     /* other objects' */
    void (*destroy)(void *object);
};

extern const cl_icd_dispatch dispatch;

/* It starts with one reference. `destroy` frees what it holds, but not itself. */
void *object_new(enum kind kind, size_t size, void (*destroy)(void *));
/* The pointer may be any at all. */
bool is_a(enum kind kind, const void *pointer);
void *hold(void *object);
void drop(void *object); /* takes NULL too */
/* Turns the first reference into a hold, for an object that the program is not given. */
void *keep_private(void *object);
/* These return `invalid` unless the program has a reference to such an object. */
cl_int retain(enum kind kind, void *object, cl_int invalid);
cl_int release(enum kind kind, void *object, cl_int invalid);

/* For calls that return an object. */
void *succeed(void *object, cl_int *error);
void *refuse(cl_int status, cl_int *error);

/* ---- Queries. The macros need the three parameters by these names ---- */

cl_int answer(const void *value, size_t value_size, size_t size, void *out, size_t *size_out);
#define ANSWER_BYTES(value, value_size) answer(value, value_size, size, out, size_out)
#define ANSWER(type, value) ANSWER_BYTES(&(type){value}, sizeof(type))
#define ANSWER_TEXT(text) ANSWER_BYTES(text, __builtin_strlen(text) + 1)
#define ANSWER_LIST(list) ANSWER_BYTES((list).at, (list).count * sizeof *(list).at)

#endif
