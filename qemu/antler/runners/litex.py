"""A stock LiteX board, which its owner loads: here, images are only built."""

from typing import NoReturn

from antler.boot import Boot
from antler.console import Console
from antler.errors import Failure
from antler.options import Options


def check_tools(options: Options) -> NoReturn:
    raise Failure(
        f"BOARD={options.board} has no simulator: `make image`, and load that with litex_term"
    )


def run(boot: Boot, console: Console) -> int:
    check_tools(boot.options)
