/* The program's address space, as the rest of the front end uses it. */
#ifndef RUNTIME_LINUX_MEMORY_MEMORY_H
#define RUNTIME_LINUX_MEMORY_MEMORY_H

#include <stdbool.h>

#include "runtime/linux/abi.h"

/* ---- pages.c ---- */

/* Takes what is left of the DRAM heap, but for a reserve for threads. */
void linux_pages_start(void);

struct linux_memory_use {
    uint64_t total, used, peak; /* in bytes */
};
struct linux_memory_use linux_memory_use(void);

/* ---- page_table.c ---- */

/* The main hart calls the first, and then every hart the second. */
void linux_page_table_create(void);
void linux_page_table_use(void *unused);

/* These go round a hart's time in user mode. The first orders all earlier accesses before all later
 * ones, and so does the second. */
void linux_enter_user_mode(void);
void linux_leave_user_mode(void);

/* Makes that hart trap, if it is in user mode. */
void linux_kick(unsigned hart);

/* When it returns, no hart uses a translation or an instruction that is out of date. */
void linux_shoot_down(void);

/* ---- fault.c. An `access` is one of the LINUX_PROT_ bits ---- */

enum linux_fault { LINUX_FAULT_SERVED, LINUX_FAULT_UNMAPPED, LINUX_FAULT_FORBIDDEN };
enum linux_fault linux_page_fault(uint64_t address, unsigned access);

/* ---- user_access.c. Each that returns an int gives 0 or -LINUX_EFAULT ---- */

/* Where the kernel finds that byte; or NULL, if the program itself may not access it so. */
void *linux_user_pointer(uint64_t address, unsigned access);

/* The same, and cuts *size down to what follows it in physical memory. */
void *linux_user_run(uint64_t address, uint64_t *size, unsigned access);

int linux_copy_in(void *to, uint64_t from, size_t size);
int linux_copy_out(uint64_t to, const void *from, size_t size);
#define LINUX_GET(variable, from) linux_copy_in(&(variable), from, sizeof(variable))
#define LINUX_PUT(to, variable) linux_copy_out(to, &(variable), sizeof(variable))

/* It may also give -LINUX_ENAMETOOLONG. */
int linux_copy_path(char path[LINUX_PATH_MAX], uint64_t from);

/* ---- mmap.c ---- */

enum { LINUX_MAP_PRIVATE = 2, LINUX_MAP_FIXED = 0x10, LINUX_MAP_ANONYMOUS = 0x20 };

/* Sets the program's break, and the address below which mmap() finds room. */
void linux_mmap_start(uint64_t program_end, uint64_t top);

/* Writes every shared mapping back to its file. */
void linux_sync_all(void);

int64_t linux_brk(uint64_t end);
int64_t linux_mmap(uint64_t address, uint64_t size, unsigned protection, unsigned flags,
                   int descriptor, uint64_t offset);
int64_t linux_munmap(uint64_t address, uint64_t size);
int64_t linux_mremap(uint64_t address, uint64_t size, uint64_t new_size, unsigned flags,
                     uint64_t new_address);
int64_t linux_mprotect(uint64_t address, uint64_t size, unsigned protection);
int64_t linux_madvise(uint64_t address, uint64_t size, int advice);
int64_t linux_msync(uint64_t address, uint64_t size);

#endif
