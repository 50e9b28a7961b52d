"""Stops QEMU through its machine protocol (QMP), and asks where each hart is."""

import json
import re
import socket
import time
from typing import Any

from antler.elf import backtrace
from antler.elf.loaded import Image
from antler.elf.unwind import Registers
from antler.runners.boot import Boot

ANSWER_SECONDS = 2  # a model that is stuck never answers
HARTS_A_SECOND = 128  # many threads take longer to stop
SETTLING_SECONDS = 0.2  # for the hart whose turn it is to reach the end of its block
RECORDING_SECONDS = 5
REGISTERS = ("pc", "x1/ra", "x2/sp", "x8/s0")


class Monitor:
    def __init__(self, channel: socket.socket) -> None:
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


def cut_short(release: socket.socket) -> None:
    """Has the model of a machine that stands still record its analyses so far."""
    release.settimeout(RECORDING_SECONDS)
    release.sendall(b"\n")
    release.recv(1)


def _pause(monitor: Monitor, release: socket.socket, boot: Boot) -> None:
    monitor.send("qmp_capabilities")
    monitor.answer()
    monitor.send("stop")
    time.sleep(SETTLING_SECONDS)
    if boot.model:
        cut_short(release)


def interrupt(channel: socket.socket, release: socket.socket, boot: Boot) -> None:
    channel.settimeout(ANSWER_SECONDS)
    _pause(Monitor(channel), release, boot)


def _stop(monitor: Monitor, release: socket.socket, boot: Boot) -> None:
    _pause(monitor, release, boot)
    release.sendall(b"\n")  # see qemu/model/plugin/handoff.h
    monitor.answer()


def locate_harts(channel: socket.socket, release: socket.socket, boot: Boot) -> str:
    channel.settimeout(ANSWER_SECONDS + boot.harts / HARTS_A_SECOND)
    monitor = Monitor(channel)
    image = Image(boot.image, boot.toolchain, boot.linux_program)

    def read(address: int) -> int | None:
        unit = "g" if image.elf.word_size == 8 else "w"
        word = re.search(r": 0x(\w+)", monitor.ask(f"xp /1{unit}x {address:#x}"))
        return int(word[1], 16) if word else None

    def read_virtual(satp: int, address: int) -> int | None:
        page = (satp & (1 << 44) - 1) << 12
        for shift in (30, 21, 12):  # Sv39
            if not (entry := read(page + (address >> shift) % 512 * 8)):
                return None
            page = entry >> 10 << 12
        return read(page + address % 4096)

    def unwind(registers: Registers, satp: int) -> list[int]:
        """Of a hart in the kernel, a Linux program's registers are where the trap has put them."""
        if not boot.linux_program:
            return image.unwind(registers, read)
        if image.elf.start <= registers.pc < image.elf.end:
            walk = list(image.walk(registers, read))
            pc, frame = walk[-1]
            function = image.symbol_at(pc)
            if not (frame and walk[1:] and function and function.name == "hal_user_trap"):
                return [pc for pc, _ in walk]
            registers = Registers(*(read(frame + 8 * n) or 0 for n in (0, 1, 2, 8)))
        return image.unwind(registers, lambda address: read_virtual(satp, address))

    calls = {}
    try:
        _stop(monitor, release, boot)
        for hart, dump in enumerate(monitor.ask("info registers -a").split("CPU#")[1:]):
            values = dict(re.findall(r"(\S+) +([0-9a-f]{8,})\b", dump))
            registers = Registers(*(int(values[name], 16) for name in REGISTERS))
            calls[hart] = unwind(registers, int(values.get("satp", "0"), 16))
    except (OSError, ValueError, KeyError) as error:
        return f"QEMU did not say where the harts were: {error}"
    return backtrace.describe_harts(calls, image)
