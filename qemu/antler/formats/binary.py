"""Any file, byte for byte: an array of one column."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from antler.formats.arrays import Array

MAX_BYTES = 1 << 30
CHUNK = 1 << 20


def read(file: Path) -> list[Array]:
    """A little at a time, for a pipe does not tell its size."""
    content = bytearray()
    with file.open("rb") as source:
        while chunk := source.read(CHUNK):
            content += chunk
            if len(content) > MAX_BYTES:
                raise ValueError(f"it has more than {MAX_BYTES >> 30} GiB; split it")
    return [np.frombuffer(content, np.uint8).reshape(-1, 1)]


def write(file: Path, arrays: Sequence[Array]) -> None:
    file.write_bytes(arrays[0].tobytes())
