"""Writing a user's file whole, or not at all."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path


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
