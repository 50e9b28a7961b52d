"""`antler install`."""

import compileall
import dataclasses
import fcntl
import hashlib
import importlib.metadata
import os
import re
import shutil
import sys
import sysconfig
import tempfile
import tomllib
import venv
from collections.abc import Iterator, Sequence
from pathlib import Path

from antler import build, files, paths, tools
from antler.build import libstdcxx, sources
from antler.config import board, options, table, values
from antler.errors import Failure
from antler.job import request
from antler.opencl import tools as opencl
from antler.paths import CACHE, DOWNLOADS, INSTALLED, ROOT, SOURCES

COMMANDS = sorted({file.name for file in ROOT.glob("qemu/bin/antler*")} - {"antler-binutils"})
DRAFT = ".antler-install-"
TOOLCHAIN_FILE = Path("share/antler/toolchain.cmake")  # under PREFIX
ICD_FILE = Path("etc/OpenCL/vendors/antler.icd")  # the ICD loader reads that folder under /
SYSTEM_PREFIXES = Path("/usr"), Path("/usr/local")
TOOLCHAIN_SOURCE = ROOT / "qemu" / TOOLCHAIN_FILE


@dataclasses.dataclass(frozen=True)
class InstallOptions:
    prefix: Path = table.option(Path("/usr/local"), values.path, "where it goes")
    destdir: str = table.option("", str, "a folder to put before PREFIX")
    board: str = table.option("", str, "shipped boards to install ready built, with commas")


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target, follow_symlinks=False)


def _packages(boards: Sequence[str]) -> Iterator[importlib.metadata.Distribution]:
    """What the command imports, and what that does."""
    project = tomllib.loads((ROOT / "qemu" / "pyproject.toml").read_text())["project"]
    wanted, seen = list(project["dependencies"]), set()
    for board_name in ("vexriscv", "rocket"):
        wanted += project["optional-dependencies"][board_name] * (board_name in boards)
    for requirement in wanted:
        name = re.split(r"[^\w.-]", requirement)[0]
        if name not in seen and not re.search(r"\bextra\s*==", requirement):
            seen.add(name)
            for package in importlib.metadata.distributions(name=name):
                wanted += package.requires or []
                yield package


def _copy_python(home: Path, boards: Sequence[str]) -> None:
    """Makes an environment from the checkout's, so nothing is downloaded."""
    if sys.prefix == sys.base_prefix:
        print(
            "antler: there is no Python environment to install, so INPUT, OUTPUT, plots and "
            "backtraces will need the system's packages; `make setup install` brings one",
            file=sys.stderr,
        )
        return
    folder = home / CACHE / "venv"
    venv.create(folder, symlinks=True)
    library = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    for package in _packages(boards):
        for file in package.files or []:
            source = Path(file.locate())
            if ".." not in file.parts and source.exists():
                _copy(source, library / file)


def _copy_products(home: Path, boards: Sequence[str]) -> None:
    products: list[Path] = []
    for name in boards:
        firmware = build.firmware(request.parse({"BOARD": name}))
        products += (file for file in firmware.folder.iterdir() if file.is_file())
        if firmware.is_bare:
            # Without the C++ library, the installation builds it when a program first needs it.
            for library in filter(Path.is_dir, (firmware.newlib, libstdcxx.prefix_of(firmware))):
                shutil.copytree(library, home / library.relative_to(ROOT), dirs_exist_ok=True)
    products += (ROOT / DOWNLOADS).glob("*.tar.*")
    products.append(build.model(tools.find(options.Options.qemu)))
    if not opencl.missing():
        products += [opencl.icd(), *(opencl.compiler() / name for name in opencl.COMPILER_FILES)]
    for file in products:
        _copy(file, home / file.relative_to(ROOT))


def _fill(home: Path, boards: Sequence[str]) -> None:
    _copy_products(home, boards)
    digest = hashlib.sha256()
    for name in sources.under([*SOURCES, "docs", "LICENSE", "README.md"]):
        if ROOT / name != TOOLCHAIN_SOURCE:
            _copy(ROOT / name, home / name)
            digest.update(bytes(name) + (ROOT / name).read_bytes())
    compileall.compile_dir(home / "qemu" / "antler", quiet=1, stripdir=str(home))
    _copy_python(home, boards)
    (home / INSTALLED).write_text(f"{paths.version()}-{digest.hexdigest()[:16]}\n")


