"""Users' text files, whatever their encoding and line ends."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

BLOCK = 1 << 18
LONGEST_LINE = 1 << 22

_MARKS = {  # UTF-32's first, for one of them starts with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_TEXT = {
    b"PK\3\4": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "a workbook",
    b"\x93NUMPY": "a NumPy array",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"{\\rtf": "rich text",
}
_GZIP = b"\x1f\x8b"
_DAMAGE = (UnicodeError, EOFError, gzip.BadGzipFile, zlib.error)
# Invisible marks, no-break spaces, the typographer's minus, and the end of a DOS file.
_PLAIN = {"\ufeff": "", "\u200b": "", "\xa0": " ", "\u202f": " ", "\u2212": "-", "\x1a": ""}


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


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-1252", _as_windows_1252)


def _decoder(source: io.BufferedReader) -> io.TextIOWrapper:
    stream = gzip.GzipFile(fileobj=source) if source.peek(2).startswith(_GZIP) else source
    start = stream.peek(64)[:64]
    if not start:
        raise ValueError("the file is empty")
    for magic, what in _NOT_TEXT.items():
        if start.startswith(magic):
            raise ValueError(f"it is {what}; save it as plain text")
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return io.TextIOWrapper(stream, encoding)
    for zeros, others, encoding in ((1, 0, "utf-16-le"), (0, 1, "utf-16-be")):
        if start[zeros::2].count(0) > len(start) // 4 and all(start[others::2]):
            return io.TextIOWrapper(stream, encoding)
    return io.TextIOWrapper(stream, "utf-8", "windows-1252")


def byte_lines(file: Path) -> Iterator[bytes]:
    """For a capture, which may hold any bytes. They stay as they are, unless gzip or UTF-16."""
    try:
        with file.open("rb") as source, _decoder(source) as decoder:
            decoder.reconfigure(newline="\n", errors="surrogateescape")
            yield from (line.encode(errors="surrogateescape") for line in decoder)
    except _DAMAGE as error:
        raise ValueError(f"the file is cut off or damaged ({error})") from None


def blocks(file: Path) -> Iterator[Block]:
    """Reads the file once, a little at a time, so it may be huge, or a pipe."""
    line = 1
    try:
        with file.open("rb") as source, _decoder(source) as decoder:
            while text := decoder.read(BLOCK):
                end = decoder.readline(LONGEST_LINE)
                text += end
                if "\0" in text:
                    raise LineError(line + text.count("\n", 0, text.index("\0")), "it is not text")
                if len(end) == LONGEST_LINE:
                    last = line + text.count("\n", 0, -1)
                    raise LineError(last, f"it is longer than {LONGEST_LINE} characters")
                for odd, plain in _PLAIN.items():
                    text = text.replace(odd, plain)
                yield Block(line, text)
                line += text.count("\n")
    except _DAMAGE as error:
        raise ValueError(f"the file is cut off or damaged ({error})") from None
