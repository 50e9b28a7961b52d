"""The options: one table, from which come parsing, checking and help."""

import dataclasses
import itertools
import math
import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from antler import board, csr_json, program
from antler.errors import Failure, suggest
from antler.files import check_writable

MOST_HARTS = 512
CLASSES = ("test", "tiny", "small", "default", "large", "huge")
SANITIZERS = ("thread", "address", "undefined")
ANALYSES = ("trace", "profile", "characterize", "isolate")
UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}

Parser = Callable[[str], Any]


def whole(least: int, most: int) -> Parser:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", text) or not least <= int(text) <= most:
            raise ValueError(f"it must be a whole number from {least} to {most}")
        return int(text)

    return parse


def _bytes_in(text: str) -> int | None:
    match = re.fullmatch(r"([0-9]{1,18})([KMG]?)", text.upper())
    return int(match[1]) * UNITS[match[2]] if match else None


def size(least: str, most: str) -> Parser:
    def parse(text: str) -> int:
        value = _bytes_in(text)
        if value is None or not (_bytes_in(least) or 0) <= value <= (_bytes_in(most) or 0):
            raise ValueError(f"it must be a number of bytes from {least} to {most}")
        return value

    return parse


def one_of(*choices: str) -> Parser:
    def parse(text: str) -> str:
        if text not in choices:
            raise ValueError("choose from: " + ", ".join(choices))
        return text

    return parse


def flag(text: str) -> bool:
    return bool(one_of("0", "1")(text) == "1")


def vector_bits(text: str) -> int:
    return int(one_of("128", "256", "512", "1024")(text))


def seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not 0 < float(text) < math.inf:
        raise ValueError("it must be a positive number of seconds")
    return float(text)


def path(text: str) -> Path:
    return Path(text).expanduser() if text.startswith("~/") else Path(text)


def folder(text: str) -> Path:
    if not path(text).is_dir():
        raise ValueError("there is no such folder")
    return path(text)


def files(split: Callable[[str], list[str]]) -> Parser:
    """A list of files. Text that names one file as it stands is not split."""

    def parse(text: str) -> tuple[Path, ...]:
        paths = (path(text),) if path(text).exists() else tuple(map(path, split(text)))
        for each in paths:
            if not each.exists() or each.is_dir():
                problem = "is a folder" if each.is_dir() else "does not exist"
                raise ValueError(f"{each if len(paths) > 1 else 'the file'} {problem}")
        return paths

    return parse


def words(text: str) -> tuple[str, ...]:
    return tuple(shlex.split(text))


def variables(text: str) -> tuple[str, ...]:
    """The last value of a name counts, as in a shell."""
    for word in words(text):
        if not re.match(r"[^=]+=", word):
            raise ValueError(f"'{word}' is not of the form NAME=value")
    return tuple({word.partition("=")[0]: word for word in words(text)}.values())


def commas(text: str) -> list[str]:
    return text.split(",")


def option(default: Any, parse: Parser, help_text: str) -> Any:
    return dataclasses.field(default=default, metadata={"parse": parse, "help": help_text})


