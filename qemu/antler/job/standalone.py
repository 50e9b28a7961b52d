"""A job whose image stands alone, with its options and its input built in."""

import dataclasses
import itertools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from antler.elf.image import Elf
from antler.errors import SOFTWARE, Failure, suggest
from antler.job import catalogue, hosted
from antler.job.link import Linker
from antler.runners.boot import Boot
from antler.runners.frames import FramedConsole

PAGE = 4096
DEFAULT_STACK = 16 << 10

# The image's parts, by the symbols at their ends.
PARTS = {
    "runtime's code": "boot_runtime_end",
    "program's code": "boot_library_start",
    "libraries' code": "boot_code_end",
    "constants and data": "boot_bss_start",
    "zeroed data, boot stack": "boot_image_end",
}


class ImageJob(hosted.Job):
    """Nothing can be asked of the board, so the job is checked against the image's tables."""

    def _build(self) -> None:
        if self.options.program:
            raise Failure("PROGRAM needs boot arguments; for an image that has none, give SRC")
        if self.options.ram:
            raise Failure("RAM does not go with an image: the board's memory.ld gives its size")
        self.model = None
        self._linker = Linker(self.options, self.work)
        self.firmware = self._linker.firmware
        self._draft = self._linker.draft()
        self.image = self._draft.path

    @property
    def base_image(self) -> Path:
        return self._draft.path

    def apps(self) -> dict[str, catalogue.App]:
        return catalogue.read(self._draft)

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
        words = self.expanded(chosen.args)
        if not chosen.src:
            self.prepare()
            self.plan()
            words = self._harness_arguments("-", "-")
        boot = dataclasses.replace(self.boot(words, 0), image=self.work / "antler.elf")
        arrays = self.work / hosted.INPUT if chosen.input else None
        return boot, self._check_room(
            self._linker.finish(boot, arrays, prompt, self._layout_sizes())
        )

    def _layout_sizes(self) -> dict[str, str]:
        """In the firmware's own terms, from runtime/init/layout.h."""
        draft, stack = self._draft, self.options.stack or DEFAULT_STACK
        computing = self.options.harts - self.options.io_harts
        share = self.scratch // -(
            -computing // hosted.cluster_count(self.options, self.chip.values)
        )
        each = f"ant__stacks_fit({stack}, {share}) ? 0 : ant__stack_room({stack})"
        ram = draft["boot_ram_end"] - draft["boot_ram_start"]
        wanted = draft.word(draft["ant__main_stack_size"])
        return {
            "layout_scratch": f"ant__scratch_stride({self.scratch})",
            "layout_stack": each,
            "layout_main": f"GUARD + ant__main_stack({wanted}, {stack}, {ram})" if wanted else each,
        }

    def _check_room(self, elf: Elf) -> dict[str, int]:
        clusters = hosted.cluster_count(self.options, self.chip.values) + bool(
            self.options.io_harts
        )
        scratch = -elf["boot_image_end"] % PAGE + clusters * elf["layout_scratch"]
        stacks = elf["layout_main"] + (self.options.harts - 1) * elf["layout_stack"]
        left = elf["boot_ram_end"] - elf["boot_image_end"]
        if scratch + stacks >= left:
            raise Failure(
                f"the image does not fit BOARD={self.options.board}: it leaves {left:,} bytes of "
                f"RAM, and the scratch and stacks take {scratch + stacks:,}; "
                "lower SCRATCH or STACK, or link less"
            )
        ends = itertools.pairwise(elf[symbol] for symbol in ("boot_image_start", *PARTS.values()))
        sizes = {name: end - start for name, (start, end) in zip(PARTS, ends, strict=True)}
        sizes["constants and data"] -= (
            elf["boot_tls_start"] - elf["boot_data_load"]
        )  # from ROM to RAM
        sizes |= {"scratch": scratch, "stacks outside scratch": stacks}
        return sizes | {"left for the heap": left - scratch - stacks}

    def run(self, output: BinaryIO, adjust: Callable[[Boot], Boot] = lambda boot: boot) -> int:
        boot = adjust(self.link()[0])
        self.image = boot.image
        console = FramedConsole(output, sys.stderr.buffer)
        status = self.follow(boot, console)
        if console.lost:
            raise Failure(f"the UART has lost or damaged {console.lost} of its frames", SOFTWARE)
        if not status and self.options.output:
            console.write_output(self.work, self.options.output)
        return status
