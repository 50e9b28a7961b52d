"""Reads the frames that runtime/init/standalone/frames.c writes, out of whatever is around them."""

import base64
import dataclasses
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from antler import formats
from antler.runners.console import END, FIRMWARE, OUTPUT, Console

BEGIN, DATA = b"b", b"d"
HEAD = re.compile(rb"@([a-z])(\d{1,10}) ")
TAIL = re.compile(rb" ([*+])([0-9a-f]{8})")
MAX_HEADS = 8  # that are tried for one tail


@dataclasses.dataclass(frozen=True)
class Frame:
    channel: bytes
    number: int
    data: bytes


def frames_in(line: bytes) -> Iterator[Frame]:
    """Those that are whole. There are several if line ends were lost."""
    start = 0
    for tail in TAIL.finditer(line):
        heads = list(HEAD.finditer(line, start, tail.start()))
        for head in heads[-MAX_HEADS:]:
            if zlib.crc32(line[head.start() : tail.start(2)]) == int(tail[2], 16):
                data = line[head.end() : tail.start()] + b"\n" * (tail[1] == b"*")
                yield Frame(head[1], int(head[2]), data)
                start = tail.end()
                break


class FramedConsole(Console):
    """One boot's channels."""

    def __init__(self, output: BinaryIO, error: BinaryIO) -> None:
        super().__init__(output, error)
        self.kept |= {BEGIN: b""}
        self.phase = "no frame has come from the board yet"
        self.expected = 0  # the next frame's number
        self.lost = 0
        self._data: list[bytes] = []
        self._line = b""

    def feed(self, data: bytes) -> None:
        *lines, self._line = (self._line + data).split(b"\n")
        for line in lines:
            frames = list(frames_in(line))
            for frame in frames:
                self.take(frame)
            if not frames:  # a loader's words, or output that is meant for people
                self._channel = OUTPUT if self.expected else FIRMWARE
                self._deliver(line.rstrip(b"\r") + b"\n")

    def take(self, frame: Frame) -> None:
        self.phase = ""
        self.lost += max(frame.number - self.expected, 0)
        self.expected = frame.number + 1
        if frame.channel == DATA:
            self._data.append(frame.data)
            return
        self._channel = frame.channel
        self._deliver(frame.data)
        if frame.channel == END:
            self.status = int(frame.data)

    @property
    def has_output(self) -> bool:
        return bool(self._data)

    def write_output(self, work: Path, file: Path) -> None:
        """For a boot that has lost no frame."""
        kind, _, arrays = b"".join(map(base64.b64decode, self._data)).partition(b"\0")
        (work / "sent.arrays").write_bytes(arrays)
        formats.check_output(kind.decode(), file)
        formats.encode(kind.decode(), work / "sent.arrays", file)
