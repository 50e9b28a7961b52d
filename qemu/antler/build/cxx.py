"""Tells whether a compiler's command involves C++."""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

SUFFIXES = (".cc", ".cp", ".cxx", ".cpp", ".CPP", ".c++", ".C", ".ii")
SUFFIXES_OF_HEADERS = (".hh", ".H", ".hp", ".hxx", ".hpp", ".HPP", ".h++", ".tcc")
LANGUAGE = re.compile(r"(-x)?c\+\+(-header|-cpp-output)?")
SYMBOL = re.compile(rb"\0(_Z[A-Za-z0-9]|__cxa_|__gxx_personality|__dso_handle)\w*\0")


def compiles(words: Sequence[str]) -> bool:
    names = (word for i, word in enumerate(words) if not i or words[i - 1] != "-o")
    return any(
        (word[:1] != "-" and word.endswith((*SUFFIXES, *SUFFIXES_OF_HEADERS)))
        or LANGUAGE.fullmatch(word)
        for word in names
    )


def _objects(words: Sequence[str]) -> Iterator[Path]:
    folders = [
        word[2:] or after for word, after in itertools.pairwise([*words, ""]) if word[:2] == "-L"
    ]
    for word in words:
        if word[:2] == "-l":
            yield from (Path(folder, f"lib{word[2:]}.a") for folder in folders)
        elif word.endswith((".o", ".obj", ".a")):
            yield Path(word)


def links(words: Sequence[str]) -> bool:
    """Whether an object or an archive among them has the symbols of C++."""
    files = filter(Path.is_file, _objects(words))
    return "-lstdc++" in words or any(SYMBOL.search(file.read_bytes()) for file in files)
