/* A program of the corpus has a fault if `faulty` is set, and is its correct twin otherwise. A
 * comment on the line that CHECK must name gives the kind of finding. The first argument is
 * `faulty` or `correct`, and the rest name the programs to run. */
#ifndef TESTS_CHECK_CORPUS_H
#define TESTS_CHECK_CORPUS_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static volatile bool faulty;
static struct {
    const char *name;
    void (*run)(void);
} programs[64];
static int program_count;

#define PROGRAM(function)                                                                          \
    static void function(void);                                                                    \
    static __attribute__((constructor)) void add_##function(void) {                                \
        programs[program_count].name = #function;                                                  \
        programs[program_count++].run = function;                                                  \
    }                                                                                              \
    static void function(void)

/* Keeps a value that was read, without a store that could race. */
#define USE(value) __asm__ volatile("" : : "r"(value))

int main(int argc, char **argv) {
    faulty = strcmp(argv[1], "faulty") == 0;
    for (int at = 2; at < argc; at++) {
        for (int i = 0; i < program_count; i++) {
            if (strcmp(argv[at], programs[i].name) == 0) {
                programs[i].run();
                puts(programs[i].name);
            }
        }
    }
}

#endif
