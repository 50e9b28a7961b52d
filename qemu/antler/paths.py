"""Where things are kept. An installation is a copy of the checkout, which is never written to."""

import functools
import os
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path("build")  # both under ROOT, and under build_root()
CACHE = Path(".cache")  # `make clean` keeps it
DOWNLOADS = CACHE / "sources"  # tarballs of GCC and newlib
BOARDS = ROOT / "hal" / "boards"
CHIPS = ROOT / "qemu" / "chips"
SOURCES = ("apps", "boot", "hal", "linker", "qemu", "runtime")
INSTALLED = "installed"  # a file that only an installation has, with a digest of its sources


def version() -> str:
    header = (ROOT / "runtime" / "include" / "antler" / "chip.h").read_text()
    return str(re.findall(r'ANT_VERSION "(.+)"', header)[0])


def is_installed() -> bool:
    return (ROOT / INSTALLED).exists()


def _link(name: Path, target: Path) -> None:
    name.parent.mkdir(parents=True, exist_ok=True)
    if not name.exists():  # missing, or left by an installation that has gone
        draft = name.with_name(f".{name.name}-{os.getpid()}")
        draft.symlink_to(target)
        draft.replace(name)


@functools.cache
def build_root() -> Path:
    """Where building is done: the checkout, or a mirror of it in the user's cache.

    That has links to the sources, so make sees only short names, without spaces.
    """
    if not is_installed():
        return ROOT
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute()
    folder = cache / "antler" / (ROOT / INSTALLED).read_text().strip()
    built = (part for name in ("newlib", "libstdc++") for part in (ROOT / CACHE / name).glob("*"))
    for part in [*(ROOT / name for name in SOURCES), *built, *(ROOT / DOWNLOADS).glob("*.tar.*")]:
        _link(folder / part.relative_to(ROOT), part)
    return folder
