"""A working folder for each run of a program, with copies of the files that it may read.

Runs that go side by side then share no file, and none can write over the user's. The copies travel
as one archive, in which each has its absolute path, so that `../data` means what it meant.
"""

import contextlib
import dataclasses
import os
import tarfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from antler.files import temporary_folder


def _entry(name: str) -> tarfile.TarInfo:
    return tarfile.TarInfo(os.path.relpath(name, "/"))  # dated 1970, as `written` expects


def pack(archive: Path, folders: Iterable[str], files: Mapping[str, Path]) -> None:
    with tarfile.open(archive, "w") as packed:
        for folder in map(_entry, sorted({".", *folders})):
            folder.type, folder.mode = tarfile.DIRTYPE, 0o755
            packed.addfile(folder)
        for name, source in sorted(files.items()):
            with source.open("rb") as stream:
                file = _entry(name)
                file.size = os.fstat(stream.fileno()).st_size
                packed.addfile(file, stream)


@dataclasses.dataclass(frozen=True)
class Workdir:
    root: Path
    cwd: Path

    def written(self) -> Iterator[tuple[str, Path]]:
        """The files that the run has made or changed, each with a name that leads only down."""
        for file in sorted(self.root.rglob("*")):
            if file.is_file() and not file.is_symlink() and file.stat().st_mtime:
                parts = Path(os.path.relpath(file, self.cwd)).parts
                yield "/".join("__" if part == ".." else part for part in parts), file


@contextlib.contextmanager
def unpacked(archive: Path, cwd: str) -> Iterator[Workdir]:
    """`cwd` is the folder in which the sweep was started."""
    with temporary_folder() as root, tarfile.open(archive) as packed:
        packed.extractall(root, numeric_owner=True)
        yield Workdir(root, Path(f"{root}{cwd}"))