@dataclasses.dataclass(frozen=True)
class Options:
    app: str | None = option(None, str, "an app's name, names with commas, or all")
    app_dir: Path | None = option(None, folder, "a folder of your own apps")
    src: tuple[Path, ...] = option((), files(shlex.split), "your own C or C++ files, with a main")
    program: Path | None = option(None, path, "a program that antler-cc has linked")
    cflags: tuple[str, ...] = option((), words, "flags for SRC or APP_DIR, after -O2 -g")
    args: tuple[str, ...] = option((), words, "an app's name=value parameters, or SRC's argv")
    env: tuple[str, ...] = option((), variables, "NAME=value words, for getenv()")
    class_: str | None = option(None, one_of(*CLASSES), f"{', '.join(CLASSES)} (tiny)")
    input: tuple[Path, ...] = option((), files(commas), "your file, instead of generated input")
    output: Path | None = option(None, path, "where the app's product goes")
    format: str = option("text", one_of("text", "json", "csv"), "text, json or csv")
    harts: int = option(64, whole(1, MOST_HARTS), f"1 to {MOST_HARTS}, in total")
    clusters: int | None = option(None, whole(1, MOST_HARTS), "compute clusters (of 16 harts)")
    io_harts: int = option(0, whole(0, MOST_HARTS - 1), "harts set aside to run main")
    scratch: int | None = option(None, size("1", "1G"), "bytes a cluster (2M)")
    stack: int | None = option(None, size("2K", "1G"), "bytes a hart (16K)")
    ram: int | None = option(None, size("4M", "64G"), "bytes in all (sized from the job)")
    board: str = option(
        "virt", str, "virt, virt-sbi, virt32, host, vexriscv, litex-smp, or a folder"
    )
    csr: Path | None = option(None, path, "the SoC's csr.json, for litex-smp")
    timing: str = option("chip", one_of("chip", "ideal", "native"), "chip, ideal or native")
    chip: str = option("default", str, "vexriscv, xeon-phi, or a TOML file of parameters")
    vector: int | None = option(None, vector_bits, "128, 256, 512 or 1024 bits a register (none)")
    shuffle: int | None = option(None, whole(0, 10**9), "a seed that perturbs the harts' order")
    sanitize: str | None = option(None, one_of(*SANITIZERS), f"{', '.join(SANITIZERS)}; on host")
    log: int = option(0, whole(0, 9), "the highest level of ant_log() to print")
    lock_waits: bool = option(False, flag, "1 reports the cycles waited for named locks")
    trace: Path | None = option(None, path, "a file for a Perfetto timeline")
    profile: bool = option(False, flag, "1 shows cycles by function, contention and traffic")
    characterize: bool = option(False, flag, "1 shows instruction mix, working set and sharing")
    isolate: bool = option(False, flag, "1 stops a hart that touches bulk data outside its cluster")
    timeout: float | None = option(None, seconds, "seconds of host time (none)")
    spoil: bool = option(False, flag, "1 damages the output, to see the check fail")
    cross_compile: str = option("riscv64-unknown-elf-", str, "the toolchain's prefix")
    qemu: str = option("qemu-system-riscv64", str, "the emulator")
    sbi: str | None = option(None, str, "the firmware under virt-sbi (Debian's OpenSBI)")

    @property
    def runs_a_program(self) -> bool:
        return bool(self.src or self.program)


def public_name(field: str) -> str:
    return field.rstrip("_").upper()


FIELDS = {public_name(field.name): field for field in dataclasses.fields(Options)}


def read_words(arguments: Sequence[str], known: Iterable[str]) -> dict[str, str]:
    """Reads `--name value` and `--name=value`. An empty value is as good as none."""
    given = {}
    known = list(known)
    rest = iter(arguments)
    for word in rest:
        if not word.startswith("--"):
            raise Failure(f"'{word}' is not an option: write --name value")
        typed, equals, value = word[2:].partition("=")
        name = typed.replace("-", "_").upper()
        if name not in known:
            raise Failure(f"unknown option {name}; {suggest(name, known)}")
        following = value if equals else next(rest, None)
        if following is None:
            raise Failure(f"--{typed} needs a value")
        given[name] = following
    return {name: value for name, value in given.items() if value}


def read_run(arguments: Sequence[str], extra: Sequence[str] = ()) -> dict[str, str]:
    """The same, for `[PROGRAM] options [-- ARGS]` and for `options -- PROGRAM ARGS`."""
    named, bare, rest = [], [], iter(arguments)
    for word in rest:
        if word == "--":
            break
        if not word.startswith("--"):
            bare.append(word)
        else:
            named += [word, *itertools.islice(rest, "=" not in word)]
    given, argv = read_words(named, [*FIELDS, *extra]), list(rest)
    if not {"APP", "SRC", "PROGRAM"} & set(given) and (bare or argv):
        given["PROGRAM"] = (bare or argv).pop(0)
    if bare:
        raise Failure(f"'{bare[0]}' is not an option: write --name value, and arguments after --")
    if argv:
        given["ARGS"] = f"{given.get('ARGS', '')} {shlex.join(argv)}"
    return given


def parse_value(name: str, text: str, parser: Parser) -> Any:
    try:
        return parser(text)
    except (ValueError, OSError) as error:
        raise Failure(f"{name}={text}: {error}") from None


def _with_its_board(given: dict[str, str]) -> dict[str, str]:
    file = given["PROGRAM"]
    its = parse_value("PROGRAM", file, lambda text: program.board_of(path(text)))
    if board.load(given.get("BOARD", its)).name != its:
        raise Failure(f"PROGRAM={file}: it was linked for {its}, not for BOARD={given['BOARD']}")
    return {"BOARD": its} | given