def _boards(names: str) -> list[str]:
    """Always the default one. Others would be built at their first use."""
    wanted = list(dict.fromkeys(filter(None, [options.Options.board, *names.split(",")])))
    for name in wanted:
        if board.load(name).folder.is_absolute():
            raise Failure(f"BOARD={name}: only shipped boards are installed; name it at each run")
    return wanted


def _link_target(command: str) -> Path:
    return Path("../lib/antler/qemu/bin", command)


def _check_prefix(prefix: Path, home: Path) -> None:
    if os.path.lexists(home) and not (home / INSTALLED).exists():
        raise Failure(f"PREFIX: {home} is there already, and is not an installation of Antler")
    if any(prefix.is_relative_to(ROOT / name) for name in sources.RELEASED):
        raise Failure(f"PREFIX={prefix}: that is among Antler's sources")
    if ROOT.is_relative_to(home.resolve()):
        raise Failure(f"PREFIX={prefix}: this checkout lies in {home}, which would be replaced")
    if ":" in str(prefix):
        raise Failure(f"PREFIX={prefix}: a search path cannot name a folder with a colon")
    for link in (prefix / "bin" / name for name in COMMANDS):
        if not (link.is_symlink() and link.readlink() == _link_target(link.name)):
            files.check_ours("PREFIX", link, lambda file: file.resolve().match("qemu/bin/antler*"))
    files.check_ours("PREFIX", prefix / TOOLCHAIN_FILE, lambda f: "ANTLER_PREFIX" in f.read_text())


def _icd_file(own: InstallOptions, prefix: Path) -> Path:
    system = values.path(own.destdir + "/") / ICD_FILE
    may_write = own.destdir or os.access("/etc", os.W_OK)
    return system if own.prefix in SYSTEM_PREFIXES and may_write else prefix / ICD_FILE


def _register_icd(own: InstallOptions, prefix: Path) -> None:
    if opencl.missing():
        print("antler: OpenCL is not registered; `make setup install` brings it", file=sys.stderr)
        return
    file = _icd_file(own, prefix)
    file.parent.mkdir(parents=True, exist_ok=True)
    library = own.prefix.absolute() / "lib/antler" / opencl.OUT / opencl.LIBRARY
    with files.replacing(file) as draft:
        draft.write_bytes(bytes(library) + b"\n")
    if file.is_relative_to(prefix):
        advice = f"for OpenCL programs to find the chip, set OCL_ICD_VENDORS={file.parent}"
        print(f"antler: {advice}, or copy {file.name} to /{ICD_FILE.parent}", file=sys.stderr)


def _replace(home: Path, boards: Sequence[str]) -> None:
    """An earlier installation stays whole until this one is."""
    for abandoned in home.parent.glob(f"{DRAFT}*"):  # by an install that was killed
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=DRAFT, dir=home.parent) as work:
        _fill(Path(work, "new"), boards)
        if home.exists():
            home.rename(Path(work, "old"))
        Path(work, "new").rename(home)


def main(arguments: Sequence[str]) -> int:
    own = table.parse(InstallOptions, table.read("install", arguments, InstallOptions))
    sources.check_present("install")
    prefix = values.path(own.destdir + str(own.prefix.absolute())).resolve()
    home = prefix / "lib" / "antler"
    _check_prefix(prefix, home)
    files.check_ours("PREFIX", _icd_file(own, prefix), lambda f: opencl.LIBRARY in f.read_text())
    boards = _boards(own.board)
    for folder in (home.parent, prefix / "bin", (prefix / TOOLCHAIN_FILE).parent):
        folder.mkdir(parents=True, exist_ok=True)

    fcntl.flock(os.open(home.parent, os.O_RDONLY), fcntl.LOCK_EX)  # until the command ends
    with files.writing(home):
        _replace(home, boards)
    for name in COMMANDS:
        (prefix / "bin" / name).unlink(missing_ok=True)
        (prefix / "bin" / name).symlink_to(_link_target(name))
    with files.replacing(prefix / TOOLCHAIN_FILE) as draft:
        shutil.copyfile(TOOLCHAIN_SOURCE, draft)
    _register_icd(own, prefix)
    print(f"antler: installed antler and its toolchain in {prefix / 'bin'}", file=sys.stderr)
    return 0
