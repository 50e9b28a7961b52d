"""The sequences of a FASTA file, for the readers `proteins` and `genomes`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from antler.formats import text
from antler.formats.arrays import Array

_NOT_A_LETTER = re.compile(r"[^A-Za-z*]")
_HINTS = dict.fromkeys("-.", "; take the gaps out") | {">": "; a header needs a line of its own"}


class Record(NamedTuple):
    line: int  # of the header
    name: str  # the header's first word
    letters: bytes  # capitals


def records(file: Path) -> list[Record]:
    """There is at least one, and none is empty."""
    found: list[tuple[int, str, bytearray]] = []
    line = 1
    for block in text.blocks(file):
        for line, content in block.lines():
            content = content.strip()
            if content.startswith((";", "#")):
                continue
            if content.startswith(">"):
                words = content[1:].split(maxsplit=1)
                found.append((line, words[0] if words else str(len(found) + 1), bytearray()))
                continue
            if not found:
                kind = "; convert FASTQ first" * content.startswith("@")
                raise text.LineError(line, f"FASTA starts with '>' and a name{kind}")
            letters = "".join(content.split())
            if odd := _NOT_A_LETTER.search(letters):
                hint = _HINTS.get(odd[0], "")
                raise text.LineError(line, f"{text.shown(odd[0])} is not a letter{hint}")
            found[-1][2].extend(letters.upper().encode())
    if not found:
        raise text.LineError(line, "the file has no sequence")
    for line, name, sequence in found:
        if not sequence:
            raise text.LineError(line, f"{text.shown(name)} has no letters; is the file cut off?")
    return [Record(line, name, bytes(sequence)) for line, name, sequence in found]


def row_of(data: bytes) -> Array:
    return np.frombuffer(data, np.uint8).reshape(1, -1)


def pack_names(named: Iterable[Record]) -> Array:
    """They pass through the firmware to the output's writer."""
    return row_of(" ".join(record.name for record in named).encode())


def unpack_names(array: Array) -> list[str]:
    return array.tobytes().decode().split()
