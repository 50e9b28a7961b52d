"""Hands standard input to a program; runtime/libc/proxy/input.c is the other end.

The firmware asks with a byte, and gets a packet: whether the input is a terminal, and then one line
or its next PACKET bytes. Nothing is read until it asks, so a program that takes no input leaves it
to the next command. A request of `u` sends all the rest to the UART instead.
"""

import contextlib
import os
import select
import socket
import sys
from collections.abc import Iterator
from pathlib import Path

from antler import host

STDIN = 0
PACKET = 4096
AHEAD = 64  # packets sent before they were asked for; few enough never to fill the socket


class StdinProxy:
    def __init__(self, file: Path | None = None) -> None:
        """Serves that file, or else the command's own standard input."""
        self._source = os.open(file, os.O_RDONLY) if file else os.dup(STDIN)
        self._channel, self.far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.for_uart, self._to_uart = os.pipe()
        self.is_typed = os.isatty(self._source)
        self._ahead = 0
        self.is_waiting = False  # and so is the machine

    def __enter__(self) -> "StdinProxy":
        host.start_thread(self._serve)
        return self

    def __exit__(self, *_: object) -> None:
        self.far_end.close()
        os.close(self.for_uart)

    def _take_requests(self, until_ahead: int) -> None:
        while self._ahead > until_ahead:
            request = self._channel.recv(1)
            if request == b"u":
                self._feed_uart()
            if request != b"?":
                raise EOFError
            self._ahead -= 1

    def _feed_uart(self) -> None:
        self._channel.shutdown(socket.SHUT_RDWR)  # so that a read of standard input ends at once
        while data := self._take():
            os.write(self._to_uart, data)

    def _read(self) -> bytes:
        self._take_requests(-1)
        self.is_waiting = True
        try:
            return self._take()
        finally:
            self.is_waiting = False

    def _take(self) -> bytes:
        try:
            select.select([self._source], [], [])  # it may have been left non-blocking
            return os.read(self._source, 1 << 16)
        except OSError as error:
            print(f"antler: standard input: {error.strerror}", file=sys.stderr)
            return b""

    def _packets(self) -> Iterator[bytes]:
        """An empty one at each end of the input; a terminal may go on after that."""
        rest = b""
        while True:
            data = self._read()
            rest, start = rest + data, 0
            while start < len(rest):
                end = rest.find(b"\n", start, start + PACKET) + 1 or start + PACKET
                if data and end > len(rest):
                    break
                yield rest[start:end]
                start = end
            rest = rest[start:]
            if not data:
                yield b""

    def _serve(self) -> None:
        typed = bytes([self.is_typed])
        with (
            self._channel,
            os.fdopen(self._source),
            os.fdopen(self._to_uart, "wb"),
            contextlib.suppress(EOFError, OSError),
        ):
            for packet in self._packets():
                self._channel.send(typed + packet)
                self._ahead += 1
                self._take_requests(AHEAD)
