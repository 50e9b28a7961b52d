"""A stock LiteX board, which its owner loads: here, images are only built."""

from antler.boot import Boot
from antler.console import Console
from antler.errors import Failure
from antler.options import Options


def check_tools(options: Options) -> None:
    if not options.csr:
        raise Failure(f"BOARD={options.board} needs CSR=, the SoC's csr.json")


def run(boot: Boot, console: Console) -> int:
    raise Failure(
        f"BOARD={boot.options.board} has no simulator: `make image`, and load that with litex_term"
    )
