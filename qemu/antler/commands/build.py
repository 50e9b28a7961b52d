"""`antler build`."""

import dataclasses
from collections.abc import Sequence

from antler import job, runners
from antler.config import table
from antler.config.options import Options
from antler.errors import Failure
from antler.job import request


def main(arguments: Sequence[str]) -> int:
    chosen = request.parse(table.read("build", arguments, Options))
    if not runners.capabilities(chosen.board).boot_arguments:
        raise Failure("this board's images have their options built in: use `make image`")
    with job.built(dataclasses.replace(chosen, program=None)) as built:
        print(built.firmware.image)
    return 0
