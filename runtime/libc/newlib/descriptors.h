/* File descriptors. Each stands for a standard stream, or for a file of the host's. */
#ifndef RUNTIME_LIBC_NEWLIB_DESCRIPTORS_H
#define RUNTIME_LIBC_NEWLIB_DESCRIPTORS_H

#include <sys/stat.h>

#include "runtime/libc/libc.h"

enum file_kind { FILE_INPUT, FILE_OUTPUT, FILE_ERROR, FILE_ON_HOST, FILE_CLOSED };

struct file {
    enum file_kind kind;
    intptr_t handle; /* the host's own descriptor */
};

/* Its kind is FILE_CLOSED, and errno is set, if the descriptor is not open. */
struct file ant__file_of(int descriptor);

/* Gives the file the lowest free descriptor from `least` on. Returns that, or -1. */
int ant__add_descriptor(struct file file, int least);

/* At most one line of standard input. *from_terminal tells whether it comes from a terminal. */
ssize_t ant__read_input(void *data, size_t size, bool *from_terminal);

/* From files/open.c, which a program has if it can have opened a file. */
ssize_t ant__host_read(intptr_t handle, void *data, size_t size) IF_LINKED;
ssize_t ant__host_write(intptr_t handle, const void *data, size_t size) IF_LINKED;
off_t ant__host_seek(intptr_t handle, off_t offset, int whence) IF_LINKED;
int ant__host_stat(intptr_t handle, struct stat *status) IF_LINKED;
int ant__host_close(intptr_t handle) IF_LINKED;

#endif
