"""Answers the ICD for one chip, on standard input and output.

The chip boots when it is first needed, and again after a kernel has trapped. It runs in the main
thread, which takes the signals; another thread answers.
"""

import contextlib
import io
import os
import queue
import select
import signal
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, cast

from antler import host
from antler.errors import INTERRUPTED, SOFTWARE, Failure, cause
from antler.opencl import memory_plan, protocol
from antler.opencl.protocol import Kind, Message
from antler.opencl.results import Results, launch_of
from antler.opencl.session import Settings
from antler.plurals import counted

if TYPE_CHECKING:
    from antler.opencl.chip import ChipJob

LAUNCH, COPY, FILL, NEW_CODE, QUIT = range(5)  # as in runtime/opencl/request.h
NO_ROOM = "DRAM has no room for its private memory; use smaller work-groups, or more RAM"


class Refusal(Exception):
    """A request has failed, and the device goes on."""


def description(settings: Settings) -> bytes:
    options, chip = settings.options(), settings.loaded_chip()
    values, harts = chip.values, options.harts - options.io_harts
    megahertz = values["clock.mhz"]
    name = f"Antler {chip.name[:64]}, {counted(harts, 'hart')}"
    return protocol.DESCRIPTION.pack(
        *(harts, megahertz, memory_plan.sizes(options, chip)[1]),
        *(values["cache.size"], values["cache.line"], options.vector or 0),
        values["link.latency"] * 1000 // megahertz,
        values["link.bytes_per_cycle"] * megahertz * 10**6,
        *(name.encode(errors="replace")[:127], settings.version.encode()),
    )


class Device:
    def __init__(self, settings: Settings, work: Path, results: Results) -> None:
        self._settings, self._work, self._results = settings, work, results
        self._input, self._output = cast(io.BufferedReader, sys.stdin.buffer), sys.stdout.buffer
        self._chip: ChipJob | None = None
        self._boots: queue.SimpleQueue[bool] = queue.SimpleQueue()  # False ends the main thread
        self._has_ended, self._tell_of_end = os.pipe()
        self._is_running = False
        self._global_memory = 0

    def serve(self) -> None:
        """Until the ICD has gone, or the chip is lost."""
        protocol.send(self._output, Kind.DONE, description(self._settings))
        host.start_thread(self._answer_all)
        try:
            while self._boots.get():
                assert self._chip
                status = self._chip.run_to_end()
                if status and not (status == SOFTWARE and self._chip.fault):
                    raise Failure(f"its chip has ended with status {status}", status)
                os.write(self._tell_of_end, b".")
        except SystemExit as ending:
            if ending.code != INTERRUPTED:
                raise

    def _await_reply(self, chip: "ChipJob") -> bool:
        """Returns False if the chip has trapped. Raises EOFError if the ICD goes meanwhile."""
        watched = select.poll()
        watched.register(self._input, select.POLLRDHUP)
        for pipe in chip.replies, self._has_ended:
            watched.register(pipe, select.POLLIN)
        ready = dict(watched.poll())
        if chip.replies in ready:
            return bool(os.read(chip.replies, 1))
        if self._has_ended not in ready:
            raise EOFError
        os.read(self._has_ended, 1)
        self._is_running = False
        return False

    def _running_chip(self) -> "ChipJob":
        from antler.opencl.chip import ChipJob

        chip = self._chip = self._chip or ChipJob(self._settings, self._work, self._results)
        if not self._is_running:
            self._results.launches = []
            self._is_running = True
            self._boots.put(True)
            if not self._await_reply(chip) or self._global_memory not in (0, chip.mailbox()[0]):
                raise Failure("its chip did not boot")
            self._global_memory = chip.mailbox()[0]
        return chip

    def _request(self, kind: int, request: bytes = b"", start: int = 0) -> int:
        """Returns its nanoseconds."""
        chip = self._running_chip()
        launch = launch_of(request, start) if kind == LAUNCH else None
        self._results.launches += [launch] if launch else []
        chip.post(kind, request)
        try:
            has_replied = self._await_reply(chip)
        except EOFError:
            if launch:
                self._say(f"the program ended while {launch.name} was running")
            raise
        if launch and (printed := chip.take_printed()):
            protocol.send(self._output, Kind.PRINTED, printed)
        if not has_replied:
            raise Refusal(chip.fault)
        _, cycles_per_second, cycles, is_refused = chip.mailbox()
        if launch and is_refused:
            self._results.launches.pop()
            raise Refusal(self._say(f"{launch.name}: {NO_ROOM}"))
        if launch:
            self._results.count(launch.name, cycles)
        return cycles * 10**9 // cycles_per_second

    def _load(self, code: bytes) -> int:
        chip = self._running_chip()
        try:
            table = chip.ram.load(code)
        except Failure as failure:
            raise Refusal(self._say(str(failure))) from None
        self._request(NEW_CODE)
        return table

    def _global(self, offset: int, size: int) -> memoryview:
        return self._running_chip().ram.at(self._global_memory + offset, size)

    def _answer(self, message: Message) -> None:
        result, data = 0, memoryview(b"")
        if message.kind == Kind.WRITE:
            self._input.readinto(self._global(message.first, message.size))
        elif message.kind == Kind.READ:
            data = self._global(message.first, message.second)
        elif message.kind == Kind.LOAD:
            result = self._load(self._input.read(message.size))
        else:
            result = self._request(message.first, self._input.read(message.size), message.second)
        protocol.send(self._output, Kind.DONE, data, result)

    def _say(self, text: str) -> str:
        line = f"antler: device {self._settings.device}: {text}\n"
        sys.stderr.write(line)
        return line

    def _answer_all(self) -> None:
        has_quit = False
        try:
            with contextlib.suppress(EOFError, BrokenPipeError, ConnectionResetError):
                for message in protocol.messages(self._input):
                    try:
                        self._answer(message)
                    except Refusal as refusal:
                        protocol.send(self._output, Kind.FAILED, os.fsencode(str(refusal)))
                if self._chip and self._is_running:
                    self._chip.post(QUIT)
                has_quit = True
        except (Failure, OSError) as error:
            self._say(cause(error) if isinstance(error, OSError) else str(error))
        finally:
            if has_quit:
                self._boots.put(False)
            else:
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
