"""Chooses the sources of an image that holds only the apps that were asked for."""

import re
from collections.abc import Iterable
from pathlib import Path

from antler import board
from antler.errors import Failure, suggest
from antler.options import Options
from antler.paths import ROOT

APP = re.compile(rb"^\s*ANT_APP\(\s*(\w+)", re.M)
MICROBENCHMARK = re.compile(rb"\.microbenchmark\s*=\s*true")
INCLUDED_FOLDER = re.compile(rb'^#\s*include "(apps/[\w/-]+)/[\w-]+\.h"', re.M)


def _apps_in(sources: Iterable[Path]) -> dict[str, Path]:
    """The file that registers each app, by name."""
    return {name.decode(): file for file in sources for name in APP.findall(file.read_bytes())}


def _with_all_they_include(folders: set[Path]) -> set[Path]:
    """A header stands for its folder."""
    unread = list(folders)
    while unread:
        for file in unread.pop().glob("*.[ch]"):
            named = {ROOT / name.decode() for name in INCLUDED_FOLDER.findall(file.read_bytes())}
            unread += named - folders
            folders = folders | named
    return folders


def app_sources(options: Options) -> list[Path]:
    """The harness, the apps, what they use, and a small printf. Without APP, every app."""
    if options.src:
        return []
    sources = sorted([*ROOT.glob("apps/*/*.c"), *ROOT.glob("apps/*/*/*.c")])
    shipped = _apps_in(sources)
    own_sources = list(options.app_dir.rglob("*.c")) if options.app_dir else []
    own = _apps_in(own_sources)
    known = ["all", *own, *shipped]
    names = options.app.split(",") if options.app else list(shipped)
    for name in names:
        if name not in known:
            raise Failure(f"there is no app '{name}'; {suggest(name, known)}")
    wanted = {
        file
        for name, file in shipped.items()
        if name not in own
        and (name in names or ("all" in names and not MICROBENCHMARK.search(file.read_bytes())))
    }
    # The linker drops the code of another app's folder that is not used, unless it is registered.
    unwanted = set(shipped.values()) - wanted
    folders = {ROOT / "apps/harness", *(file.parent for file in wanted)}
    folders = _with_all_they_include(folders)
    sources = [file for file in sources if file.parent in folders and file not in unwanted]
    if board.load(options.board).vector:
        shipped_folders = sorted({file.parent for file in sources})
        sources += [file for folder in shipped_folders for file in folder.glob("rvv.S")]
    sources += sorted(ROOT.glob("runtime/standalone/small/*.c"))
    return [file.relative_to(ROOT) for file in sources]
