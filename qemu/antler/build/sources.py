"""The files of Antler's source tree."""

import re
from collections.abc import Sequence
from pathlib import Path

from antler import paths
from antler.errors import Failure
from antler.paths import ROOT, SOURCES

DOT_FILES = (".ci", ".clang-format", ".clang-tidy", ".gitignore", ".ruff.toml")
RELEASED = (*SOURCES, *DOT_FILES, "docs", "tests", "LICENSE", "Makefile", "README.md")
MADE_HERE = re.compile(r"__pycache__|\.egg-info|\.\w+_cache")


def under(tops: Sequence[str]) -> list[Path]:
    """Named from ROOT."""
    found = [file for top in tops for file in (ROOT / top, *(ROOT / top).rglob("*"))]
    names = (file.relative_to(ROOT) for file in found if file.is_file())
    return sorted(name for name in names if not MADE_HERE.search(str(name)))


def check_present(command: str) -> None:
    if paths.is_installed():
        raise Failure(f"{command} needs Antler's source tree, and this is an installation")
