"""The options of a run."""

import dataclasses
import functools
import os
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from antler.config import board, csr_json, table, values
from antler.config.table import Given, InSweep, option
from antler.config.values import flag, one_of, path, size, whole, words
from antler.errors import Failure, suggest
from antler.paths import CHIPS, ROOT

MAX_HARTS = 512
LINUX_BOARD = "virt"
CLASSES = ("test", "tiny", "small", "default", "large", "huge")
SANITIZERS = ("thread", "address", "undefined")
ANALYSES = ("trace", "profile", "characterize", "isolate", "stats", "check")
SOURCE_SUFFIXES = (".c", ".h", ".S", ".mk", ".ld", ".toml")

ONE, UNRECORDED, REFUSED = InSweep.ONE, InSweep.UNRECORDED, InSweep.REFUSED


def one_file(name: str | Path) -> list[Path]:
    return [path(str(name))]


def _sources_in(top: Path) -> Iterable[Path]:
    return (file for file in top.rglob("*") if file.suffix in SOURCE_SUFFIXES)


def _board_files(name: str) -> Iterable[Path]:
    return _sources_in(ROOT / board.load(name).folder)


def _chip_files(name: str) -> list[Path]:
    presets = {file.stem: file for file in CHIPS.glob("*.toml")}
    return [presets["default"], presets.get(name, path(name))]


def _files_among(given: Sequence[str]) -> list[Path]:
    """Words that name a file, alone or as in NAME=FILE, -TFILE and @FILE."""
    names = [*given, *(word.partition("=")[2] for word in given)]
    names += [word[2:] if word[0] == "-" else word[1:] for word in given if word[:1] in ("-", "@")]
    return [Path(name) for name in names if os.path.isfile(name)]


@dataclasses.dataclass(frozen=True)
class Options:
    # fmt: off
    app: str | None = option(None, str, "an app's name, names with commas, or all")
    app_dir: Path | None = option(None, values.folder, "a folder of your own apps",
        sweep=ONE, reads=_sources_in)
    src: tuple[Path, ...] = option((), values.file_list(shlex.split),
        "your own C or C++ files, with a main", sweep=ONE, reads=list)
    program: Path | None = option(None, path, "a program from antler-cc, or a static one for Linux",
        reads=one_file)
    cflags: tuple[str, ...] = option((), words, "flags for SRC or APP_DIR, after -O2 -g",
        sweep=ONE, reads=_files_among)
    args: tuple[str, ...] = option((), words, "an app's name=value parameters, or SRC's argv",
        sweep=ONE, reads=_files_among)
    env: tuple[str, ...] = option((), values.variables, "NAME=value words, for getenv()",
        sweep=ONE, reads=_files_among)
    stdin: Path | None = option(None, values.readable, "a file for a program's standard input",
        sweep=ONE, reads=one_file)
    class_: str | None = option(None, one_of(*CLASSES), f"{', '.join(CLASSES)} (tiny)")
    input: tuple[Path, ...] = option((), values.file_list(values.commas),
        "your file, instead of generated input", sweep=ONE, reads=list)
    input_header: int | None = option(None, whole(0, 100), "rows above a table's data (detected)")
    input_columns: tuple[str, ...] = option((), values.column_spans,
        "a table's columns to read: 2,4-6", sweep=ONE)
    input_levels: tuple[float, float] | None = option(None, values.black_and_white,
        "an image's black and white: 0:4095 (detected)")
    output: Path | None = option(None, path, "where the app's product goes",
        sweep=REFUSED, writes=True)
    format: str = option("text", one_of("text", "json", "csv"), "text, json or csv", sweep=REFUSED)
    harts: int = option(64, whole(1, MAX_HARTS), f"1 to {MAX_HARTS}, in total")
    clusters: int | None = option(None, whole(1, MAX_HARTS), "compute clusters (of 16 harts)")
    io_harts: int = option(0, whole(0, MAX_HARTS - 1), "harts set aside to run main")
    scratch: int | None = option(None, size("1", "1G"), "bytes a cluster (2M)")
    stack: int | None = option(None, size("2K", "1G"), "bytes a hart (16K)")
    ram: int | None = option(None, size("4M", "64G"), "bytes in all (sized from the job)")
    board: str = option("virt", str,
        "virt, virt-sbi, virt32, host, vexriscv, rocket, litex-smp, or a folder",
        reads=_board_files)
    csr: Path | None = option(None, path, "the SoC's csr.json, for litex-smp or rocket",
        sweep=REFUSED, reads=one_file)
    timing: str = option("chip", one_of("chip", "ideal", "native"), "chip, ideal or native")
    chip: str = option("default", str, "tiled, xeon-phi, rocket, vexriscv, or a TOML file",
        reads=_chip_files)
    set: tuple[str, ...] = option((), values.settings,
        "section.key=value words that override the chip", sweep=ONE)
    vector: int | None = option(None, values.vector_bits,
        "128, 256, 512 or 1024 bits a register (none)")
    shuffle: int | None = option(None, whole(0, 10**9), "a seed that perturbs the harts' order")
    time_slice: int | None = option(None, values.time_slice,
        "cycles before a pthread gives way; 0 for never (1 ms)")
    sanitize: str | None = option(None, one_of(*SANITIZERS), f"{', '.join(SANITIZERS)}; on host")
    log: int = option(0, whole(0, 9), "the highest level of ant_log() to print")
    lock_waits: bool = option(False, flag, "1 reports the cycles waited for named locks")
    region: str | None = option(None, str,
        "what a program's report covers: all, parallel or a function", sweep=ONE)
    fast_forward: bool = option(False, flag, "1 runs what is outside it without the memory model")
    report: Path | None = option(None, path, "a file for a program's reports",
        sweep=REFUSED, writes=True)
    trace: Path | None = option(None, path, "a file for a Perfetto timeline",
        sweep=REFUSED, writes=True)
    profile: bool = option(False, flag, "1 shows cycles and misses by function, and contention")
    stats: bool = option(False, flag, "1 shows each hart's and each link's counters")
    characterize: bool = option(False, flag, "1 shows instruction mix, working set and sharing")
    isolate: bool = option(False, flag, "1 stops a hart that touches bulk data outside its cluster")
    check: tuple[str, ...] = option((), values.checks, "race, memory or leaks, with commas",
        sweep=REFUSED)
    timeout: float | None = option(None, values.seconds, "seconds of host time (none)",
        sweep=UNRECORDED)
    spoil: bool = option(False, flag, "1 damages the output, to see the check fail")
    spoil_seed: int | None = option(None, whole(1, 10**9), "damages the element that a seed picks")
    cross_compile: str = option("riscv64-unknown-elf-", str, "the toolchain's prefix",
        sweep=UNRECORDED)
    qemu: str = option("qemu-system-riscv64", str, "the emulator", sweep=UNRECORDED, reads=one_file)
    sbi: str | None = option(None, str, "the firmware under virt-sbi (Debian's OpenSBI)",
        sweep=UNRECORDED, reads=one_file)
    # fmt: on

    @property
    def runs_a_program(self) -> bool:
        return bool(self.src or self.program)

    @functools.cached_property
    def runs_on_linux(self) -> bool:
        from antler.elf import program

        return self.program is not None and program.board_of(self.program) is None

    @property
    def wants_report(self) -> bool:
        """Of a program, beyond those that it prints for its marked regions."""
        return bool(self.region or self.report)


