"""Finds the files that a program may read, so that each run can have copies.

A program does not declare them. Its arguments, its strings and its standard input name them.
"""

import dataclasses
import glob
import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from antler.errors import Failure
from antler.sweep import outputs, store

MAX_FILES = 10_000
SEARCHED = 1 << 16  # bytes, at the start of an input, that are searched for other files' names
BEFORE_A_NAME = re.compile(r"^-\w|^@|[=,:]")  # as in -iFILE, @FILE, --input=FILE and A,B
CONVERSION = re.compile(r"%[-+0-9.]*[lzhj]*[sdiuxc]")  # of printf
SYSTEM = ("/dev/", "/proc/", "/sys/")
NOT_DATA = (".c", ".h", ".cc", ".cpp", ".hpp", ".S", ".o", ".d")  # assert() leaves such names

# Takes the place of an absolute path's first slash. With arguments of the same length, the program
# takes the same cycles as under `antler run`.
FOR_THE_ROOT = "_"


def _relative(name: str) -> str:
    return FOR_THE_ROOT + name[1:] if name.startswith("/") else name


def _is_stored(name: str) -> bool:
    """Whether it names a file or a folder, or could become one."""
    if os.path.abspath(name).startswith(SYSTEM) or not name.strip("/"):
        return False
    if os.path.exists(name):
        return os.path.isfile(name) or os.path.isdir(name)
    folder = os.path.dirname(name)
    return not folder or (bool(folder.strip("/")) and os.path.isdir(folder))


def _matches(text: str) -> list[str]:
    """The names that sprintf could make of it, if it says enough to be a name."""
    parts = CONVERSION.split(text)
    if not parts[1:] or not re.search(r"\w\w", "".join(parts)):
        return []
    return glob.glob("*".join(map(glob.escape, parts)))


def strings_in(program: Path) -> set[str]:
    """Its string constants. The linker keeps "in.txt" as the end of "cannot open in.txt"."""
    from elftools.elf.elffile import ELFFile

    with program.open("rb") as stream:
        sections = ELFFile(stream).iter_sections("SHT_PROGBITS")
        data = [each.data() for each in sections if re.match(r"\.s?(ro)?data", each.name)]
    whole = {os.fsdecode(text) for each in data for text in re.findall(rb"[ -~\x80-\xff]+", each)}
    return whole | {text.rpartition(" ")[2] for text in whole}


def words_in(file: Path) -> set[str]:
    """At its start, if it is text."""
    with file.open("rb") as stream:
        start = stream.read(SEARCHED)
    return set() if b"\0" in start else set(map(os.fsdecode, re.findall(rb"[^\s\"'=,;]+", start)))


@dataclasses.dataclass
class Inputs:
    """What a working folder starts with. Names are as the program gets them."""

    out: Path  # the sweep's folder
    files: dict[str, Path] = dataclasses.field(default_factory=dict)
    folders: set[str] = dataclasses.field(default_factory=set)

    def copy(self) -> "Inputs":
        return Inputs(self.out, dict(self.files), set(self.folders))

    def _is_the_sweeps(self, name: str) -> bool:
        """Such a file changes with each sweep, which would then never be resumed."""
        real, out = Path(os.path.realpath(name)), self.out.resolve()
        return any(real.is_relative_to(out / each) for each in (*store.FILES, outputs.RUNS))

    def _add(self, name: str) -> None:
        """The file, if there is one, and the folders on the way to it."""
        on_the_way = map(str, [Path(name), *Path(name).parents])
        self.folders |= {_relative(each) for each in on_the_way if os.path.isdir(each)}
        if os.path.isfile(name):
            self.files[_relative(str(Path(name)))] = Path(name)
        if len(self.files) + len(self.folders) > MAX_FILES:
            raise Failure(
                f"{name}: each run gets copies of the files that the program may read, "
                f"and they are more than {MAX_FILES:,}"
            )

    def _add_guess(self, name: str) -> None:
        if not name.endswith(NOT_DATA) and not self._is_the_sweeps(name):
            self._add(name)

    def add_tree(self, top: str) -> None:
        self._add(top)
        for folder, inner, names in os.walk(top, followlinks=True):
            here = Path(folder).resolve()
            around = {here, *here.parents, self.out.resolve()}  # a link may lead back up
            inner[:] = [n for n in inner if n[0] != "." and Path(folder, n).resolve() not in around]
            for name in (os.path.join(folder, name) for name in inner + names):
                if not self._is_the_sweeps(name):
                    self._add(name)

    def _add_folder(self, folder: str) -> None:
        """`.` and /tmp are named as places to write to, and start empty."""
        held = (Path.cwd(), self.out.resolve(), Path(tempfile.gettempdir()).resolve())
        if not any(each.is_relative_to(os.path.realpath(folder)) for each in held):
            self.add_tree(folder)

    def _add_named(self, name: str) -> None:
        self._add(name)
        if os.path.isdir(name):
            self._add_folder(name)
            return
        # From `car` or `car.env`, a program may go on to `car.geo`.
        for sibling in glob.glob(glob.escape(os.path.splitext(name)[0]) + ".*"):
            self._add_guess(sibling)
        if os.path.isfile(name):
            self.add_mentioned(words_in(Path(name)))

    def add_argument(self, word: str) -> str:
        """Takes what the word names. Returns the word that names the copies."""
        for start in sorted({0, *(match.end() for match in BEFORE_A_NAME.finditer(word))}):
            rest = word[start:]
            for name in filter(_is_stored, {rest, re.split("[,:]", rest)[0]}):
                self._add_named(name)
                word = word[:start] + _relative(rest)
        return word

    def add_mentioned(self, texts: Iterable[str]) -> None:
        """Takes the files among words that were not meant for us, and that cannot be changed."""
        tops = {".", "..", *os.listdir()}
        for text in (text for text in texts if not text.startswith("/")):
            for name in _matches(text):
                self._add_guess(name)
            if text.partition("/")[0] in tops:
                self._add_guess(text)
                if "/" in text and os.path.isdir(text):
                    self._add_folder(text)
