/* Ends the run for a fault of the program's, with its own backtrace in place of the kernel's. */
#ifndef RUNTIME_LINUX_FAULT_REPORT_H
#define RUNTIME_LINUX_FAULT_REPORT_H

#include <antler.h>

void linux_blame_program(void);
#define LINUX_FAIL(...) (linux_blame_program(), ant_panic(__VA_ARGS__))

_Noreturn void linux_fail_by_signal(int number);

/* The part of the address space that the program's code lies in. */
extern struct hal_range linux_code;

#endif
