/* The linker's bounds for the patterns of <antler/variable.h>: NULL if the program has none. */
#ifndef RUNTIME_MEMORY_VARIABLES_H
#define RUNTIME_MEMORY_VARIABLES_H

extern const char __start_ant_per_cluster[] __attribute__((weak));
extern const char __stop_ant_per_cluster[] __attribute__((weak));
extern const char __start_ant_per_hart[] __attribute__((weak));
extern const char __stop_ant_per_hart[] __attribute__((weak));

#endif
