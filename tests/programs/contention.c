/* `contention CALL`: all other harts make that call in a loop, until hart 0 has made it 10 times.
 * `contention twice HOW`: frees a block twice. */
#include <antler.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE = 300 }; /* calls of another hart's */
static FILE *file;
static ant_atomic_t done;
static void (*volatile release)(void *) = free;

static void call(const char *name) {
    switch (*name) {
    case 'f':
        fputs("a line that takes a while to copy into the buffer of the stream\n", file);
        break;
    case 'm':
        release(malloc(1 << 20));
        break;
    case 'r':
        (void)random();
        break;
    default:
        (void)write(STDOUT_FILENO, "..........", 10);
    }
}

static void contend(void *name) {
    for (int calls = 0; !ant_atomic_load(&done); calls++) {
        if (calls == PATIENCE)
            ant_panic("hart 0 starves");
        call(name);
        if (ant_hart() == 0 && calls == 10)
            ant_atomic_store(&done, true);
    }
}

static void free_on_hart_1(void *block) {
    if (ant_hart() == 1)
        release(block);
}

static void free_twice(const char *how) {
    void *block = malloc(strcmp(how, "medium") ? 64 : 5000);
    if (!strcmp(how, "remote"))
        ant_on_all(free_on_hart_1, block);
    else
        release(block);
    if (!strcmp(how, "trimmed"))
        ant_heap_info(ANT_DRAM);
    release(block);
}

int main(int argc, char **argv) {
    static char buffer[1 << 16];
    file = fmemopen(buffer, sizeof buffer, "w");
    if (argc == 3)
        free_twice(argv[2]);
    else
        ant_on_all(contend, argv[1]);
}
