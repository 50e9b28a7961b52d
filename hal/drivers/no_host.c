/* A board has no host to serve files, unless it says otherwise. */
#include "hal/hal.h"

#define WEAK __attribute__((weak))

enum { NO_DEVICE = 19 }; /* ENODEV */

WEAK intptr_t hal_host_open(const char *path, size_t length, enum hal_host_mode mode) {
    (void)path, (void)length, (void)mode;
    return -1;
}

WEAK intptr_t hal_host_read(intptr_t file, void *data, size_t size) {
    (void)file, (void)data, (void)size;
    return -1;
}

WEAK intptr_t hal_host_write(intptr_t file, const void *data, size_t size) {
    (void)file, (void)data, (void)size;
    return -1;
}

WEAK intptr_t hal_host_close(intptr_t file) {
    (void)file;
    return -1;
}

WEAK intptr_t hal_host_seek(intptr_t file, uintptr_t position) {
    (void)file, (void)position;
    return -1;
}

WEAK intptr_t hal_host_length(intptr_t file) {
    (void)file;
    return -1;
}

WEAK intptr_t hal_host_remove(const char *path, size_t length) {
    (void)path, (void)length;
    return -1;
}

WEAK intptr_t hal_host_rename(const char *from, size_t from_length, const char *to,
                              size_t to_length) {
    (void)from, (void)from_length, (void)to, (void)to_length;
    return -1;
}

WEAK int hal_host_errno(void) {
    return NO_DEVICE;
}

WEAK void hal_host_exit(int status) {
    (void)status;
}
