/* Reading folders. The host gives their entries in the order of their names. */
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/libc/files/syscall.h"

enum { BUFFER = 2048 };

struct __dir {
    int descriptor;
    long position; /* in entries */
    size_t next, end;
    /* With room to spare, for a caller that copies a whole struct dirent. */
    _Alignas(struct dirent) char records[BUFFER + sizeof(struct dirent)];
};

REPLACEABLE DIR *fdopendir(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) || ant__fail_if(S_ISDIR(status.st_mode) ? 0 : ENOTDIR))
        return NULL;
    DIR *folder = malloc(sizeof *folder);
    if (folder) {
        folder->descriptor = descriptor;
        folder->position = 0;
        folder->next = folder->end = 0;
    }
    return folder;
}

REPLACEABLE DIR *opendir(const char *path) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder && descriptor >= 0)
        close(descriptor);
    return folder;
}

REPLACEABLE int closedir(DIR *folder) {
    int result = close(folder->descriptor);
    free(folder);
    return result;
}

REPLACEABLE int dirfd(DIR *folder) {
    return folder->descriptor;
}

REPLACEABLE struct dirent *readdir(DIR *folder) {
    if (folder->next == folder->end) {
        int64_t size = SYSCALL(SYS_GETDENTS, {ant__handle_of(folder->descriptor)},
                               .output = folder->records, .size = BUFFER);
        if (size <= 0)
            return NULL;
        folder->next = 0;
        folder->end = (size_t)size;
    }
    struct dirent *entry = (struct dirent *)(folder->records + folder->next);
    folder->next += entry->d_reclen;
    folder->position++;
    return entry;
}

REPLACEABLE void rewinddir(DIR *folder) {
    lseek(folder->descriptor, 0, SEEK_SET);
    folder->position = 0;
    folder->next = folder->end = 0;
}

REPLACEABLE long telldir(DIR *folder) {
    return folder->position;
}

REPLACEABLE void seekdir(DIR *folder, long position) {
    rewinddir(folder);
    while (folder->position < position && readdir(folder))
        continue;
}

REPLACEABLE int alphasort(const struct dirent **one, const struct dirent **other) {
    return strcoll((*one)->d_name, (*other)->d_name);
}

static bool append_copy(struct dirent ***list, int count, const struct dirent *entry) {
    struct dirent **longer = realloc(*list, (count + 1) * sizeof *longer);
    if (!longer)
        return false;
    *list = longer;
    return (longer[count] = malloc(entry->d_reclen)) &&
           memcpy(longer[count], entry, entry->d_reclen);
}

REPLACEABLE int scandir(const char *path, struct dirent ***list,
                        int (*is_wanted)(const struct dirent *),
                        int (*compare)(const struct dirent **, const struct dirent **)) {
    DIR *folder = opendir(path);
    if (!folder)
        return -1;
    struct dirent **entries = NULL;
    const struct dirent *entry;
    int count = 0;
    while ((entry = readdir(folder))) {
        if (is_wanted && !is_wanted(entry))
            continue;
        if (!append_copy(&entries, count, entry))
            break;
        count++;
    }
    closedir(folder);
    if (entry) {
        while (count)
            free(entries[--count]);
        free(entries);
        return ant__fail(ENOMEM);
    }
    if (compare && count)
        qsort(entries, count, sizeof *entries, (int (*)(const void *, const void *))compare);
    *list = entries;
    return count;
}
