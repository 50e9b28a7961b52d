"""What each run of a program has printed and written, kept in a folder of its own."""

import itertools
import json
import os
import re
import shutil
from pathlib import Path

from antler import files
from antler.errors import Failure
from antler.sweep import run
from antler.sweep.run import Run

RUNS = "runs"  # in the sweep's folder
STDOUT, STDERR, WRITTEN = "stdout.txt", "stderr.txt", "files"
MANIFEST = ".antler-files"  # a digest of each file, by which we know a folder that is all ours
DRAFT = ".antler-draft"
LONGEST_NAME = 120


def name_of(planned: Run) -> str:
    """It depends on no other run, so a longer sweep finds the folder where it was."""
    asked = planned.settings
    plain = ("APP", "SRC", "PROGRAM", "HARTS", "CFLAGS", "STDIN", "REGION", "FAST_FORWARD")
    words = [asked["APP"], f"harts={asked['HARTS']}"]
    words += (f"{name.lower()}={asked[name]}" for name in asked if name not in plain)
    text = re.sub(r"[^\w.=+-]+", "_", "_".join(words), flags=re.ASCII).lstrip(".-=")
    return f"{text[:LONGEST_NAME].rstrip('_')}_{planned.id[:6]}"


def _manifest(folder: Path) -> str:
    found = (file for file in sorted(folder.rglob("*")) if file != folder / MANIFEST)
    return json.dumps(
        {str(f.relative_to(folder)): f.is_file() and run.digest_files([f]) for f in found}
    )


def _is_ours(folder: Path) -> bool:
    try:
        return not folder.is_symlink() and (folder / MANIFEST).read_text() == _manifest(folder)
    except (OSError, ValueError):
        return False


def check(out: Path) -> None:
    if os.path.lexists(out / RUNS) and not (out / RUNS).is_dir():
        raise Failure(f"OUT: {out / RUNS} is in the way; move it, or choose another OUT")


def keep(out: Path, name: str, gathered: Path) -> str:
    """Moves that folder into `out`, and returns its place there.

    It replaces the output of an earlier try, unless someone has changed that.
    """
    names = itertools.chain([name], (f"{name}.{n}" for n in itertools.count(2)))
    places = (out / RUNS / each for each in names)
    place = next(each for each in places if not os.path.lexists(each) or _is_ours(each))
    draft = out / RUNS / DRAFT
    with files.writing(place):
        (gathered / MANIFEST).write_text(_manifest(gathered))
        place.parent.mkdir(exist_ok=True)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.move(gathered, draft)
        shutil.rmtree(place, ignore_errors=True)
        draft.rename(place)
    return str(place.relative_to(out))
