/* read(), for programs that count on one call to fill their buffer, as it would from a file. The
 * streams do not come here, and so never wait for more than a line. */
#include <reent.h>
#include <unistd.h>

#include "runtime/libc/newlib/descriptors.h"

_READ_WRITE_RETURN_TYPE read(int descriptor, void *data, size_t size) {
    bool is_input = ant__file_of(descriptor).kind == FILE_INPUT;
    bool from_terminal = false;
    size_t done = 0;
    ssize_t got;
    do {
        char *rest = (char *)data + done;
        got = is_input ? ant__read_input(rest, size - done, &from_terminal)
                       : _read_r(_REENT, descriptor, rest, size - done);
        done += got > 0 ? (size_t)got : 0;
    } while (got > 0 && done < size && !from_terminal);
    return (_READ_WRITE_RETURN_TYPE)(done ? (ssize_t)done : got);
}
