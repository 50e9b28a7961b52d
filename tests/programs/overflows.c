/* Overflows the stack that the first argument names, by `small` or `large` frames; or writes to
 * `code` or a `constant`. */
#include <antler.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { STACK = 4096, LARGE_FRAME = 40000 };

static bool is_large;
static const int constant[4] = {1};

static __attribute__((noinline)) long small_frames(long depth) {
    volatile char frame[100];
    frame[0] = 1;
    long sum = depth ? small_frames(depth - 1) : 0;
    frame[1] = 1;
    return sum + frame[0];
}

/* Each touches only its lowest word, far past any page of guard. */
static __attribute__((noinline)) long large_frames(long depth) {
    volatile char frame[LARGE_FRAME];
    frame[0] = 1;
    long sum = depth ? large_frames(depth - 1) : 0;
    frame[1] = 1;
    return sum + frame[0];
}

static void overflow_by(long bytes) {
    if (is_large)
        large_frames(bytes / LARGE_FRAME);
    else
        small_frames(bytes / 100);
}

static void overflow(void *unused) {
    (void)unused;
    overflow_by(STACK);
}

static void *overflow_thread(void *bytes) {
    overflow_by((long)bytes);
    return NULL;
}

static void overflow_last_hart(void *unused) {
    if (ant_hart() == ant_harts() - 1)
        overflow(unused);
}

int main(int argc, char **argv) {
    const char *what = argv[1];
    is_large = strcmp(argv[argc - 1], "large") == 0;
    if (strcmp(what, "main") == 0)
        overflow_by(8 << 20);
    if (strcmp(what, "hart") == 0)
        ant_on_all(overflow_last_hart, NULL);
    if (strcmp(what, "thread") == 0)
        ant_thread_join(ant_thread_create(1, overflow_thread, (void *)STACK, STACK));
    if (strcmp(what, "pthread") == 0) {
        pthread_t thread;
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        if (pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) ||
            pthread_create(&thread, &attributes, overflow_thread, (void *)PTHREAD_STACK_MIN))
            return 1;
        pthread_join(thread, NULL);
    }
    if (strcmp(what, "own") == 0) {
        static char spare_and_stack[2][STACK];
        ant_call_on_stack(spare_and_stack[1], STACK, overflow, NULL);
    }
    if (strcmp(what, "code") == 0)
        *(volatile char *)main = 0;
    if (strcmp(what, "constant") == 0)
        *(volatile int *)constant = 0;
    puts("unnoticed");
}
