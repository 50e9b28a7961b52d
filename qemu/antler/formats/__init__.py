"""Users' file formats, by the names that apps give as their `.input` and `.output`.

A format `x` is the module antler.formats.x, with a reader, a writer, or both:

    def read(file: Path, **options) -> list[Array]
    def write(file: Path, arrays: Sequence[Array]) -> None
    FILES: what each of INPUT's files holds, if `read` takes several; `...` for any number
    OPTIONS: the keywords that `read` takes; `header` is the user's INPUT_HEADER
    SUFFIXES: what the name of a file to write may end in; absent if any will do

A reader raises ValueError with the cause; one of several files reads each under `naming`.
A module is imported only when its format is used, since most runs use none. The modules arrays,
text, cells, rows, headers, table, market, distances, fasta, cascade and levels are shared parts.
"""

import contextlib
import importlib
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType

from antler.errors import Failure
from antler.files import replacing
from antler.plurals import counted


def note(file: Path, message: str) -> None:
    """Tells the user what a reader has decided for them."""
    print(f"antler: {file}: {message}", file=sys.stderr)


def import_module(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name == name and name.startswith("antler."):
            raise Failure(f"the app asks for an unknown format, {name.split('.')[-1]}") from None
        raise Failure(f"Python's {error.name} is not installed: run `make setup`") from None


def _cause(error: Exception) -> str:
    return error.strerror if isinstance(error, OSError) and error.strerror else str(error)


@contextlib.contextmanager
def naming(file: Path) -> Iterator[None]:
    """Says which file an error is about."""
    try:
        yield
    except (ValueError, OSError) as error:
        raise Failure(f"{file}: {_cause(error)}") from None


def decode(kind: str, files: Sequence[Path], arrays_file: Path, **options: object) -> None:
    """An option that the user has not given is None or empty."""
    reader = import_module(f"antler.formats.{kind}")
    wanted = getattr(reader, "FILES", ["one"])
    if wanted is not ... and len(files) != len(wanted):
        given = counted(len(files), "file")
        raise Failure(f"INPUT names {given}, and the app takes {', then '.join(wanted)}")
    options = {name: value for name, value in options.items() if value not in (None, ())}
    for name in sorted(options.keys() - getattr(reader, "OPTIONS", ())):
        raise Failure(f"INPUT_{name.upper()} does not apply to the app's format, {kind}")
    try:
        with naming(files[0]):
            arrays = reader.read(*files, **options)
    except MemoryError:
        raise Failure(f"{files[0]}: it does not fit in this machine's memory") from None
    import_module("antler.formats.arrays").write(arrays_file, arrays)


def check_output(kind: str, file: Path) -> None:
    """Refuses now what would fail after the run."""
    suffixes = getattr(import_module(f"antler.formats.{kind}"), "SUFFIXES", None)
    if suffixes and file.suffix.lower() not in suffixes:
        raise Failure(f"OUTPUT={file}: its name must end in one of {', '.join(suffixes)}")


def encode(kind: str, arrays_file: Path, file: Path) -> None:
    arrays = import_module("antler.formats.arrays").read(arrays_file)
    try:
        with replacing(file) as draft:
            import_module(f"antler.formats.{kind}").write(draft, arrays)
    except (ValueError, OSError) as error:
        raise Failure(f"cannot write {file}: {_cause(error)}") from None
