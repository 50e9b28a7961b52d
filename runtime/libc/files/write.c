/* write(), for programs that count on one call to take all their bytes. */
#include <reent.h>
#include <unistd.h>

_READ_WRITE_RETURN_TYPE write(int descriptor, const void *data, size_t size) {
    size_t done = 0;
    ssize_t put;
    do {
        put = _write_r(_REENT, descriptor, (const char *)data + done, size - done);
        done += put > 0 ? (size_t)put : 0;
    } while (put > 0 && done < size);
    return (_READ_WRITE_RETURN_TYPE)(done ? (ssize_t)done : put);
}
