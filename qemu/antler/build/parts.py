"""Builds only the sources that an image of a few apps needs.

An app's folder has its name, and the app.c there registers it.
"""

from collections.abc import Iterable
from pathlib import Path

from antler import build
from antler.config import board
from antler.config.options import Options
from antler.paths import ROOT

HARNESS = Path("apps/harness")
SMALL_PRINTF = Path("runtime/libc/small")
REGISTRATION = "app.c"
MICROBENCHMARKS = ("apps/micro", "apps/selftest")


def _files(folder: Path, *patterns: str) -> list[Path]:
    return sorted(
        file.relative_to(ROOT) for each in patterns for file in (ROOT / folder).glob(each)
    )


def shipped_apps() -> dict[str, Path]:
    """Their folders, by name."""
    files = _files(Path("apps"), f"*/{REGISTRATION}", f"*/*/{REGISTRATION}")
    return {file.parent.name: file.parent for file in files}


def workloads() -> list[str]:
    """What APP=all stands for."""
    apps = shipped_apps().items()
    return [name for name, folder in apps if not any(map(folder.is_relative_to, MICROBENCHMARKS))]


def objects(options: Options, apps: Iterable[str]) -> tuple[build.Firmware, list[Path]]:
    """Of the harness, those apps, every folder whose headers they include, and a small printf."""
    shipped = shipped_apps()
    wanted = {HARNESS, *(shipped[name] for name in apps)}
    patterns = ["*.c", "rvv.S"] if board.load(options.board).vector else ["*.c"]
    folders = set(wanted)
    while True:
        # The linker drops what another app's folder has for itself, unless that app is registered.
        sources = [
            file
            for pattern in patterns
            for folder in sorted(folders)
            for file in _files(folder, pattern)
            if folder in wanted or file.name != REGISTRATION
        ] + _files(SMALL_PRINTF, "*.c")
        firmware = build.firmware(options, sources)
        rules = b"".join((firmware.folder / f.with_suffix(".d")).read_bytes() for f in sources)
        used = {file.parent for file in build.prerequisites(rules) if file.parts[0] == "apps"}
        if not any(_files(folder, "*.c") for folder in used - folders):
            return firmware, [firmware.folder / file.with_suffix(".o") for file in sources]
        folders |= used
