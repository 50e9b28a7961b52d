/* The options of this run. runtime/init/arguments.c fills them in at boot. */
#ifndef RUNTIME_KERNEL_OPTIONS_H
#define RUNTIME_KERNEL_OPTIONS_H

#include <antler/private/selftest.h>

#include <stddef.h>

struct options {
    size_t harts;    /* 0: all that the machine has */
    size_t clusters; /* 0: as many as cluster_harts asks for */
    size_t cluster_harts, io_harts, scratch, stack;
    size_t log, lock_waits, shuffle; /* the last is its seed + 1, and is only reported */
    size_t time_slice;               /* its cycles + 1; 0 for a millisecond's */
    size_t has_proxy;                /* the host carries out system calls */
    const char *format, *chip, *chip_crc32, *set;
    char *program_words;
    size_t variables; /* how many of those, at the start, are NAME=value and not argv */
    ant__prelude_fn *prelude;
};
extern struct options ant__options;

/* The size of main's stack in DRAM; 0 keeps it on the stack of its hart. */
extern const size_t ant__main_stack_size;

#endif
