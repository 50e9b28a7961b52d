"""Runs gdb beside a machine that has a stub for it."""

import subprocess
import threading
from collections.abc import Callable

from antler.errors import SOFTWARE, Failure
from antler.runners.boot import Debugging

GRACE_SECONDS = 1  # for a machine that has told gdb of its end


def stub(listener: int) -> list[str]:
    """QEMU's arguments to wait at reset for a gdb on that socket."""
    device = f"socket,id=gdb,fd={listener},server=on,wait=off,nodelay=on"
    return ["-chardev", device, "-gdb", "chardev:gdb", "-S"]


def accompany(
    machine: subprocess.Popen[bytes], debugging: Debugging, follow: Callable[[], int]
) -> int:
    """Follows the machine for as long as gdb is there. To quit gdb early is to fail."""
    gdb = debugging.start((), None)
    if not gdb:
        return follow()
    abandoned = threading.Event()

    def end_with_gdb() -> None:
        gdb.wait()
        try:
            machine.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            abandoned.set()
            machine.kill()

    watcher = threading.Thread(target=end_with_gdb, daemon=True)
    watcher.start()
    try:
        status = follow()
    except Failure:
        if not abandoned.is_set():
            gdb.kill()
            raise
        raise Failure("gdb ended before the run did", SOFTWARE) from None
    watcher.join()
    return status
