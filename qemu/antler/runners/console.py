"""Sorts the UART's bytes into their channels; runtime/kernel/console.h is the other end."""

from typing import BinaryIO

ESCAPE = b"\x10"
OUTPUT, ERROR, FAULT, PROGRESS, END = b"o", b"e", b"f", b"p", b"x"
SUMMARY = b"s"
WHERE = b"w"  # from the host board, when it is stopped: each hart, and its calls
FIRMWARE = b""  # whatever runs before Antler


class Console:
    def __init__(self, output: BinaryIO, error: BinaryIO) -> None:
        self.status: int | None = None  # once a machine that never stops has given it
        self.phase = ""  # the last word on progress
        self.kept = {FAULT: b"", END: b"", SUMMARY: b"", WHERE: b"", FIRMWARE: b""}
        self._sinks = {OUTPUT: output, ERROR: error}
        self._channel = FIRMWARE
        self._escaped = False
        self._progress = b""
        self._in_a_line = False  # where errors go

    @property
    def has_spoken(self) -> bool:
        return self._channel != FIRMWARE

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

    def say(self, line: str) -> None:
        """On a line of its own, after all that the machine has said."""
        self._sinks[ERROR].write(b"\n" * self._in_a_line + line.encode() + b"\n")
        self._sinks[ERROR].flush()

    def _deliver(self, data: bytes) -> None:
        if self._channel in self.kept:
            self.kept[self._channel] += data
        elif self._channel == PROGRESS:
            *lines, self._progress = (self._progress + data).split(b"\n")
            self.phase = lines[-1].decode(errors="replace") if lines else self.phase
        elif data:
            sink = self._sinks.get(self._channel, self._sinks[ERROR])
            sink.write(data)
            sink.flush()
            if sink is self._sinks[ERROR] or sink.isatty():
                self._in_a_line = not data.endswith(b"\n")
