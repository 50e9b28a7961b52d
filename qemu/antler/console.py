"""Sorts the UART's bytes into their channels; runtime/core/console.h is the other end."""

import re
import subprocess
from pathlib import Path
from typing import BinaryIO

from antler.paths import ROOT

ESCAPE = b"\x10"
OUTPUT, ERROR, FAULT, PROGRESS = b"o", b"e", b"f", b"p"


class Console:
    def __init__(self, output: BinaryIO, error: BinaryIO) -> None:
        self.phase = ""  # the last word on progress
        self.fault = b""
        self._sinks = {OUTPUT: output, ERROR: error}
        self._channel = OUTPUT
        self._escaped = False
        self._progress = b""

    def feed(self, data: bytes) -> None:
        while data:
            if self._escaped:
                self._escaped = False
                if data[:1] == ESCAPE:
                    self._deliver(ESCAPE)
                else:
                    self._channel = data[:1]
                data = data[1:]
            else:
                plain, escape, data = data.partition(ESCAPE)
                self._escaped = bool(escape)
                self._deliver(plain)

    def _deliver(self, data: bytes) -> None:
        if self._channel == FAULT:
            self.fault += data
        elif self._channel == PROGRESS:
            *lines, self._progress = (self._progress + data).split(b"\n")
            self.phase = lines[-1].decode(errors="replace") if lines else self.phase
        elif data:
            sink = self._sinks.get(self._channel, self._sinks[ERROR])
            sink.write(data)
            sink.flush()


def with_source_lines(fault: str, image: Path, toolchain: str) -> str:
    """Adds the function and line, and those it was inlined into, to each `at 0x...` line."""

    def locate(match: re.Match[str]) -> str:
        command = [toolchain + "addr2line", "-fipe", str(image), match[1]]
        found = subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
        found = re.sub(r" \(discriminator \d+\)| at \S*\?\S*", "", found).replace(f"{ROOT}/", "")
        places = [line.removeprefix(" (inlined by) ") for line in found.splitlines()]
        if not places or places[0].startswith("??"):
            return match[0]
        return f"{match[0]} in " + "\n        inlined into ".join(places)

    return re.sub(r"^    (?:last call )?at (0x[0-9a-f]+)$", locate, fault, flags=re.MULTILINE)