def parse(given: dict[str, str]) -> Options:
    given = _with_its_board(given) if "PROGRAM" in given else given
    if "BOARD" not in given and (stand_in := board.stand_in(given.get("CHIP", ""))):
        given = given | {"BOARD": stand_in}
    chosen = board.load(given.get("BOARD", Options.board))
    for name in chosen.defaults.keys() - FIELDS.keys():
        raise Failure(f"{chosen.folder}/board.toml: unknown option {name}; {suggest(name, FIELDS)}")
    defaults = dict(chosen.defaults)
    if "SRC" in given or "PROGRAM" in given:
        defaults.pop("CLASS", None)
    if "CSR" in given:
        defaults["HARTS"] = str(csr_json.read(path(given["CSR"])).harts)
    given = defaults | given
    return Options(
        **{
            FIELDS[name].name: parse_value(name, text, FIELDS[name].metadata["parse"])
            for name, text in given.items()
        }
    )


def analyses(options: Options) -> list[str]:
    return [name for name in ANALYSES if getattr(options, name)]


def _check_board(options: Options) -> None:
    chosen = board.load(options.board)
    where = f"BOARD={options.board}"
    if options.harts > chosen.most_harts:
        why = f": {chosen.why_most_harts}" if chosen.why_most_harts else ""
        raise Failure(f"HARTS={options.harts}: {where} takes {chosen.most_harts} at most{why}")
    if options.ram and options.ram > chosen.most_ram:
        raise Failure(f"RAM: {where} takes {chosen.most_ram >> 20}M at most")
    if options.timing != "native" and chosen.runner != "qemu":
        raise Failure(f"TIMING={options.timing}: {where} has no chip model, and runs only native")
    if options.vector and not (chosen.vector and chosen.runner == "qemu"):
        why = "finds its own vector unit" if chosen.vector else "has no vector unit"
        raise Failure(f"VECTOR={options.vector}: {where} {why}; use BOARD=virt or virt-sbi")
    modelled = ["shuffle"] * (options.shuffle is not None) + analyses(options)
    if modelled and options.timing == "native":
        name = public_name(modelled[0])
        raise Failure(f"{name} needs the chip model: TIMING=chip or ideal, on a QEMU board")
    if options.chip != Options.chip and (stand_in := board.stand_in(chosen.name)):
        raise Failure(f"CHIP: {where} is not modelled; BOARD={stand_in} is")
    if options.csr and chosen.runner != "litex":
        raise Failure("CSR goes with BOARD=litex-smp")
    if options.csr and options.harts > (cores := csr_json.read(options.csr).harts):
        raise Failure(f"HARTS={options.harts}: the SoC of {options.csr} has {cores}")
    if options.sanitize and chosen.runner != "process":
        raise Failure("SANITIZE goes with BOARD=host")


def check_for_run(options: Options) -> None:
    """Refuses options that do not go together."""
    if sum(map(bool, (options.app, options.src, options.program))) != 1:
        raise Failure(
            "give either APP or SRC, as in APP=fast, or a PROGRAM; `make list` names the apps"
        )
    for name in ("APP_DIR", "CLASS", "INPUT", "OUTPUT", "SPOIL") if options.runs_a_program else ():
        if getattr(options, FIELDS[name].name):
            raise Failure(f"{name} goes with APP, not with SRC or PROGRAM")
    if options.cflags and not (options.src or options.app_dir):
        raise Failure("CFLAGS goes with SRC or APP_DIR")
    if "-nolibc" in options.cflags and (options.app or options.board == "host"):
        raise Failure("CFLAGS=-nolibc goes with SRC, on a RISC-V board")
    if options.io_harts >= options.harts:
        raise Failure(
            f"IO_HARTS={options.io_harts} leaves none of HARTS={options.harts} to compute"
        )
    _check_board(options)
    if options.trace:
        given = [*options.input, *options.src, *filter(None, [options.program])]
        check_writable("TRACE", options.trace, given)
    computing = options.harts - options.io_harts
    if options.clusters and options.clusters > computing:
        raise Failure(
            f"CLUSTERS={options.clusters}: more clusters than the {computing} compute harts"
        )


def describe() -> str:
    lines = []
    for name, field in FIELDS.items():
        default = f" ({field.default})" if field.default else ""
        lines.append(f"  {name:<15}{field.metadata['help']}{default}")
    return "\n".join(lines)
