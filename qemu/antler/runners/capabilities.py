"""What a runner can do. Other code asks this, and never for a runner's name."""

import dataclasses
from collections.abc import Callable

from antler.config.chip_rules import Values


@dataclasses.dataclass(frozen=True)
class Capabilities:
    chip_model: bool = False  # without it, TIMING can only be native
    sets_vector_length: bool = False
    gdb_stub: bool = False
    serial_input: bool = False  # STDIN goes to its UART
    host_process: bool = False  # its image is a program of the host's, which sanitizers can check
    boot_arguments: bool = True  # without them, the options are linked into the image
    rtl: bool = False  # its SoC can be routed for an FPGA
    needs_csr: bool = False
    # The most RAM that it can give that many harts, within that much address space, on that chip.
    ram_within: Callable[[int, int, Values], int] | None = None
