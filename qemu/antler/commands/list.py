"""`antler list`."""

import dataclasses
from collections.abc import Sequence

from antler import job
from antler.config import table
from antler.config.options import Options
from antler.job import catalogue, request


def main(arguments: Sequence[str]) -> int:
    chosen = request.parse(table.read("list", arguments, Options))
    with job.built(dataclasses.replace(chosen, timing="native", src=(), program=None)) as built:
        print(catalogue.describe(built.apps()))
    return 0
