"""`antler dist`. The same sources give the same bytes, whoever packs them and whenever."""

import contextlib
import dataclasses
import gzip
import itertools
import subprocess
import tarfile
from collections.abc import Sequence
from pathlib import Path

from antler import paths, tools
from antler.build import sources
from antler.config import table, values
from antler.errors import Failure
from antler.files import replacing
from antler.paths import BUILD, ROOT

NAME = f"antler-{paths.version()}"
ARCHIVE = f"{NAME}.tar.gz"
RELEASE_TIME = 1_577_836_800  # any fixed one would do, but tar warns of 0


def _is_archive(file: Path) -> bool:
    with contextlib.suppress(tarfile.TarError, EOFError), tarfile.open(file) as archive:
        return any(entry.mtime == RELEASE_TIME for entry in itertools.islice(archive, 1))
    return False


@dataclasses.dataclass(frozen=True)
class DistOptions:
    out: Path = table.option(
        ROOT / BUILD, values.path, "the folder to write", fills={ARCHIVE: _is_archive}
    )


def _released_files() -> list[Path]:
    files = sources.under(sources.RELEASED)
    if not (ROOT / ".git").exists():
        return files
    listing = subprocess.run(
        [tools.find("git"), "ls-files", "-z"], cwd=ROOT, stdout=subprocess.PIPE
    )
    if listing.returncode:
        raise Failure("git did not say which files belong to Antler")
    tracked = set(listing.stdout.split(b"\0"))
    return [file for file in files if bytes(file) in tracked]


def main(arguments: Sequence[str]) -> int:
    own = table.parse(DistOptions, table.read("dist", arguments, DistOptions))
    sources.check_present("dist")
    released = _released_files()
    table.check_files(own, more_inputs=(("a source", ROOT / file) for file in released))
    own.out.mkdir(parents=True, exist_ok=True)
    with (
        replacing(own.out / ARCHIVE) as draft,
        draft.open("wb") as raw,
        gzip.GzipFile("", "wb", fileobj=raw, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT) as archive,
    ):
        for file in released:
            status = (ROOT / file).stat()
            entry = tarfile.TarInfo(f"{NAME}/{file}")
            entry.size, entry.mtime = status.st_size, RELEASE_TIME
            entry.mode = 0o755 if status.st_mode & 0o100 else 0o644
            with (ROOT / file).open("rb") as content:
                archive.addfile(entry, content)
    print(own.out / ARCHIVE)
    return 0
