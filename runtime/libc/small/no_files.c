/* An image for a board has no host, so it need not link what would talk to one. */
#include "runtime/libc/libc.h"

REPLACEABLE int _open(const char *path, int flags, int mode) {
    (void)path, (void)flags, (void)mode;
    return ant__fail(ENOSYS);
}
