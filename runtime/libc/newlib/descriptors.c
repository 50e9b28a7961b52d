/* The table of descriptors, and newlib's calls on them. */
#include "runtime/libc/newlib/descriptors.h"

#include <reent.h>
#include <unistd.h>

#include "runtime/kernel/console.h"

struct entry {
    struct entry *next; /* in the order of their numbers */
    int number;
    struct file file;
};

static struct entry standard[] = {
    {&standard[1], STDIN_FILENO, {.kind = FILE_INPUT}},
    {&standard[2], STDOUT_FILENO, {.kind = FILE_OUTPUT}},
    {NULL, STDERR_FILENO, {.kind = FILE_ERROR}},
};
static struct entry *entries = standard;
static ant_fair_lock_t lock;

/* The link to the first entry from that number on. The caller holds the lock. */
static struct entry **link_to(int number) {
    struct entry **link = &entries;
    while (*link && (*link)->number < number)
        link = &(*link)->next;
    return link;
}

static struct file look_up(int number, bool removes) {
    ant_fair_lock(&lock);
    struct entry **link = link_to(number);
    struct entry *entry = *link && (*link)->number == number ? *link : NULL;
    struct file file = entry ? entry->file : (struct file){.kind = FILE_CLOSED};
    if (entry && removes)
        *link = entry->next;
    ant_fair_unlock(&lock);
    if (!entry)
        errno = EBADF;
    else if (removes && (number > STDERR_FILENO || entry != &standard[number]))
        ant_free(entry);
    return file;
}

struct file ant__file_of(int number) {
    return look_up(number, false);
}

/* It takes the lowest number so that freopen() redirects every hart's stream. */
int ant__add_descriptor(struct file file, int number) {
    struct entry *entry = ant_alloc(ANT_DRAM, sizeof *entry);
    if (!entry)
        return ant__fail(ENOMEM);
    ant_fair_lock(&lock);
    struct entry **link = link_to(number);
    for (; *link && (*link)->number == number; link = &(*link)->next)
        number++;
    *entry = (struct entry){*link, number, file};
    *link = entry;
    ant_fair_unlock(&lock);
    return number;
}

int _close_r(struct _reent *reent, int number) {
    (void)reent;
    struct file file = look_up(number, true);
    return file.kind == FILE_ON_HOST ? ant__host_close(file.handle) : -(file.kind == FILE_CLOSED);
}

_ssize_t _read_r(struct _reent *reent, int number, void *data, size_t size) {
    (void)reent;
    struct file file = ant__file_of(number);
    if (file.kind == FILE_ON_HOST)
        return ant__host_read(file.handle, data, size);
    return file.kind == FILE_INPUT ? ant__read_input(data, size, &(bool){false}) : ant__fail(EBADF);
}

_ssize_t _write_r(struct _reent *reent, int number, const void *data, size_t size) {
    (void)reent;
    struct file file = ant__file_of(number);
    if (file.kind == FILE_ON_HOST)
        return ant__host_write(file.handle, data, size);
    if (file.kind != FILE_OUTPUT && file.kind != FILE_ERROR)
        return ant__fail(EBADF);
    ant__console_write(file.kind == FILE_OUTPUT ? CHANNEL_OUTPUT : CHANNEL_ERROR, data, size);
    return (_ssize_t)size;
}

_off_t _lseek_r(struct _reent *reent, int number, _off_t offset, int whence) {
    (void)reent;
    struct file file = ant__file_of(number);
    if (file.kind == FILE_ON_HOST)
        return ant__host_seek(file.handle, offset, whence);
    return ant__fail(file.kind == FILE_CLOSED ? EBADF : ESPIPE);
}

/* Always false, so that a program takes the same cycles whether or not its streams are redirected.
 */
int _isatty_r(struct _reent *reent, int number) {
    (void)reent;
    errno = ant__file_of(number).kind == FILE_CLOSED ? EBADF : ENOTTY;
    return 0;
}

int _fstat_r(struct _reent *reent, int number, struct stat *status) {
    (void)reent;
    struct file file = ant__file_of(number);
    if (file.kind == FILE_ON_HOST)
        return ant__host_stat(file.handle, status);
    *status = (struct stat){.st_mode = S_IFIFO | 0600, .st_nlink = 1, .st_blksize = 1024};
    return -(file.kind == FILE_CLOSED);
}
