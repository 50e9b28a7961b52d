"""A job whose image stands alone, and `antler image`."""

import dataclasses
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

from antler import board, catalogue, job, options
from antler.boot import Boot
from antler.errors import SOFTWARE, Failure, suggest
from antler.files import replacing
from antler.standalone.elf import Elf
from antler.standalone.frames import FramedConsole
from antler.standalone.link import Linker

SUFFIXES = (".elf", ".bin", ".hex")
PAGE = 4096
MAIN_STACK_PART = 4  # of RAM, at most
USUAL_STACK = 16 << 10
OPTIONS = (*options.FIELDS, "OUT", "PROMPT")


class ImageJob(job.Job):
    """Nothing can be asked of the board, so the job is checked against the image's tables."""

    def _build(self) -> None:
        if self.options.program:
            raise Failure("PROGRAM needs boot arguments; for an image that has none, give SRC")
        if self.options.ram:
            raise Failure("RAM does not go with an image: the board's memory.ld gives its size")
        self.model = None
        self._linker = Linker(self.options, self.work)
        self.firmware = self._linker.firmware
        self.image = self._linker.draft()

    def apps(self) -> dict[str, catalogue.App]:
        return Elf(self.image).apps()

    def plan(self) -> int:
        """Checks names. Values, and whether the data fits, are for the board to check."""
        chosen = self.options
        if not chosen.app:
            return 0
        names = chosen.app.split(",")
        apps = [a for a in self.apps().values() if a.app in names or "all" in names]
        known = [entry["parameter"] for app in apps for entry in app.parameters]
        for name, equals, _ in (word.partition("=") for word in chosen.args):
            if not equals:
                raise Failure(f"ARGS: '{name}' is not of the form name=value")
            if name not in known:
                advice = suggest(name, known) if known else "the app takes none"
                raise Failure(f"unknown parameter '{name}'; {advice}")
        for app in apps:
            if chosen.input and not app.input:
                raise Failure(f"{app.app}: it takes no INPUT")
            if chosen.output and not app.output:
                raise Failure(f"{app.app}: it has no OUTPUT")
        return 0

    def link(self, prompt: bool = False) -> tuple[Boot, dict[str, int]]:
        """Returns how to boot the finished image, and what takes how much of RAM."""
        chosen = self.options
        words = list(chosen.args)
        if not chosen.src:
            self.prepare()
            self.plan()
            words = self._harness_arguments("-", "-")
        boot = dataclasses.replace(self.boot(words, 0), image=self.work / "antler.elf")
        elf = self._linker.finish(boot, self.work / job.INPUT if chosen.input else None, prompt)
        return boot, self._check_room(elf)

    def _check_room(self, elf: Elf) -> dict[str, int]:
        """runtime/core/layout.c has the last word."""
        clusters = self._clusters() + bool(self.options.io_harts)
        stride = -(-self.scratch // PAGE) * PAGE | PAGE
        scratch = -elf["boot_image_end"] % PAGE + clusters * stride
        stacks = self._stacks_in_dram(elf)
        left = elf["boot_ram_end"] - elf["boot_image_end"]
        if scratch + stacks >= left:
            raise Failure(
                f"the image does not fit BOARD={self.options.board}: it leaves {left:,} bytes of "
                f"RAM, and the scratch and stacks take {scratch + stacks:,}; "
                "lower SCRATCH or STACK, or link less"
            )
        rest = {"scratch": scratch, "stacks outside scratch": stacks}
        return elf.sizes() | rest | {"left for the heap": left - scratch - stacks}

    def _stacks_in_dram(self, elf: Elf) -> int:
        stack = self.options.stack or USUAL_STACK
        computing = self.options.harts - self.options.io_harts
        each = 0 if stack <= self.scratch // -(-computing // self._clusters()) // 2 else stack
        ram = elf["boot_ram_end"] - elf["boot_image_start"]
        mains = min(elf.value("ant__main_stack_size"), ram // MAIN_STACK_PART)
        return each * (self.options.harts - 1) + (max(mains, stack) if mains else each)

    def run(self, output: BinaryIO, adjust: Callable[[Boot], Boot] = lambda boot: boot) -> int:
        boot = adjust(self.link()[0])
        console = FramedConsole(output, sys.stderr.buffer)
        status = self.follow(boot, console)
        if console.lost:
            raise Failure(f"the UART has lost or damaged {console.lost} of its frames", SOFTWARE)
        if not status and self.options.output:
            console.write_output(self.work, self.options.output)
        return status


def summary(sizes: dict[str, int]) -> str:
    rows = sizes | {"RAM": sum(sizes.values())}
    return "\n".join(f"{name:<24}{size:>14,}" for name, size in rows.items())


def read_request(given: dict[str, str]) -> tuple[options.Options, Path, bool]:
    """The options, OUT and PROMPT."""
    out = options.path(given.pop("OUT", "image"))
    prompt = options.parse_value("PROMPT", given.pop("PROMPT", "0"), options.flag)
    if given.setdefault("TIMING", "native") != "native":
        raise Failure("an image runs without the chip model, so TIMING can only be native")
    chosen = options.parse(given if "SRC" in given else {"FORMAT": "json"} | given)
    options.check_for_run(chosen)
    if prompt and chosen.src:
        raise Failure("PROMPT goes with APP, not with SRC")
    if chosen.output and chosen.format != "json":
        raise Failure("OUTPUT comes back through `antler report`, which needs FORMAT=json")
    if board.load(chosen.board).runner == "process":
        raise Failure(f"BOARD={chosen.board} runs programs, and has no image to load")
    if out.exists() and not out.is_dir():
        raise Failure(f"OUT={out}: it is not a folder")
    return chosen, out, prompt


def main(arguments: Sequence[str]) -> int:
    chosen, out, prompt = read_request(options.read_words(arguments, OPTIONS))
    with tempfile.TemporaryDirectory(prefix="antler-") as work:
        boot, sizes = ImageJob(chosen, Path(work).absolute(), to_run=False).link(prompt)
        out.mkdir(parents=True, exist_ok=True)
        for file in map(boot.image.with_suffix, SUFFIXES):
            with replacing(out / file.name) as draft:
                shutil.copyfile(file, draft)
        print(f"{out / 'antler.elf'}, .bin and .hex, to load at {Elf(boot.image).start:#x}")
    print(summary(sizes))
    return 0
