"""One run, from options to exit status."""

import contextlib
import dataclasses
import io
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from antler import board, build, catalogue, chip, formats, host, program, runners, tools
from antler.boot import Boot
from antler.console import FAULT, SUMMARY, Console
from antler.errors import Failure
from antler.options import Options, analyses

MIB = 1 << 20
IMAGE_ROOM = 1024 * MIB  # a larger image takes from the heap; untouched RAM costs the host nothing
PROGRAM_HEAP = 4096 * MIB  # for SRC, which cannot say what it needs
SPARE = 32 * MIB
SPARE_A_HART = MIB
QUESTION_SECONDS = 60

# In the work folder. The names are the same in every run, for they pass through the firmware.
INPUT, OUTPUT = "input.arrays", "output.arrays"


class Job:
    """A built image, and a folder to run it in."""

    def __init__(self, options: Options, work: Path, to_run: bool = True) -> None:
        self.options = options
        self.work = work
        self.chip = chip.load(options.chip)
        self.board = board.load(options.board)
        self.runner = runners.load(self.board.runner)
        self.scratch = options.scratch or self.chip.values["cluster.scratch"]
        if to_run:
            self.runner.check_tools(options)
        self.toolchain = tools.toolchain(options.cross_compile)
        self._build()

    def _build(self) -> None:
        options = self.options
        self.model = None if options.timing == "native" else build.model(tools.find(options.qemu))
        if options.program:
            self.image = options.program.absolute()
        else:
            self.firmware = build.firmware(options, only=() if options.src else None)
            self.image = build.image(options, self.firmware, self.work)

    def execute(self, boot: Boot, output: BinaryIO) -> int:
        return self.follow(boot, Console(output, sys.stderr.buffer))

    def follow(self, boot: Boot, console: Console) -> int:
        try:
            status = self.runner.run(boot, console)
            if self.options.runs_a_program and (said := console.kept[SUMMARY].decode()):
                console.say(program.summary(said, boot.harts))
            return status
        finally:
            if fault := console.kept[FAULT].decode(errors="replace"):
                from antler import backtrace

                sys.stderr.write(backtrace.explain(fault, backtrace.Image(boot)))

    def _analyse(self, boot: Boot, output: BinaryIO) -> int:
        """Executes it, with any analyses that were asked for."""
        if not analyses(self.options):
            return self.execute(boot, output)
        from antler.analyses import execute

        return execute(boot, output, self.execute, self.chip.values["clock.mhz"])

    def _boot(self, harts: int, ram: int, arguments: Sequence[str]) -> Boot:
        options = self.options
        return Boot(
            options=options,
            image=self.image,
            toolchain=self.toolchain,
            work=self.work,
            harts=harts,
            ram=min(ram, self.board.most_ram),
            program_arguments=arguments,
            cwd=None if options.runs_a_program else self.work,
            timeout=options.timeout,
        )

    def ask(self, *arguments: str) -> str:
        """Boots the harness on one plain hart, which takes a moment, and returns what it prints."""
        boot = self._boot(1, IMAGE_ROOM + SPARE, arguments)
        boot = dataclasses.replace(boot, timeout=QUESTION_SECONDS)
        answer = io.BytesIO()
        if status := self.execute(boot, answer):
            raise Failure("", status)  # the firmware has said why
        return answer.getvalue().decode()

    def apps(self) -> dict[str, catalogue.App]:
        return catalogue.parse(self.ask("--list"))

    def _file_formats(self) -> tuple[str | None, str | None]:
        """The formats of INPUT and OUTPUT, where given. The harness refuses what is left."""
        options = self.options
        if not options.input and not options.output:
            return None, None
        if options.app == "all" or "," in (options.app or ""):
            raise Failure("INPUT and OUTPUT go with one app at a time")
        app = self.apps().get(options.app or "")
        if not app:
            return None, None
        return app.input if options.input else None, app.output if options.output else None

    def _harness_arguments(self, input_file: str = INPUT, output_file: str = OUTPUT) -> list[str]:
        options = self.options
        words = [f"--app={options.app}", f"--class={options.class_ or 'tiny'}"]
        words += [f"--input={input_file}"] if options.input else []
        words += [f"--output={output_file}"] if options.output else []
        words += ["--spoil"] if options.spoil else []
        for word in options.args:
            if word.startswith("--"):
                raise Failure(f"ARGS: '{word}' is not of the form name=value")
        return [*words, *options.args]

    def _clusters(self) -> int:
        computing = self.options.harts - self.options.io_harts
        return self.options.clusters or -(-computing // self.chip.values["cluster.harts"])

    def _ram(self, heap: int) -> int:
        """Apart from the image."""
        options = self.options
        harts = options.harts * (SPARE_A_HART + (options.stack or 0))
        return (self._clusters() + 1) * self.scratch + harts + heap + SPARE

    def boot(self, arguments: list[str], heap: int) -> Boot:
        options = self.options
        settings = {
            "clusters": options.clusters,
            "cluster-harts": self.chip.values["cluster.harts"],
            "io-harts": options.io_harts,
            "scratch": self.scratch,
            "stack": options.stack,
            "log": options.log,
            "lock-waits": int(options.lock_waits),
            "env": len(options.env),
            "format": options.format,
            "chip": self.chip.name,
            "chip-crc32": self.chip.crc32,
        }
        model_arguments = self.chip.model_arguments() + ["ideal=on"] * (options.timing == "ideal")
        if options.vector:
            model_arguments.append(f"vlen={options.vector}")
        if options.shuffle is not None:
            settings["shuffle"] = options.shuffle + 1
            model_arguments.append(f"shuffle={options.shuffle}")
        ram = options.ram or IMAGE_ROOM + self._ram(heap)
        return dataclasses.replace(
            self._boot(options.harts, ram, [*options.env, *arguments]),
            runtime_arguments=[f"--{name}={value}" for name, value in settings.items() if value],
            model=self.model,
            model_arguments=model_arguments,
        )

    def plan(self) -> int:
        """Has the harness check the job, and returns the DRAM that it needs."""
        heap = int(self.ask("--plan", *self._harness_arguments()))
        room, whose = host.memory(), "this machine has"
        if self.options.ram and self.options.ram < room:
            room, whose = self.options.ram, "RAM is"
        if self.board.most_ram - self._ram(0) < room:
            room, whose = (
                self.board.most_ram - self._ram(0),
                f"BOARD={self.board.name} has room for",
            )
        if heap > room:
            raise Failure(
                f"the job needs {-(-heap // MIB)} MiB of memory; {whose} {room // MIB} MiB"
            )
        return heap

    def prepare(self) -> str | None:
        """Decodes INPUT, checks OUTPUT, and returns the latter's format."""
        input_format, output_format = self._file_formats()
        if output_format and self.options.output:
            formats.check_output(output_format, self.options.output, self.options.input)
        if input_format:
            formats.decode(input_format, self.options.input, self.work / INPUT)
        return output_format

    def run(self, output: BinaryIO, adjust: Callable[[Boot], Boot] = lambda boot: boot) -> int:
        options = self.options
        if options.runs_a_program:
            return self._analyse(adjust(self.boot(list(options.args), PROGRAM_HEAP)), output)
        output_format = self.prepare()
        heap = 0 if self.board.fixed_ram else self.plan()  # the run itself checks the job first
        status = self._analyse(adjust(self.boot(self._harness_arguments(), heap)), output)
        if status == 0 and output_format and options.output and (self.work / OUTPUT).exists():
            formats.encode(output_format, self.work / OUTPUT, options.output)
        return status


@contextlib.contextmanager
def built(options: Options) -> Iterator[Job]:
    chosen = board.load(options.board)
    kind = Job
    # A board with fixed RAM has no host's files either.
    if chosen.runner == "command" or (chosen.fixed_ram and (options.input or options.output)):
        from antler.standalone.job import ImageJob

        kind = ImageJob
    with tempfile.TemporaryDirectory(prefix="antler-") as work:
        yield kind(options, Path(work).absolute())
