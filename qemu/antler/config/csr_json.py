"""Reads the description that LiteX writes of a SoC, for the boards litex-smp and litex-rocket."""

import dataclasses
import json
from pathlib import Path
from typing import Any

from antler.errors import Failure

# As hal/drivers/litex_uart.h has them.
UART_REGISTERS = {"rxtx": 0, "txfull": 4, "rxempty": 8, "ev_pending": 16}
BOARDS = {"vexriscv_smp": "litex-smp", "rocket": "litex-rocket"}  # by --cpu-type


@dataclasses.dataclass(frozen=True)
class Soc:
    board: str
    fpu: bool
    harts: int
    clock_hz: int
    uart: int
    clint: int
    ram: int
    ram_bytes: int

    def variables(self) -> dict[str, str]:
        """For board.mk."""
        numbers = {name: value for name, value in vars(self).items() if name != "board"}
        return {f"LITEX_{name.upper()}": hex(value) for name, value in numbers.items()}


def _find(description: Any, *keys: str) -> Any:
    for key in keys:
        if not isinstance(description, dict) or key not in description:
            raise ValueError(f"it has no {'.'.join(keys)}")
        description = description[key]
    return description


def _number(description: Any, *keys: str, least: int = 0) -> int:
    value = _find(description, *keys)
    if type(value) is not int or not least <= value < 1 << 32:
        raise ValueError(f"{'.'.join(keys)} is {value!r}, not a number from {least} to 2^32")
    return value


def _soc(description: Any) -> Soc:
    constants = [*map(str, _find(description, "constants") or ())]
    cpu = next((cpu for cpu in BOARDS if f"config_cpu_type_{cpu}" in constants), None)
    if not cpu:
        raise ValueError("the SoC was not built with --cpu-type=vexriscv_smp or --cpu-type=rocket")
    uart = _number(description, "csr_registers", "uart_rxtx", "addr")
    for name, offset in UART_REGISTERS.items():
        if _number(description, "csr_registers", f"uart_{name}", "addr") != uart + offset:
            raise ValueError(f"uart_{name} is not {offset} bytes after uart_rxtx")
    ram = _number(description, "memories", "main_ram", "base")
    ram_bytes = _number(description, "memories", "main_ram", "size", least=1)
    return Soc(
        board=BOARDS[cpu],
        fpu="fd" in str(_find(description, "constants", "config_cpu_isa")),
        harts=_number(description, "constants", "config_cpu_count", least=1),
        clock_hz=_number(description, "constants", "config_clock_frequency", least=1),
        uart=uart,
        clint=_number(description, "memories", "clint", "base"),
        ram=ram,
        ram_bytes=min(ram_bytes, 0xFFFF_F000 - ram),  # so that its end fits in 32 bits
    )


def read(file: Path) -> Soc:
    try:
        return _soc(json.loads(file.read_bytes()))
    except (json.JSONDecodeError, UnicodeError, RecursionError):
        raise Failure(f"CSR={file}: it is not JSON; LiteX writes it with --csr-json") from None
    except (ValueError, TypeError, OSError) as error:
        raise Failure(f"CSR={file}: {error}") from None
