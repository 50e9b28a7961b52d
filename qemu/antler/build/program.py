"""Builds users' programs and apps."""

import itertools
import subprocess
from collections.abc import Sequence
from pathlib import Path

from antler.build import Firmware, cxx, environment, libstdcxx, prerequisites, run
from antler.config import board
from antler.config.options import Options
from antler.errors import Failure
from antler.paths import ROOT

WITHOUT_EXCEPTIONS = f"-specs={ROOT / 'runtime/libc/minimal/cxx.specs'}"


def command(firmware: Firmware, words: Sequence[str], link: bool, driver: str = "gcc") -> list[str]:
    """GCC, with the C++ library if the words need it. After a link, call `finish`."""
    has_input = any(word == "-" or word[:1] != "-" for word in words)
    if not ((driver == "g++" and has_input) or cxx.compiles(words) or (link and cxx.links(words))):
        return firmware.command(words, link, driver)
    if not firmware.is_bare:
        return [*firmware.command(words, link, driver), *["-lstdc++"] * link]
    if "-nolibc" in words:
        words = [WITHOUT_EXCEPTIONS, *words]
    return firmware.command(words, link, driver, libstdcxx.folder(firmware))


def needs_finishing(linking: Sequence[str]) -> bool:
    return "-lantler-cxx" in linking


def finish(linking: Sequence[str]) -> None:
    """Does what the linker could not, after that command has succeeded."""
    image = Path("a.out")
    for word, after in itertools.pairwise(linking):
        image = Path(word[2:] or after) if word.startswith("-o") else image
    if needs_finishing(linking) and image.is_file() and "-###" not in linking:
        from antler.elf import fde_index

        fde_index.write(image)


def link_command(
    base: Firmware, inputs: Sequence[str], cflags: Sequence[str], image: Path
) -> list[str]:
    return command(base, ["-O2", "-g", *inputs, *cflags, "-o", str(image)], link=True)


def own_sources(options: Options) -> list[str]:
    """SRC's files, or APP_DIR's."""
    if not options.app_dir:
        return [str(file.absolute()) for file in options.src]
    sources = sorted(str(file) for file in options.app_dir.absolute().rglob("*.c"))
    if not sources:
        raise Failure(f"APP_DIR={options.app_dir}: the folder has no .c file")
    if board.load(options.board).vector:
        sources += sorted(str(file) for file in options.app_dir.absolute().rglob("rvv.S"))
    return sources


def included_files(options: Options, base: Firmware) -> set[Path]:
    """All that SRC or APP_DIR includes, apart from the system's headers and ours."""
    words = [*own_sources(options), *options.cflags, "-MM", "-MF", "-"]
    done = subprocess.run(command(base, words, link=False), env=environment(), capture_output=True)
    return prerequisites(done.stdout)


def image(options: Options, base: Firmware, work: Path) -> Path:
    """The image to boot: the benchmark image, with APP_DIR's apps if any, or SRC's program."""
    if not (inputs := own_sources(options)):
        return base.image
    if not options.src:
        inputs += ["-Wl,--whole-archive", "-lapps", "-Wl,--no-whole-archive"]
    linking = link_command(base, inputs, options.cflags, work / "program.elf")
    run(linking, "the program")
    finish(linking)
    return work / "program.elf"
