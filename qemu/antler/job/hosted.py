"""A job whose image gets its arguments and its files from the host."""

import dataclasses
import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from antler import build, files, formats, host, runners, tools
from antler.build import program
from antler.config import board, chip, table
from antler.config.chip_rules import Values
from antler.config.options import Options, analyses
from antler.errors import INTERRUPTED, SOFTWARE, TIMED_OUT, Failure
from antler.job import catalogue, closing
from antler.runners.boot import Boot
from antler.runners.console import FAULT, SUMMARY, Console

if TYPE_CHECKING:  # pyelftools is slow to load, and an app's run seldom needs it
    from antler.analysis import Analyses

MIB = 1 << 20
IMAGE_ROOM = 1024 * MIB  # a larger image takes from the heap; untouched RAM costs the host nothing
PROGRAM_HEAP = 4096 * MIB  # for SRC, which cannot say what it needs
SPARE = 32 * MIB
SPARE_A_HART = MIB
UNLIMITED = 1 << 62
QUESTION_SECONDS = 60

# In the work folder. The names are the same in every run, for they pass through the firmware.
INPUT, OUTPUT = "input.arrays", "output.arrays"


def _is_stop(ending: Failure | SystemExit) -> bool:
    """By TIMEOUT or Ctrl-C."""
    return ending.status == TIMED_OUT if isinstance(ending, Failure) else ending.code == INTERRUPTED


