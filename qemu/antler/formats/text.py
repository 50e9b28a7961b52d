"""Users' text files, whatever their encoding and line ends."""

import contextlib
import gzip
import io
import math
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, cast

from antler.formats import import_module

BLOCK = 1 << 18
MAX_LINE = 1 << 22
SAMPLE_BYTES = 1 << 24  # the encoding is found from these
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]

_NOT_TEXT = {
    b"PK\3\4": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "a workbook",
    b"\x93NUMPY": "a NumPy array",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"{\\rtf": "rich text",
}
_CONTROLS = bytes(range(32)).translate(None, b"\t\n\r")
_GZIP = b"\x1f\x8b"
# Invisible marks, no-break spaces, the typographer's minus, and the end of a DOS file.
_PLAIN = {"\ufeff": "", "\u200b": "", "\xa0": " ", "\u202f": " ", "\u2212": "-", "\x1a": ""}
_PLAIN["\xef\xbb\xbf"] = ""  # UTF-8's byte-order mark, in a file that is not all UTF-8


class LineError(ValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


class Block(NamedTuple):
    """Whole lines, each ended by a line feed unless the file's last has none."""

    line: int  # the number of the first
    text: str

    def lines(self) -> Iterator[tuple[int, str]]:
        """Those that are not blank, with their numbers."""
        return ((n, s) for n, s in enumerate(self.text.split("\n"), self.line) if s.strip())

    def starting_at(self, line: int) -> "Block":
        return Block(line, "".join(self.text.split("\n", line - self.line)[line - self.line :]))


def shown(word: str) -> str:
    """The user's text, fit for a message."""
    return repr(word if len(word) <= 40 else word[:37] + "...")


def _ascii_share(text: str) -> float:
    return len(text.encode("ascii", "ignore").translate(None, _CONTROLS)) / (len(text) or 1)


def _encoding(sample: bytes) -> str:
    matches = import_module("charset_normalizer").from_bytes(
        sample, cp_isolation=ENCODINGS, threshold=math.inf, language_threshold=math.inf
    )
    # Its best() is meant for prose, and takes a short column of numbers for Chinese in UTF-16.
    names: list[str] = [name for match in matches for name in match.could_be_from_charset]
    return max(names, key=lambda name: _ascii_share(sample.decode(name, "replace")))


@contextlib.contextmanager
def _open(file: Path) -> Iterator[io.TextIOWrapper]:
    try:
        with file.open("rb") as raw:
            source = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP) else raw
            stream = io.BufferedReader(source, SAMPLE_BYTES)
            if not (sample := stream.peek()):
                raise ValueError("the file is empty")
            for magic, what in _NOT_TEXT.items():
                if sample.startswith(magic):
                    raise ValueError(f"it is {what}; save it as plain text")
            yield io.TextIOWrapper(stream, _encoding(sample), "replace")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"the file is cut off or damaged ({error})") from None


def byte_lines(file: Path) -> Iterator[bytes]:
    """For a capture, which may hold any bytes. They stay as they are, unless gzip or UTF-16."""
    with _open(file) as stream:
        if stream.encoding.startswith(("utf_16", "utf_32")):
            stream.reconfigure(newline="\n")
            yield from map(str.encode, stream)
        else:
            yield from cast(io.BufferedReader, stream.buffer)


def blocks(file: Path) -> Iterator[Block]:
    """Reads the file once, a little at a time, so it may be huge, or a pipe."""
    line = 1
    with _open(file) as stream:
        while text := stream.read(BLOCK):
            end = stream.readline(MAX_LINE)
            text += end
            if "\0" in text:
                line += text.count("\n", 0, text.index("\0"))
                raise LineError(line, "it is not text, or the file is cut off or damaged")
            if len(end) == MAX_LINE:
                line += text.count("\n", 0, -1)
                raise LineError(line, f"it is longer than {MAX_LINE} characters")
            for odd, plain in _PLAIN.items():
                text = text.replace(odd, plain)
            yield Block(line, text)
            line += text.count("\n")
