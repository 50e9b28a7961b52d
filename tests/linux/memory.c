/* The address space. */
#include "linux.h"

enum { BOTH = PROT_READ | PROT_WRITE };

static __thread sigjmp_buf before_fault;
static __thread void *fault_address;

static void escape(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    fault_address = info->si_addr;
    siglongjmp(before_fault, info->si_code);
}

/* Returns the SIGSEGV's code, or 0. */
static int touch(volatile char *byte, int writes) {
    on_signal(SIGSEGV, escape, 0);
    int code = sigsetjmp(before_fault, 1);
    if (code)
        CHECK(fault_address == byte);
    else if (writes)
        *byte = 1;
    else
        (void)*byte;
    return code;
}

CASE(guard_pages) {
    char *memory = map(3 * PAGE, BOTH);
    memory[PAGE] = 7;
    CHECK(mprotect(memory + PAGE, PAGE, PROT_NONE) == 0);
    CHECK(!touch(memory + PAGE - 1, 1) && !touch(memory + 2 * PAGE, 1));
    CHECK_EQUAL(touch(memory + PAGE, 0), SEGV_ACCERR);
    CHECK(mprotect(memory + PAGE, PAGE, PROT_READ) == 0 && memory[PAGE] == 7);
    CHECK_EQUAL(touch(memory + PAGE, 1), SEGV_ACCERR);
    CHECK(munmap(memory + PAGE, PAGE) == 0);
    CHECK_EQUAL(touch(memory + PAGE, 0), SEGV_MAPERR);
    FAILS(mprotect(memory, 3 * PAGE, PROT_READ), ENOMEM);
    CHECK_EQUAL(touch((char *)(uintptr_t)touch, 1), SEGV_ACCERR);
    CHECK_EQUAL(touch((char *)0x80000000, 0), SEGV_MAPERR); /* the kernel's address */
}

static atomic_long stores;

static void *store_until_it_faults(void *memory) {
    on_signal(SIGSEGV, escape, 0);
    if (!sigsetjmp(before_fault, 1))
        for (;; stores++)
            *(volatile long *)memory = stores;
    return NULL;
}

CASE(other_harts_lose_access_at_once) {
    volatile long *memory = (long *)map(PAGE, BOTH);
    pthread_t writer = start(store_until_it_faults, (void *)memory);
    while (stores < 100)
        continue;
    CHECK(mprotect((void *)memory, PAGE, PROT_READ) == 0);
    long last = *memory;
    join(writer);
    CHECK_EQUAL(*memory, last);
}

/* Together these are more than the test gives the machine. */
CASE(memory_is_given_back) {
    for (int round = 0; round < 24; round++) {
        char *memory = map(4 * MIB, BOTH);
        for (size_t at = 0; at < 4 * MIB; at += PAGE)
            CHECK(memory[at + 64]++ == 0);
        CHECK(round % 2 ? munmap(memory, 4 * MIB) == 0
                        : madvise(memory, 4 * MIB, MADV_DONTNEED) == 0);
        CHECK(round % 2 || memory[64] == 0);
    }
}

CASE(address_space_costs_nothing) {
    char *vast = map(MIB << 15, PROT_NONE);
    char *far = vast + (MIB << 14);
    CHECK(mmap(far, PAGE, BOTH, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == far);
    CHECK(!touch(far, 1) && touch(far + PAGE, 0) && munmap(vast, MIB << 15) == 0);
}

CASE(remapping) {
    char *memory = map(4 * PAGE, BOTH);
    memset(memory, 5, 4 * PAGE);
    FAILS(mremap(memory, 2 * PAGE, 3 * PAGE, 0), ENOMEM);
    char *moved = mremap(memory, 2 * PAGE, MIB, MREMAP_MAYMOVE);
    CHECK(moved != MAP_FAILED && moved[2 * PAGE - 1] == 5 && moved[2 * PAGE] == 0);
    CHECK(touch(memory, 0) && memory[2 * PAGE] == 5);
    CHECK(mremap(moved, MIB, PAGE, 0) == moved && touch(moved + PAGE, 0));
    CHECK(mremap(moved, PAGE, 2 * PAGE, 0) == moved && moved[PAGE] == 0);
    CHECK(mremap(moved, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, memory) == memory &&
          *memory == 5);
}

CASE(the_break) {
    char *first = sbrk(0);
    CHECK(sbrk(MIB) == first);
    first[MIB - 1] = 1;
    CHECK(brk(first) == 0 && sbrk(MIB) == first && first[MIB - 1] == 0 && brk(first) == 0);
}

CASE(files_are_mapped) {
    FILE *stream = tmpfile();
    int file = fileno(stream);
    char text[4] = {0};
    CHECK(pwrite(file, "abc", 3, PAGE) == 3);
    char *own = mmap(NULL, PAGE, BOTH, MAP_PRIVATE, file, PAGE);
    char *shared = mmap(NULL, 2 * PAGE, BOTH, MAP_SHARED, file, 0);
    CHECK(strcmp(own, "abc") == 0 && shared[PAGE] == 'a');
    own[0] = 'P';
    shared[PAGE + 1] = 'S';
    CHECK(*shared == 0 && pwrite(file, "w", 1, 0) == 1); /* a clean page is not written back */
    CHECK(msync(shared, 2 * PAGE, MS_SYNC) == 0 && pread(file, text, 4, PAGE) == 3);
    CHECK(strcmp(text, "aSc") == 0 && strcmp(own, "Pbc") == 0);
    CHECK(madvise(own, PAGE, MADV_DONTNEED) == 0 && strcmp(own, "aSc") == 0);
    shared[PAGE + 2] = 'U';
    CHECK(munmap(shared, 2 * PAGE) == 0 && pread(file, text, 3, PAGE) == 3 && text[2] == 'U');
    CHECK(pread(file, text, 1, 0) == 1 && *text == 'w' && fclose(stream) == 0);

    file = open("/proc/self/exe", O_RDONLY);
    FAILS(mmap(NULL, PAGE, BOTH, MAP_SHARED, file, 0), EACCES);
    char *self = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, file, 0);
    CHECK(close(file) == 0 && memcmp(self, "\177ELF", 4) == 0);
    FAILS(mprotect(self, PAGE, BOTH), EACCES);
    FAILS(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, file, 0), EBADF);
}

