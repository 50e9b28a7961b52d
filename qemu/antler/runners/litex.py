"""A stock LiteX board, which its owner loads: here, images are only built."""

from typing import NoReturn

from antler.config.options import Options
from antler.errors import Failure
from antler.runners.boot import Boot
from antler.runners.capabilities import Capabilities
from antler.runners.console import Console

CAPABILITIES = Capabilities(needs_csr=True)


def check_tools(options: Options) -> NoReturn:
    raise Failure(
        f"BOARD={options.board} has no simulator: `make image`, and load that with litex_term"
    )


def run(boot: Boot, console: Console) -> int:
    check_tools(boot.options)
