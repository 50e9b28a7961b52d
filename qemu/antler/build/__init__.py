"""Builds the firmware and the chip model."""

import dataclasses
import fcntl
import os
import re
import subprocess
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from antler import tools
from antler.config import board, csr_json
from antler.config.options import Options
from antler.errors import Failure
from antler.paths import BUILD, CACHE, ROOT, build_root, is_installed

# What an outer make, or the user's shell, must not pass into ours.
FOREIGN = {"MAKEFLAGS", "MFLAGS", "GNUMAKEFLAGS", "MAKEFILES", "MAKELEVEL", "MAKEOVERRIDES"}
FOREIGN |= {"CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "CFLAGS", "CPPFLAGS", "LDFLAGS"}

# antler-cc may start our make from a user's, whose CC or LINK_FLAGS is then in the environment.
FOR_MAKE = re.compile(
    r"PATH|HOME|TMPDIR|TERM|LANG|GCC_EXEC_PREFIX|COMPILER_PATH|(LC|LD|CCACHE)_\w+"
)

# Flags for Linux that ask for nothing here: every program gets those libraries, and is one static
# image for the board's processor.
NEEDLESS = re.compile(
    r"-l(pthread|rt|dl|atomic|c|m|stdc\+\+(fs)?|supc\+\+)|-f(pic|pie|PIC|PIE)|-pie|-rdynamic"
    r"|-m(arch|tune|cpu)=native|-m64|-mcmodel=(small|medium|large)"
    r"|.*/\.cache/newlib/[^/]+/lib/lib[cm]\.a"  # from CMake, and perhaps of an earlier build
)
CXX_LIBRARIES = ("-Wl,--whole-archive", "-lantler-cxx", "-Wl,--no-whole-archive", "-lstdc++")


@dataclasses.dataclass(frozen=True)
class Firmware:
    folder: Path
    toolchain: str

    @property
    def image(self) -> Path:
        return self.folder / "antler.elf"

    def flags(self, kind: str) -> list[str]:
        """runtime/firmware.mk's flags to `compile` or `link` with, or its `libraries`."""
        lines = map(str.split, os.fsdecode((self.folder / "settings").read_bytes()).splitlines())
        flags = next(words[1:] for words in lines if words[0] == kind)
        root = self.folder.parents[1]
        for i, flag in enumerate(flags):
            if flag[:2] in ("-B", "-I", "-L", "-T"):
                flags[i] = flag[:2] + str(root / flag[2:])
            elif i and flags[i - 1] == "-isystem":
                flags[i] = str(root / flag)
        return flags

    @property
    def is_bare(self) -> bool:
        """Rather than the host's, which has its own libraries."""
        return "-nostdlib" in self.flags("link")

    @property
    def newlib(self) -> Path:
        """The folder with its include/ and lib/."""
        folders = (Path(flag[2:]) for flag in self.flags("link") if flag.startswith("-L"))
        return next(folder.parent for folder in folders if folder.match(f"{CACHE}/newlib/*/lib"))

    def command(
        self, words: Sequence[str], link: bool, driver: str = "gcc", libstdcxx: Path | None = None
    ) -> list[str]:
        """GCC, for a user's files and flags. Their flags come last, but their folders first."""
        ours = self.flags("compile")
        first_folder = next(i for i, flag in enumerate(ours) if flag.startswith("-I"))
        # As a system's headers, ours draw no warning whatever the dialect.
        folders = [re.sub("^-I", "-isystem", flag) for flag in ours[first_folder:]]
        linking = [
            *self.flags("link"),
            *self.flags("nolibc" if "-nolibc" in words else "libraries"),
        ]
        if self.is_bare:
            kept = (word for word in words if not NEEDLESS.fullmatch(word))
            words = ["-D_REENTRANT" if word == "-pthread" else word for word in kept]
        if libstdcxx:
            folders = ["-isystem", str(libstdcxx / "include"), *folders]
        if libstdcxx and "-nolibc" not in words:
            linking = [f"-L{libstdcxx / 'lib'}", *CXX_LIBRARIES, *linking]
        command = [self.toolchain + driver, *ours[:first_folder], *words, *folders]
        return [*command, *linking] if link else command


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in FOREIGN}


def environment_for_make() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if FOR_MAKE.fullmatch(name)}


def run(command: Sequence[str], what: str, cwd: Path | None = None, **how: Any) -> None:
    how.setdefault("env", environment())
    if subprocess.run(command, cwd=cwd, stdout=sys.stderr, **how).returncode:
        raise Failure(f"{what} did not build")


def make(makefile: str, out: Path, what: str, **variables: object) -> Path:
    root = build_root()
    (root / out).mkdir(parents=True, exist_ok=True)
    settings = [f"{name}={value}" for name, value in {"OUT": out, **variables}.items()]
    jobs = f"-j{len(os.sched_getaffinity(0))}"
    with (root / out / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # If we are killed, make and the compilers keep the lock for as long as they live.
        command = [tools.find("make"), "-srR", jobs, "-f", makefile, *settings]
        run(command, what, root, env=environment_for_make(), pass_fds=[lock.fileno()])
    return root / out


def came_built(out: Path) -> bool:
    return is_installed() and (ROOT / out).is_dir()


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
    if goal in ("all", "parts") and not only and came_built(BUILD / name):
        return Firmware(ROOT / BUILD / name, toolchain)
    folder = make(
        "runtime/firmware.mk",
        BUILD / name,
        "the firmware",
        BOARD=chosen.name,
        BOARD_DIR=chosen.folder,
        SANITIZE=options.sanitize or "",
        VECTOR="1" * chosen.vector,
        CACHE=CACHE,
        CROSS_COMPILE=toolchain,
        TOOLCHAIN_ID=identity,
        PYTHON=sys.executable,
        GOAL=goal,
        PARTS=" ".join(map(str, only or ())),
        **soc,
    )
    return Firmware(folder, toolchain)


def model(qemu: str) -> Path:
    interface = tools.plugin_interface(qemu)
    out = BUILD / f"model-{interface}"
    if came_built(out):
        return ROOT / out / "model.so"
    if not (build_root() / out / "model.so").exists():
        tools.find("cc")
    return (
        make("qemu/model/model.mk", out, "the chip model", PLUGIN_INTERFACE=interface) / "model.so"
    )


def prerequisites(rules: bytes) -> set[Path]:
    """The files that GCC has read, from what it writes for make."""
    words = re.findall(r"(?:\\.|[^\s\\])+", os.fsdecode(rules).replace("$$", "$"))
    return {Path(re.sub(r"\\([ #])", r"\1", word)) for word in words if not word.endswith(":")}