CASE(new_code_runs) {
    uint32_t *code = (uint32_t *)map(PAGE, BOTH | PROT_EXEC);
    for (uint32_t value = 1; value < 3; value++) {
        code[0] = value << 20 | 0x513; /* li a0, value */
        code[1] = 0x8067;              /* ret */
        __builtin___clear_cache((char *)code, (char *)(code + 2));
        CHECK_EQUAL(((int (*)(void))code)(), value);
    }
}

/* Against a table of what each page should allow, and hold. */
CASE(random_calls) {
    enum { PAGES = 40 };
    struct {
        int protection;
        char value;
    } pages[PAGES] = {0};
    char *memory = map(PAGES * PAGE, PROT_NONE);
    uint64_t state = 1;
    for (int step = 0; step < 400; step++) {
        size_t first = random_below(&state, PAGES);
        size_t count = 1 + random_below(&state, PAGES - first);
        int protection = (int[]){PROT_NONE, PROT_READ, BOTH}[random_below(&state, 3)];
        int replaces = random_below(&state, 4) == 0;
        char *start = memory + first * PAGE;
        CHECK(replaces ? mmap(start, count * PAGE, protection,
                              MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == start
                       : mprotect(start, count * PAGE, protection) == 0);
        for (size_t i = first; i < first + count; i++) {
            pages[i].protection = protection;
            pages[i].value = (char)(replaces ? 0 : pages[i].value);
        }
        for (int probe = 0; probe < 3; probe++) {
            size_t i = random_below(&state, PAGES);
            CHECK_EQUAL(!touch(memory + i * PAGE + 1, 1), pages[i].protection == BOTH);
            CHECK(pages[i].protection ? memory[i * PAGE] == pages[i].value
                                      : touch(memory + i * PAGE, 0));
            if (pages[i].protection == BOTH)
                memory[i * PAGE] = pages[i].value = (char)step;
        }
    }
}

CASE(bad_pointers) {
    char *edge = map(2 * PAGE, BOTH) + PAGE;
    int file = open("/dev/zero", O_RDWR);
    CHECK(mprotect(edge, PAGE, PROT_NONE) == 0);
    void *bad[] = {(void *)8, edge, (void *)0x80000000, (void *)-PAGE};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        FAILS(read(file, bad[i], 8), EFAULT);
        FAILS(syscall(SYS_write, 1, bad[i], 8), EFAULT);
        FAILS(syscall(SYS_writev, 1, bad[i], 1), EFAULT);
        FAILS(syscall(SYS_openat, AT_FDCWD, bad[i], 0), EFAULT);
        FAILS(syscall(SYS_fstat, file, bad[i]), EFAULT);
        FAILS(syscall(SYS_getcwd, bad[i], PAGE), EFAULT);
        FAILS(syscall(SYS_clock_gettime, CLOCK_MONOTONIC, bad[i]), EFAULT);
        FAILS(syscall(SYS_nanosleep, bad[i], NULL), EFAULT);
        FAILS(syscall(SYS_uname, bad[i]), EFAULT);
        FAILS(syscall(SYS_getrandom, bad[i], 8, 0), EFAULT);
        FAILS(syscall(SYS_rt_sigaction, SIGUSR1, bad[i], NULL, 8), EFAULT);
        FAILS(syscall(SYS_rt_sigprocmask, SIG_BLOCK, bad[i], NULL, 8), EFAULT);
        FAILS(syscall(SYS_sched_getaffinity, 0, 128, bad[i]), EFAULT);
        FAILS(syscall(SYS_futex, bad[i], 0, 0, NULL), EFAULT);
    }
    FAILS(read(file, (void *)(uintptr_t)touch, 8), EFAULT);
    memset(edge - 4, 'x', 4); /* a path without an end */
    FAILS(open(edge - 4, O_RDONLY), EFAULT);
    FAILS(munmap(edge + 1, PAGE), EINVAL);
    FAILS(mmap(NULL, SIZE_MAX, BOTH, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), ENOMEM);
}
