/* Does what its first argument names. The tests find lines by the comments at their ends. */
#include "linux.h"

#include <assert.h>
#include <sys/random.h>
#include <sys/socket.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static volatile int *volatile nowhere, shared_count;

static __attribute__((noinline)) void *crash(void *unused) {
    *nowhere = 1; /* crash */
    return unused;
}

static void *lock_twice(void *unused) {
    pthread_mutex_lock(&mutex); /* deadlock */
    return unused;
}

static void *spin(void *unused) {
    while (!shared_count) /* spin */
        continue;
    return unused;
}

static int recurse(volatile int depth) { /* NOLINT(misc-no-recursion) */
    volatile char frame[9000];
    frame[0] = 0;
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

static void *outlive_main(void *first) {
    join(*(pthread_t *)first);
    puts("main has ended");
    return NULL;
}

static uint64_t cycles(void) {
    uint64_t now;
    __asm__ volatile("rdcycle %0" : "=r"(now) : : "memory");
    return now;
}

CASE(segv) {
    join(start(crash, NULL));
}

CASE(abort) {
    assert(shared_count); /* assert */
}

CASE(overflow) {
    recurse(0);
}

CASE(deadlock) {
    pthread_mutex_lock(&mutex);
    pthread_t threads[] = {start(lock_twice, NULL), start(lock_twice, NULL)};
    CHECK(!join(threads[0]) && threads[1]); /* join */
}

CASE(hang) {
    CHECK(!join(start(spin, NULL))); /* hang */
}

CASE(exhaust) {
    for (;;)
        for (char *memory = map(MIB, PROT_WRITE), *end = memory + MIB; memory < end; memory += PAGE)
            *memory = 1;
}

CASE(unsupported) {
    for (int i = 0; i < 2; i++) {
        FAILS(fork(), ENOSYS);
        FAILS(socket(AF_UNIX, SOCK_STREAM, 0), ENOSYS);
        FAILS(syscall(999), ENOSYS);
    }
    __asm__ volatile("slti x0, x0, 0x5ab"); /* HAL_DEVICE_EXIT's doorbell */
}

CASE(main_ends_first) {
    static pthread_t first;
    first = pthread_self();
    start(outlive_main, &first);
    pthread_exit(NULL);
}

CASE(echo) {
    uint64_t random;
    char line[64];
    CHECK(getrandom(&random, sizeof random, 0) == sizeof random);
    printf("%s %s %lx\n", program_invocation_name, getenv("WORD"), random);
    FILE *input = fopen("/dev/stdin", "r");
    while (fgets(line, sizeof line, input))
        fputs(line, stdout);
    exit(3);
}

static __attribute__((noinline)) void read_lines(const volatile char *memory, size_t size) {
    for (int pass = 0; pass < 10; pass++)
        for (size_t at = 0; at < size; at += 64)
            (void)memory[at];
}

/* The pages keep their lines in the cache, though they move. */
CASE(caches) {
    char *memory = map(PAGE, PROT_WRITE);
    char *elsewhere = map(2 * MIB, PROT_NONE);
    read_lines(memory, PAGE);
    uint64_t times[] = {cycles(), (read_lines(memory, PAGE), cycles()), 0, 0};
    memory = mremap(memory, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, elsewhere);
    times[2] = cycles();
    read_lines(memory, PAGE);
    times[3] = cycles();
    printf("%lu %lu\n", times[1] - times[0], times[3] - times[2]);
}
