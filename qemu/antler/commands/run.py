"""`antler run`."""

import sys
from collections.abc import Sequence

from antler import job
from antler.config import options
from antler.job import request


def main(arguments: Sequence[str]) -> int:
    chosen = request.for_run(options.read_run("run", arguments))
    status = 1
    with job.built(chosen) as built:
        try:
            status = built.run(sys.stdout.buffer)
        finally:
            if status and chosen.shuffle is not None:
                print(f"antler: to repeat this run: SHUFFLE={chosen.shuffle}", file=sys.stderr)
    return status
