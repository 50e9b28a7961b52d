"""Writing a user's file whole, or not at all."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from antler.errors import Failure


def check_writable(option: str, file: Path, inputs: Sequence[Path]) -> None:
    """Refuses now what would fail, or lose something, after the run."""
    folder = file.resolve().parent
    if file.is_dir():
        raise Failure(f"{option}={file}: it is a folder")
    if not file.exists() and not folder.is_dir():
        raise Failure(f"{option}={file}: the folder {file.parent} does not exist")
    if not os.access(file if file.exists() else folder, os.W_OK):
        raise Failure(f"{option}={file}: no permission to write it")
    if file.exists() and any(file.samefile(each) for each in inputs):
        raise Failure(f"{option}={file}: that would overwrite the input")


@contextlib.contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Yields a path to write, which takes the file's place if all goes well."""
    if file.exists() and not file.is_file():  # a device or a pipe
        yield file
        return
    file = file.resolve()
    draft = file.with_name(f".antler-{os.getpid()}{file.suffix}")
    try:
        yield draft
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
