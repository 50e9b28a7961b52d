/* What the C++ compiler calls, by the Itanium ABI, in code without exceptions or RTTI. */
#include <malloc.h>
#include <stdlib.h>

#include "runtime/kernel/chip.h"
#include "runtime/libc/libc.h"

/* The parts of mangled names. size_t is unsigned long or unsigned int. */
#if __SIZEOF_SIZE_T__ == 8
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

/* Makes `function` the operator for one object, and for an array. It ignores the operator's last
 * arguments if it has fewer. */
#define OPERATORS(function, one, array, parameters, name)                                          \
    REPLACEABLE __typeof__(function) ant__##name __asm__(one parameters)                           \
        __attribute__((alias(#function)));                                                         \
    REPLACEABLE __typeof__(function) ant__##name##_array __asm__(array parameters)                 \
        __attribute__((alias(#function)));
#define NEW(function, parameters) OPERATORS(function, "_Znw", "_Zna", SIZE parameters, function)
#define DELETE(function, parameters, name)                                                         \
    OPERATORS(function, "_Zdl", "_Zda", "Pv" parameters, name)

const char ant__nothrow __asm__("_ZSt7nothrow") = 0;

static void *try_new(size_t size) {
    return malloc(size);
}

static void *try_new_aligned(size_t size, size_t alignment) {
    return memalign(alignment, size);
}

static void *or_panic(void *block, size_t size) {
    if (!block)
        ant_panic("DRAM has no room for a `new` of %zu bytes", size);
    return block;
}

static void *new_plain(size_t size) {
    return or_panic(malloc(size), size);
}

static void *new_aligned(size_t size, size_t alignment) {
    return or_panic(memalign(alignment, size), size);
}

static void release(void *block) {
    free(block);
}

/* A program that replaces only the plain operators expects the others to call them. */
void *ant__new_one(size_t size) __asm__("_Znw" SIZE);
void ant__delete_one(void *block) __asm__("_ZdlPv");
REPLACEABLE void *ant__new_one(size_t size) {
    return new_plain(size);
}

REPLACEABLE void ant__delete_one(void *block) {
    free(block);
}

void *ant__new_many(size_t size) __asm__("_Zna" SIZE);
REPLACEABLE void *ant__new_many(size_t size) {
    return ant__new_one(size);
}

void ant__delete_many(void *block) __asm__("_ZdaPv");
REPLACEABLE void ant__delete_many(void *block) {
    ant__delete_one(block);
}

void ant__delete_one_sized(void *block) __asm__("_ZdlPv" SIZE);
REPLACEABLE void ant__delete_one_sized(void *block) {
    ant__delete_one(block);
}

void ant__delete_many_sized(void *block) __asm__("_ZdaPv" SIZE);
REPLACEABLE void ant__delete_many_sized(void *block) {
    ant__delete_many(block);
}

NEW(try_new, NOTHROW)
NEW(new_aligned, ALIGNED)
NEW(try_new_aligned, ALIGNED NOTHROW)
DELETE(release, ALIGNED, delete_aligned)
DELETE(release, SIZE ALIGNED, delete_sized_aligned)

void *__dso_handle;

int __cxa_guard_acquire(hal_word_t *guard) {
    return ant__once_begin(guard);
}

void __cxa_guard_release(hal_word_t *guard) {
    ant__once_end(guard);
}

void __cxa_pure_virtual(void) {
    ant_panic("it calls a pure virtual function");
}

void __cxa_deleted_virtual(void) {
    ant_panic("it calls a deleted virtual function");
}

void __cxa_throw_bad_array_new_length(void) {
    ant_panic("it asks `new` for an array of an impossible length");
}

struct destructor {
    struct destructor *earlier;
    void (*function)(void *);
    void *object;
};
static __thread struct destructor *latest;

void ant__end_thread_locals(void) {
    while (latest) {
        struct destructor destructor = *latest;
        free(latest);
        latest = destructor.earlier;
        destructor.function(destructor.object);
    }
}

int __cxa_thread_atexit(void (*function)(void *), void *object, void *module) {
    (void)module;
    if (!latest && !ant__in_thread() && ant_hart() == ant_main_hart())
        atexit(ant__end_thread_locals); /* for an exit() before main returns */
    struct destructor *destructor = new_plain(sizeof *destructor);
    *destructor = (struct destructor){latest, function, object};
    latest = destructor;
    return 0;
}
