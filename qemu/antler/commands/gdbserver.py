"""`antler gdbserver`: a run that waits for an IDE's gdb."""

import dataclasses
import shlex
import sys
from collections.abc import Sequence

from antler import job, runners
from antler.commands import debug
from antler.config import options, table, values
from antler.errors import Failure
from antler.job import request
from antler.runners.boot import Debugging


@dataclasses.dataclass(frozen=True)
class ServerOptions:
    port: int = table.option(0, values.whole(0, 65535), "where to wait, on loopback (a free one)")


def main(arguments: Sequence[str]) -> int:
    given = options.read_run("gdbserver", arguments, ServerOptions)
    chosen, own = request.for_run(given), table.parse(ServerOptions, given)
    if not runners.capabilities(chosen.board).gdb_stub:
        raise Failure(f"BOARD={chosen.board} has no gdb stub: use `make debug`")
    with job.built(chosen) as built, debug.listen(own.port) as listener:

        def start(*_: object) -> None:
            command = shlex.join(["gdb-multiarch", *debug.gdb_arguments(built, listener)])
            print(f"antler: the harts wait at reset for:\n{command}", file=sys.stderr)

        return debug.run_with(built, Debugging(listener.fileno(), start))
