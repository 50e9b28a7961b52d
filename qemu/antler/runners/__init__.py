"""The ways to boot an image. A board's `runner` names one of the modules in NAMES."""

import importlib
from typing import Protocol, cast

from antler.config import board
from antler.config.options import Options
from antler.errors import Failure, suggest
from antler.runners.boot import Boot
from antler.runners.capabilities import Capabilities
from antler.runners.console import Console

NAMES = ("qemu", "process", "verilator", "rocket", "command", "litex")


class Runner(Protocol):
    CAPABILITIES: Capabilities

    def check_tools(self, options: Options) -> None:
        """Names what is missing, before anything is built."""

    def run(self, boot: Boot, console: Console) -> int:
        """Returns the firmware's exit status."""


def load(board_name: str) -> Runner:
    name = board.load(board_name).runner
    if name not in NAMES:
        raise Failure(f"the board asks for an unknown runner, {name}; {suggest(name, NAMES)}")
    return cast(Runner, importlib.import_module(f"{__name__}.{name}"))


def capabilities(board_name: str) -> Capabilities:
    return load(board_name).CAPABILITIES
