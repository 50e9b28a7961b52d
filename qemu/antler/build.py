"""Builds the firmware, the chip model, and users' programs."""

import dataclasses
import fcntl
import os
import subprocess
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path

from antler import board, csr_json, tools
from antler.errors import Failure
from antler.options import Options
from antler.paths import BUILD, CACHE, ROOT, is_installed, workshop

# What an outer make, or the user's shell, must not pass into ours.
FOREIGN = {"MAKEFLAGS", "MFLAGS", "GNUMAKEFLAGS", "MAKEFILES", "MAKELEVEL", "MAKEOVERRIDES"}
FOREIGN |= {"CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "CFLAGS", "CPPFLAGS", "LDFLAGS"}

# On bare metal, what these would bring is in the libraries that every program gets.
BUILT_IN = {"-pthread", "-lpthread", "-lrt", "-ldl", "-latomic", "-lc", "-lm", "-lstdc++"}
CXX_SPECS = ROOT / "runtime" / "libc" / "c++.specs"


@dataclasses.dataclass(frozen=True)
class Firmware:
    folder: Path
    toolchain: str

    @property
    def image(self) -> Path:
        return self.folder / "antler.elf"

    def flags(self, kind: str) -> list[str]:
        """runtime/firmware.mk's flags to `compile` or `link` with, or its `libraries`."""
        lines = (line.split() for line in (self.folder / "settings").read_text().splitlines())
        flags = next(words[1:] for words in lines if words[0] == kind)
        root = self.folder.parents[1]
        for i, flag in enumerate(flags):
            if flag[:2] in ("-B", "-I", "-L", "-T"):
                flags[i] = flag[:2] + str(root / flag[2:])
            elif i and flags[i - 1] == "-isystem":
                flags[i] = str(root / flag)
        return flags

    def command(self, words: Sequence[str], link: bool, driver: str = "gcc") -> list[str]:
        """GCC, for a user's files and flags. Their flags come last, but their folders first."""
        ours = self.flags("compile")
        folders = next(i for i, flag in enumerate(ours) if flag.startswith("-I"))
        if "-nostdlib" in self.flags("link"):
            words = [f"-specs={CXX_SPECS}", *(word for word in words if word not in BUILT_IN)]
        command = [self.toolchain + driver, *ours[:folders], *words, *ours[folders:]]
        libraries = self.flags("nolibc" if "-nolibc" in words else "libraries")
        return [*command, *self.flags("link"), *libraries] if link else command


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in FOREIGN}


def run(command: Sequence[str], what: str, cwd: Path | None = None) -> None:
    if subprocess.run(command, cwd=cwd, env=environment(), stdout=sys.stderr).returncode:
        raise Failure(f"{what} did not build")


def _make(makefile: str, out: Path, what: str, **variables: object) -> Path:
    if is_installed() and (ROOT / out).is_dir():
        return ROOT / out
    root = workshop()
    (root / out).mkdir(parents=True, exist_ok=True)
    settings = [f"{name}={value}" for name, value in {"OUT": out, **variables}.items()]
    jobs = f"-j{len(os.sched_getaffinity(0))}"
    with (root / out / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run([tools.find("make"), "-srR", jobs, "-f", makefile, *settings], what, root)
    return root / out


def _digest(*parts: object) -> str:
    return f"{zlib.crc32(os.fsencode(' '.join(map(str, parts)))):08x}"


def firmware(options: Options, only: Sequence[Path] | None = None, goal: str = "") -> Firmware:
    """With `only`, there is no benchmark image, and just those of the apps' sources are built.

    `goal` is another of runtime/firmware.mk's.
    """
    if not goal:
        goal = "nolibc" if "-nolibc" in options.cflags else "all" if only is None else "parts"
    chosen = board.load(options.board)
    toolchain = tools.toolchain(options.cross_compile)
    compiler = Path(toolchain + "gcc").resolve()
    identity = _digest(toolchain, compiler, compiler.stat().st_size)
    soc = csr_json.read(options.csr).variables() if options.csr else {}
    variant = _digest(identity, chosen.folder, *soc.values())
    name = "-".join(filter(None, [chosen.name, options.sanitize, variant]))
    folder = _make(
        "runtime/firmware.mk",
        BUILD / name,
        "the firmware",
        BOARD=chosen.name,
        BOARD_DIR=chosen.folder,
        SANITIZE=options.sanitize or "",
        CACHE=CACHE,
        CROSS_COMPILE=toolchain,
        TOOLCHAIN_ID=identity,
        GOAL=goal,
        PARTS=" ".join(map(str, only or ())),
        **soc,
    )
    return Firmware(folder, toolchain)


def model(qemu: str) -> Path:
    interface = tools.plugin_interface(qemu)
    out = BUILD / f"model-{interface}"
    if not (ROOT / out / "model.so").exists():
        tools.find("cc")
    return (
        _make("qemu/model/model.mk", out, "the chip model", PLUGIN_INTERFACE=interface) / "model.so"
    )


def link_command(
    base: Firmware, inputs: Sequence[str], cflags: Sequence[str], image: Path
) -> list[str]:
    return base.command(["-O2", "-g", *inputs, *cflags, "-o", str(image)], link=True)


def own_sources(options: Options) -> list[str]:
    """SRC's files, or APP_DIR's."""
    if not options.app_dir:
        return [str(file.absolute()) for file in options.src]
    sources = sorted(str(file) for file in options.app_dir.absolute().rglob("*.c"))
    if not sources:
        raise Failure(f"APP_DIR={options.app_dir}: the folder has no .c file")
    return sources


def image(options: Options, base: Firmware, work: Path) -> Path:
    """The image to boot: the benchmark image, with APP_DIR's apps if any, or SRC's program."""
    if not (inputs := own_sources(options)):
        return base.image
    if not options.src:
        inputs += ["-Wl,--whole-archive", "-lapps", "-Wl,--no-whole-archive"]
    run(link_command(base, inputs, options.cflags, work / "program.elf"), "the program")
    return work / "program.elf"
