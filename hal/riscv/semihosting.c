/* The host's files, through RISC-V semihosting. Without a debugger or an emulator to answer, a
 * call is a breakpoint trap; the runtime makes none unless told that a host is there. */
#include "hal/hal.h"

enum { SYS_OPEN = 0x01, SYS_CLOSE = 0x02, SYS_WRITE = 0x05, SYS_READ = 0x06, SYS_ERRNO = 0x13 };
enum { SYS_SEEK = 0x0a, SYS_FLEN = 0x0c, SYS_REMOVE = 0x0e, SYS_RENAME = 0x0f };
enum { SYS_EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026 };
enum { CHUNK = 1 << 20 }; /* the host buffers a whole call */
enum { NO_DEVICE = 19 };  /* ENODEV */

/* A board whose host comes and goes says when it is there. */
#ifndef hal_board_has_host
#define hal_board_has_host() true
#endif

/* The three instructions must be uncompressed, and in one page. */
static __attribute__((noinline)) intptr_t call(uintptr_t operation, const uintptr_t *arguments) {
    if (!hal_board_has_host())
        return operation == SYS_ERRNO ? NO_DEVICE : -1;
    register uintptr_t a0 __asm__("a0") = operation;
    register const uintptr_t *a1 __asm__("a1") = arguments;
    __asm__ volatile(".balign 16\n"
                     ".option push\n"
                     ".option norvc\n"
                     "slli x0, x0, 0x1f\n"
                     "ebreak\n"
                     "srai x0, x0, 7\n"
                     ".option pop"
                     : "+r"(a0)
                     : "r"(a1)
                     : "memory");
    return (intptr_t)a0;
}

intptr_t hal_host_open(const char *path, size_t length, enum hal_host_mode mode) {
    static const uint8_t modes[] = {
        [HAL_HOST_READ] = 1,           /* "rb" */
        [HAL_HOST_UPDATE] = 3,         /* "r+b" */
        [HAL_HOST_WRITE] = 5,          /* "wb" */
        [HAL_HOST_APPEND] = 9,         /* "ab" */
        [HAL_HOST_WRITE_AND_READ] = 7, /* "w+b" */
    };
    if (!path)
        return call(SYS_OPEN, (uintptr_t[]){(uintptr_t) ":tt", modes[mode], 3});
    return call(SYS_OPEN, (uintptr_t[]){(uintptr_t)path, modes[mode], length});
}

/* The host answers with the number of bytes that it did not move. */
static intptr_t move(uintptr_t operation, intptr_t file, uintptr_t data, size_t size) {
    size = size < CHUNK ? size : CHUNK;
    intptr_t left = call(operation, (uintptr_t[]){(uintptr_t)file, data, size});
    return left < 0 ? -1 : (intptr_t)size - left;
}

intptr_t hal_host_read(intptr_t file, void *data, size_t size) {
    return move(SYS_READ, file, (uintptr_t)data, size);
}

intptr_t hal_host_write(intptr_t file, const void *data, size_t size) {
    intptr_t written = move(SYS_WRITE, file, (uintptr_t)data, size);
    return written == 0 && size ? -1 : written;
}

intptr_t hal_host_close(intptr_t file) {
    return call(SYS_CLOSE, (uintptr_t[]){(uintptr_t)file});
}

intptr_t hal_host_seek(intptr_t file, uintptr_t position) {
    return call(SYS_SEEK, (uintptr_t[]){(uintptr_t)file, position}) < 0 ? -1 : 0;
}

intptr_t hal_host_length(intptr_t file) {
    return call(SYS_FLEN, (uintptr_t[]){(uintptr_t)file});
}

intptr_t hal_host_remove(const char *path, size_t length) {
    return call(SYS_REMOVE, (uintptr_t[]){(uintptr_t)path, length}) ? -1 : 0;
}

intptr_t hal_host_rename(const char *from, size_t from_length, const char *to, size_t to_length) {
    uintptr_t arguments[] = {(uintptr_t)from, from_length, (uintptr_t)to, to_length};
    return call(SYS_RENAME, arguments) ? -1 : 0;
}

void hal_host_exit(int status) {
    call(SYS_EXIT_EXTENDED, (uintptr_t[]){APPLICATION_EXIT, (uintptr_t)status});
}

int hal_host_errno(void) {
    return (int)call(SYS_ERRNO, NULL);
}