def cluster_count(options: Options, values: Values) -> int:
    return options.clusters or -(-(options.harts - options.io_harts) // values["cluster.harts"])


def runtime_ram(options: Options, chosen: chip.Chip, has_stacks: bool = True) -> int:
    """Apart from the image and the heap."""
    scratch: int = options.scratch or chosen.values["cluster.scratch"]
    harts = options.harts * (SPARE_A_HART + (options.stack or 0) * has_stacks)
    return (cluster_count(options, chosen.values) + 1) * scratch + harts + SPARE


class Job:
    """A built image, and a folder to run it in."""

    def __init__(
        self,
        options: Options,
        work: Path,
        to_run: bool = True,
        chosen_chip: chip.Chip | None = None,
    ) -> None:
        self.options = options
        self.work = work
        self._summary: closing.Summary | None = None  # these two are of the latest boot
        self._analyses: Analyses | None = None
        self.chip = chosen_chip or chip.load(options.chip, options.set)
        self.board = board.load(options.board)
        self.runner = runners.load(options.board)
        self.scratch = options.scratch or self.chip.values["cluster.scratch"]
        if to_run:
            self.runner.check_tools(options)
        self.toolchain = tools.toolchain(options.cross_compile)
        self.linux_program: Path | None = None
        self._build()
        if (options.src or options.app_dir) and (options.trace or options.output or options.report):
            included = program.included_files(options, self.firmware)
            table.check_files(options, more_inputs=(("#include", file) for file in included))

    def _build(self) -> None:
        options = self.options
        self.model = None if options.timing == "native" else build.model(tools.find(options.qemu))
        if options.program and options.runs_on_linux:
            self.image = build.firmware(options, goal="linux").folder / "linux/antler.elf"
            self.linux_program = options.program.absolute()
        elif options.program:
            self.image = options.program.absolute()
        else:
            self.firmware = build.firmware(options, only=() if options.src else None)
            self.image = program.image(options, self.firmware, self.work)

    @property
    def base_image(self) -> Path:
        """Without a run's options, and so the same before the run and after it."""
        return self.image

    def execute(self, boot: Boot, output: BinaryIO) -> int:
        return self.follow(boot, Console(output, sys.stderr.buffer))

    def follow(self, boot: Boot, console: Console) -> int:
        try:
            status = self.runner.run(boot, console)
            if status:
                files.check_space(self.work)
            self._summary = closing.parse(console.kept[SUMMARY].decode())
            self._close(boot, console, partial=False)
            return status
        except (Failure, SystemExit) as ending:
            if isinstance(ending, Failure):
                files.check_space(self.work)
            if _is_stop(ending):
                self._close(boot, console, partial=True)
            raise
        finally:
            if fault := console.kept[FAULT].decode(errors="replace"):
                from antler.elf import backtrace
                from antler.elf.loaded import Image

                image = Image(boot.image, boot.toolchain, boot.linux_program, boot.modules)
                self._tell_of_fault(backtrace.explain(fault, image))

    def _tell_of_fault(self, text: str) -> None:
        sys.stderr.write(text)

    def _close(self, boot: Boot, console: Console, partial: bool) -> None:
        found = self._analyses.records if self._analyses else None
        if found:
            found.read_all()
        summary = self._summary
        if partial and found and found.program:
            summary = closing.Summary(found.program.cycles, found.program.instructions)
        if summary and self.options.runs_a_program:
            options = dataclasses.replace(self.options, harts=boot.harts)
            console.say(closing.line(summary, options, found, partial))

    def check_program(self) -> None:
        """Refuses a REGION that the program does not have, without running it."""
        from antler.analysis import region, symbols

        region.choose(self.options, symbols.Symbols(self.image, self.toolchain, self.linux_program))

    def _analyse(self, boot: Boot, output: BinaryIO) -> int:
        """Executes it, with any analyses and reports that were asked for."""
        options = self.options
        asked = analyses(options) or options.wants_report or options.fast_forward
        self._summary = self._analyses = None
        if boot.model and (asked or (options.runs_a_program and not boot.debugging)):
            from antler.analysis import Analyses

            self._analyses = Analyses(boot)
        try:
            if self._analyses:
                status = self._analyses.execute(output, self.execute)
            else:
                status = self.execute(boot, output)
        except (Failure, SystemExit) as ending:
            if _is_stop(ending):
                self._conclude(output, None)
            raise
        has_findings = self._conclude(output, status)
        return status or SOFTWARE * has_findings

    def report_settings(self) -> dict[str, Any]:
        from antler.job import report

        words = map(self.expanded, (self.options.args, self.options.env))
        given = report.settings(self.options, self.chip, *words)
        return given | {"board": self.board.name, "scratch": self.scratch}

    def _conclude(self, output: BinaryIO, status: int | None) -> bool:
        """Gives out what was measured, and returns whether CHECK has found anything. There is no
        status if the run was stopped."""
        options, megahertz = self.options, self.chip.values["clock.mhz"]
        if options.wants_report:
            from antler.job import report

            given = self.report_settings()
            report.deliver(
                report.reports(given, self._summary, self._analyses, megahertz), options, output
            )
        if self._analyses:
            self._analyses.conclude(output, status, megahertz)
        return bool(self._analyses and self._analyses.print_check())

    def _ram_under_ulimit(self, harts: int) -> int:
        space, ram_within = host.address_space(), self.runner.CAPABILITIES.ram_within
        if not space or not ram_within:
            return UNLIMITED
        return ram_within(harts, space, self.chip.values) // MIB * MIB

    def _check_ulimit(self, harts: int, ram: int) -> None:
        if (short := ram - self._ram_under_ulimit(harts)) > 0:
            raise Failure(
                f"under a limit of {(host.address_space() or 0) // MIB} MiB of address space, "
                f"the machine is {-(-short // MIB)} MiB short of RAM; raise `ulimit -v` and "
                "`ulimit -d`, or ask for fewer HARTS or a smaller job"
            )

    def _boot(self, harts: int, ram: int, arguments: Sequence[str]) -> Boot:
        options = self.options
        return Boot(
            options=options,
            image=self.image,
            toolchain=self.toolchain,
            work=self.work,
            harts=harts,
            ram=min(ram, self.board.most_ram, self._ram_under_ulimit(harts)),
            program_arguments=arguments,
            cwd=None if options.runs_a_program else self.work,
            timeout=options.timeout,
            linux_program=self.linux_program,
        )

    def ask(self, *arguments: str) -> str:
        """Boots the harness on one plain hart, which takes a moment, and returns what it prints."""
        self._check_ulimit(1, SPARE)
        boot = self._boot(1, IMAGE_ROOM + SPARE, arguments)
        boot = dataclasses.replace(boot, timeout=QUESTION_SECONDS)
        answer = io.BytesIO()
        if status := self.execute(boot, answer):
            raise Failure("", status)  # the firmware has said why
        return answer.getvalue().decode(errors="replace")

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

    def expanded(self, words: Sequence[str]) -> list[str]:
        """ARGS or ENV, as the program gets them."""
        computing = self.options.harts - self.options.io_harts
        return [word.replace("{harts}", str(computing)) for word in words]

    def _harness_arguments(self, input_file: str = INPUT, output_file: str = OUTPUT) -> list[str]:
        options = self.options
        words = [f"--app={options.app}", f"--class={options.class_ or 'tiny'}"]
        words += [f"--input={input_file}"] if options.input else []
        words += [f"--output={output_file}"] if options.output else []
        words += ["--spoil"] if options.spoil else []
        words += [f"--spoil-seed={options.spoil_seed}"] if options.spoil_seed else []
        for word in options.args:
            if word.startswith("--"):
                raise Failure(f"ARGS: '{word}' is not of the form name=value")
        return [*words, *self.expanded(options.args)]

    def _ram(self, heap: int) -> int:
        """Apart from the image."""
        return runtime_ram(self.options, self.chip, has_stacks=not self.linux_program) + heap

    def boot(self, arguments: list[str], heap: int) -> Boot:
        options = self.options
        settings = {
            "clusters": options.clusters,
            "cluster-harts": self.chip.values["cluster.harts"],
            "io-harts": options.io_harts,
            "scratch": self.scratch,
            "stack": None if self.linux_program else options.stack,  # that has stacks of its own
            "log": options.log,
            "lock-waits": int(options.lock_waits),
            "env": len(options.env),
            "format": options.format,
            "chip": self.chip.name,
            "chip-crc32": self.chip.crc32,
            "set": " ".join(options.set),
        }
        model_arguments = self.chip.model_arguments() + ["ideal=on"] * (options.timing == "ideal")
        if options.vector:
            model_arguments.append(f"vlen={options.vector}")
        if options.time_slice is not None:
            settings["time-slice"] = options.time_slice + 1
        if options.shuffle is not None:
            settings["shuffle"] = options.shuffle + 1
            model_arguments.append(f"shuffle={options.shuffle}")
        ram = options.ram or IMAGE_ROOM + self._ram(heap)
        return dataclasses.replace(
            self._boot(options.harts, ram, [*self.expanded(options.env), *arguments]),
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
        self._check_ulimit(self.options.harts, self.options.ram or self._ram(heap))
        return heap

    def prepare(self) -> str | None:
        """Decodes INPUT, checks OUTPUT, and returns the latter's format."""
        input_format, output_format = self._file_formats()
        if output_format and self.options.output:
            formats.check_output(output_format, self.options.output)
        if input_format:
            formats.decode(
                input_format,
                self.options.input,
                self.work / INPUT,
                header=self.options.input_header,
                columns=self.options.input_columns,
                levels=self.options.input_levels,
            )
        return output_format

    def _program_boot(self) -> Boot:
        self._check_ulimit(self.options.harts, self.options.ram or self._ram(0))
        boot = self.boot(self.expanded(self.options.args), PROGRAM_HEAP)
        if boot.ram == self._ram_under_ulimit(boot.harts) and not self.options.ram:
            print(f"antler: `ulimit` leaves the program {boot.ram // MIB} MiB", file=sys.stderr)
        return boot

    def run(self, output: BinaryIO, adjust: Callable[[Boot], Boot] = lambda boot: boot) -> int:
        options = self.options
        if options.runs_a_program:
            return self._analyse(adjust(self._program_boot()), output)
        output_format = self.prepare()
        heap = 0 if self.board.fixed_ram else self.plan()  # the run itself checks the job first
        status = self._analyse(adjust(self.boot(self._harness_arguments(), heap)), output)
        if status == 0 and output_format and options.output and (self.work / OUTPUT).exists():
            formats.encode(output_format, self.work / OUTPUT, options.output)
        return status
