"""A QEMU that runs runtime/opencl/server.c, which describes the pipes and the mailbox."""

import dataclasses
import io
import os
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from antler.analysis.symbols import Symbols
from antler.config.options import analyses
from antler.elf.image import Elf
from antler.job.hosted import Job
from antler.opencl import memory_plan, tools
from antler.opencl.ram import Ram
from antler.opencl.results import Results
from antler.opencl.session import Settings
from antler.runners.boot import Boot
from antler.runners.console import Console

PRINTED = "printed"  # runtime/opencl/printf.c appends to it
MAILBOX = struct.Struct("<4Q")  # global memory, cycles a second, cycles, and a refusal


class ChipJob(Job):
    """The main thread calls `run_to_end`, and another one the rest."""

    def __init__(self, settings: Settings, work: Path, results: Results) -> None:
        options = settings.options()
        options = dataclasses.replace(options, program=tools.image(options))
        super().__init__(options, work, chosen_chip=settings.loaded_chip())
        self.fault = ""  # of the latest boot
        self._device, self._results = settings.device, results
        self._elf = Elf(self.image)
        size, self._global_size = memory_plan.sizes(self.options, self.chip)
        self._check_ulimit(options.harts, size)
        self.ram = Ram(size, self._elf, self.toolchain, work)
        self._ram_size, self._has_run = size, False
        for name in "requests", "replies":
            os.mkfifo(work / name)
        self.requests, self.replies = (
            os.open(work / n, os.O_RDWR) for n in ("requests", "replies")
        )
        (work / PRINTED).touch()

    def run_to_end(self) -> int:
        checks = str(int(bool(self.options.check)))
        boot = dataclasses.replace(
            self.boot([str(self._global_size), checks], 0),
            ram=self._ram_size,
            ram_file=self.ram.file,
            ram_is_zero=not self._has_run,
            modules=self.ram.modules,
            cwd=self.work,
        )
        self.ram.reload()
        self.fault, self._has_run = "", True
        is_analysed = analyses(self.options) or self.options.report
        run: Callable[[Boot, BinaryIO], int] = self._analyse if is_analysed else self.execute
        return run(boot, io.BytesIO())

    def post(self, kind: int, request: bytes = b"") -> None:
        self.ram.at(self._elf["ant__cl_mailbox"] + MAILBOX.size, len(request))[:] = request
        os.write(self.requests, bytes([kind]))

    def mailbox(self) -> tuple[int, ...]:
        return MAILBOX.unpack(self.ram.at(self._elf["ant__cl_mailbox"], MAILBOX.size))

    def take_printed(self) -> bytes:
        text = (self.work / PRINTED).read_bytes()
        os.truncate(self.work / PRINTED, 0)
        return text

    def _tell_of_fault(self, text: str) -> None:
        self.fault = text.replace("antler: ", f"antler: device {self._device}: ", 1)
        sys.stderr.write(self.fault)

    def _close(self, boot: Boot, console: Console, partial: bool) -> None:
        """`antler opencl` has the last word."""

    def _conclude(self, output: BinaryIO, status: int | None) -> bool:
        if self._analyses:
            self._analyses.records.read_all()
            self._analyses.symbols = Symbols(self.image, self.toolchain, modules=self.ram.modules)
        self._results.add_boot(self.report_settings(), self._summary, self._analyses)
        return False
