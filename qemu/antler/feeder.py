"""Hands standard input to a program; runtime/libc/input.c is the other end.

The firmware asks with a byte, and gets a packet: whether the input is a terminal, and then one line
or its next PACKET bytes. Nothing is read until it asks, so a program that takes no input leaves it
to the next command.
"""

import contextlib
import os
import select
import socket
import sys
import threading
from collections.abc import Iterator

STDIN = 0
PACKET = 4096
AHEAD = 64  # packets sent before they were asked for; few enough never to fill the socket


class Feeder:
    def __init__(self) -> None:
        self._channel, self.far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._ahead = 0
        self.is_waiting = False  # and so is the machine

    def __enter__(self) -> "Feeder":
        threading.Thread(target=self._serve, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.far_end.close()

    def _hear(self, until_ahead: int) -> None:
        while self._ahead > until_ahead:
            if not self._channel.recv(1):
                raise EOFError
            self._ahead -= 1

    def _read(self) -> bytes:
        self._hear(-1)
        if sys.stdin is None:  # closed, and its number may have gone to some other file
            return b""
        self.is_waiting = True
        try:
            select.select([STDIN], [], [])  # it may have been left non-blocking
            return os.read(STDIN, 1 << 16)
        except OSError as error:
            print(f"antler: standard input: {error.strerror}", file=sys.stderr)
            return b""
        finally:
            self.is_waiting = False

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
        typed = bytes([os.isatty(STDIN)])
        with self._channel, contextlib.suppress(EOFError, OSError):
            for packet in self._packets():
                self._channel.send(typed + packet)
                self._ahead += 1
                self._hear(AHEAD)
