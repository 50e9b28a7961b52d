"""Stops QEMU through its machine protocol (QMP), and asks where each hart is."""

import json
import re
import socket
import time
from typing import Any

from antler import backtrace
from antler.boot import Boot

ANSWER_SECONDS = 20
SETTLING_SECONDS = 0.2  # for the hart whose turn it is to reach the end of its block
REGISTERS = ("pc", "x1/ra", "x2/sp", "x8/s0")


class Monitor:
    def __init__(self, channel: socket.socket) -> None:
        channel.settimeout(ANSWER_SECONDS)
        self._channel = channel
        self._lines = channel.makefile("rb")

    def send(self, command: str, **arguments: object) -> None:
        self._channel.sendall(json.dumps({"execute": command, "arguments": arguments}).encode())

    def answer(self) -> Any:
        while not {"return", "error"} & set(message := json.loads(self._lines.readline())):
            continue  # the greeting, or an event
        return message.get("return", "")

    def ask(self, line: str) -> str:
        self.send("human-monitor-command", **{"command-line": line})
        return str(self.answer())


def _stop(monitor: Monitor, release: socket.socket) -> None:
    monitor.send("qmp_capabilities")
    monitor.answer()
    monitor.send("stop")
    time.sleep(SETTLING_SECONDS)
    release.sendall(b"\n")  # see qemu/model/turns.h
    monitor.answer()


def whereabouts(channel: socket.socket, release: socket.socket, boot: Boot) -> str:
    monitor = Monitor(channel)
    image = backtrace.Image(boot)

    def read(address: int) -> int | None:
        unit = "g" if image.word_size == 8 else "w"
        word = re.search(r": 0x(\w+)", monitor.ask(f"xp /1{unit}x {address:#x}"))
        return int(word[1], 16) if word else None

    calls = {}
    try:
        _stop(monitor, release)
        for hart, dump in enumerate(monitor.ask("info registers -a").split("CPU#")[1:]):
            values = dict(re.findall(r"(\S+) +([0-9a-f]{8,})\b", dump))
            pc, ra, sp, fp = (int(values[name], 16) for name in REGISTERS)
            calls[hart] = image.unwind(pc, ra, sp, fp, read)
    except (OSError, ValueError, KeyError) as error:
        return f"QEMU did not say where the harts were: {error}"
    return backtrace.whereabouts(calls, image)
