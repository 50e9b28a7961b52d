"""`make install` and `make dist`."""

import compileall
import gzip
import hashlib
import importlib.metadata
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import venv
from collections.abc import Iterator, Sequence
from pathlib import Path

from antler import board, build, options, paths, tools
from antler.errors import Failure
from antler.files import replacing
from antler.paths import CACHE, INSTALLED, ROOT, SOURCES

DOT_FILES = (".ci", ".clang-format", ".clang-tidy", ".gitignore", ".ruff.toml")
RELEASED = (*SOURCES, *DOT_FILES, "docs", "tests", "LICENSE", "Makefile", "README.md")
MADE_HERE = re.compile(r"__pycache__|\.egg-info|\.\w+_cache")
COMMANDS = ("antler", "antler-cc", "antler-c++")
TOOLCHAIN_FILE = Path("share/antler/toolchain.cmake")  # under qemu/, and under PREFIX
RELEASE_TIME = 1_577_836_800  # any fixed one would do, but tar warns of 0


def _files(tops: Sequence[str]) -> list[Path]:
    """Under ROOT."""
    found = [file for top in tops for file in (ROOT / top, *(ROOT / top).rglob("*"))]
    names = (file.relative_to(ROOT) for file in found if file.is_file())
    return sorted(name for name in names if not MADE_HERE.search(str(name)))


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target, follow_symlinks=False)


def _packages(boards: Sequence[str]) -> Iterator[importlib.metadata.Distribution]:
    """What the command imports, and what that does."""
    project = tomllib.loads((ROOT / "qemu" / "pyproject.toml").read_text())["project"]
    wanted, seen = list(project["dependencies"]), set()
    wanted += project["optional-dependencies"]["vexriscv"] * ("vexriscv" in boards)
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
        firmware = build.firmware(options.parse({"BOARD": name}))
        products += (file for file in firmware.folder.iterdir() if file.is_file())
        for flag in firmware.flags("link"):
            if flag.startswith(f"-L{ROOT / CACHE}"):  # newlib's lib/
                shutil.copytree(
                    Path(flag[2:]).parent,
                    home / Path(flag[2:]).parent.relative_to(ROOT),
                    dirs_exist_ok=True,
                )
    products.append(build.model(tools.find(options.Options.qemu)))
    for file in products:
        _copy(file, home / file.relative_to(ROOT))


def _fill(home: Path, boards: Sequence[str]) -> None:
    _copy_products(home, boards)
    digest = hashlib.sha256()
    for name in _files([*SOURCES, "docs", "LICENSE", "README.md"]):
        if name != "qemu" / TOOLCHAIN_FILE:
            _copy(ROOT / name, home / name)
            digest.update(bytes(name) + (ROOT / name).read_bytes())
    compileall.compile_dir(home / "qemu" / "antler", quiet=1, stripdir=str(home))
    _copy_python(home, boards)
    (home / INSTALLED).write_text(f"{paths.version()}-{digest.hexdigest()[:16]}\n")


def _from_a_checkout(command: str) -> None:
    if paths.is_installed():
        raise Failure(f"{command} needs Antler's source tree, and this is an installation")


def _boards(names: str) -> list[str]:
    """Always the default one. Others would be built at their first use."""
    wanted = list(dict.fromkeys(filter(None, [options.Options.board, *names.split(",")])))
    for name in wanted:
        if board.load(name).folder.is_absolute():
            raise Failure(f"BOARD={name}: only shipped boards are installed; name it at each run")
    return wanted


def install(arguments: Sequence[str]) -> int:
    _from_a_checkout("install")
    given = options.read_words(arguments, ["PREFIX", "DESTDIR", "BOARD"])
    prefix = options.path(given.get("PREFIX", "/usr/local")).absolute()
    prefix = options.path(given.get("DESTDIR", "") + str(prefix)).resolve()
    home = prefix / "lib" / "antler"
    if home.exists() and not (home / INSTALLED).exists():
        raise Failure(f"PREFIX: {home} is there already, and is not an installation of Antler")
    if any(prefix.is_relative_to(ROOT / name) for name in RELEASED):
        raise Failure(f"PREFIX={prefix}: that is among Antler's sources")
    if ":" in str(prefix):
        raise Failure(f"PREFIX={prefix}: a search path cannot name a folder with a colon")
    boards = _boards(given.get("BOARD", ""))
    for folder in (home.parent, prefix / "bin", (prefix / TOOLCHAIN_FILE).parent):
        folder.mkdir(parents=True, exist_ok=True)

    # An earlier installation stays whole until this one is.
    with tempfile.TemporaryDirectory(prefix=".antler-", dir=home.parent) as work:
        _fill(Path(work, "new"), boards)
        if home.exists():
            home.rename(Path(work, "old"))
        Path(work, "new").rename(home)
    for name in COMMANDS:
        (prefix / "bin" / name).unlink(missing_ok=True)
        (prefix / "bin" / name).symlink_to(f"../lib/antler/qemu/bin/{name}")
    shutil.copyfile(ROOT / "qemu" / TOOLCHAIN_FILE, prefix / TOOLCHAIN_FILE)
    print(f"antler: installed {', '.join(COMMANDS)} in {prefix / 'bin'}", file=sys.stderr)
    return 0


def _released_files() -> list[Path]:
    files = _files(RELEASED)
    if not (ROOT / ".git").exists():
        return files
    listing = subprocess.run(
        [tools.find("git"), "ls-files", "-z"], cwd=ROOT, stdout=subprocess.PIPE
    )
    if listing.returncode:
        raise Failure("git did not say which files belong to Antler")
    tracked = set(listing.stdout.split(b"\0"))
    return [file for file in files if bytes(file) in tracked]


def dist(arguments: Sequence[str]) -> int:
    """The same sources give the same bytes, whoever packs them and whenever."""
    _from_a_checkout("dist")
    out = options.path(options.read_words(arguments, ["OUT"]).get("OUT", str(ROOT / paths.BUILD)))
    name = f"antler-{paths.version()}"
    out.mkdir(parents=True, exist_ok=True)
    with (
        replacing(out / f"{name}.tar.gz") as draft,
        draft.open("wb") as raw,
        gzip.GzipFile("", "wb", fileobj=raw, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT) as archive,
    ):
        for file in _released_files():
            status = (ROOT / file).stat()
            entry = tarfile.TarInfo(f"{name}/{file}")
            entry.size, entry.mtime = status.st_size, RELEASE_TIME
            entry.mode = 0o755 if status.st_mode & 0o100 else 0o644
            with (ROOT / file).open("rb") as content:
                archive.addfile(entry, content)
    print(out / f"{name}.tar.gz")
    return 0