FIELDS = table.options_of(Options)


def read_run(command: str, arguments: Sequence[str], *tables: Any) -> Given:
    """Reads `[PROGRAM] options [-- ARGS]`, or `options -- PROGRAM ARGS`."""
    given, others = table.split(command, arguments, Options, *tables)
    end = [*others, "--"].index("--")
    bare, argv = others[:end], others[end + 1 :]
    if not {"APP", "SRC", "PROGRAM"} & set(given) and (bare or argv):
        given["PROGRAM"] = (bare or argv).pop(0)
    if bare:
        raise Failure(f"'{bare[0]}' is not an option: write --name value, and arguments after --")
    if argv:
        given["ARGS"] = f"{given.get('ARGS', '')} {shlex.join(argv)}"
    return given


def _with_its_board(given: Given) -> Given:
    from antler.elf import program  # pyelftools is slow to load

    file = given["PROGRAM"]
    its = table.parse_value("PROGRAM", file, lambda text: program.board_of(path(text)))
    needed = its or LINUX_BOARD
    if board.load(given.get("BOARD", needed)).name != needed:
        why = (
            f"it was linked for {its}, not for"
            if its
            else f"Linux programs run on {needed}, not on"
        )
        raise Failure(f"PROGRAM={file}: {why} BOARD={given['BOARD']}")
    return {"BOARD": needed} | given


def parse(given: Given) -> Options:
    """With the board's defaults."""
    given = _with_its_board(given) if "PROGRAM" in given else given
    if "BOARD" not in given and (stand_in := board.stand_in(given.get("CHIP", ""))):
        given = given | {"BOARD": stand_in}
    if "CSR" in given and (stock := board.stock_soc(given.get("BOARD", ""))):
        given = given | {"BOARD": stock}
    chosen = board.load(given.get("BOARD", Options.board))
    for name in chosen.defaults.keys() - FIELDS.keys():
        raise Failure(f"{chosen.folder}/board.toml: unknown option {name}; {suggest(name, FIELDS)}")
    defaults = dict(chosen.defaults)
    if "SRC" in given or "PROGRAM" in given:
        defaults.pop("CLASS", None)
    if "CSR" in given:
        defaults["HARTS"] = str(csr_json.read(path(given["CSR"])).harts)
    return table.parse(Options, defaults | given)


def analyses(options: Options) -> list[str]:
    return [name for name in ANALYSES if getattr(options, name)]
