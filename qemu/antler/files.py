"""Writing files: never over one that is needed, and whole or not at all."""

import contextlib
import os
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from antler.errors import Failure, cause

STREAMS = ("standard input", "standard output", "standard error")
PROBE_BYTES = 64 << 10

Named = tuple[str, Path]  # an option, and a file that it stands for
Recognizer = Callable[[Path], object]  # true of a file that Antler made


def _identity(file: Path | int) -> object:
    """The same for every link to a file and every spelling. Devices and pipes lose nothing."""
    try:
        status = os.stat(file)
    except OSError:
        return os.path.realpath(str(file))
    is_stored = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return (status.st_dev, status.st_ino) if is_stored else object()


def check_distinct(inputs: Iterable[Named], outputs: Iterable[Named]) -> None:
    taken = {_identity(number): f"the file that is {name}" for number, name in enumerate(STREAMS)}
    taken |= {_identity(file): f"the input {file} ({option})" for option, file in inputs}
    for option, file in outputs:
        if other := taken.get(_identity(file)):
            raise Failure(f"{option}: writing {file} would overwrite {other}; choose another name")
        taken[_identity(file)] = f"another output, {file} ({option})"


def check_writable(option: str, file: Path) -> None:
    """Refuses now what `replacing` would fail at after the run."""
    folder = Path(os.path.realpath(file)).parent
    if file.is_dir():
        raise Failure(f"{option}={file}: it is a folder")
    if not file.exists() and not folder.is_dir():
        raise Failure(f"{option}={file}: the folder {file.parent} does not exist")
    needed = [file, folder] if file.is_file() else [file] if file.exists() else [folder]
    if not all(os.access(each, os.W_OK) for each in needed):
        raise Failure(f"{option}={file}: no permission to write it")


def check_ours(option: str, file: Path, is_ours: Recognizer) -> None:
    """For a file whose name the user has not chosen. Its content tells who made it."""
    with contextlib.suppress(OSError, ValueError):
        if not os.path.lexists(file) or (file.is_file() and is_ours(file)):
            return
    raise Failure(
        f"{option}: {file} is in the way, and Antler did not make it; "
        f"move it, or choose another {option}"
    )


@contextlib.contextmanager
def writing(file: object) -> Iterator[None]:
    """Says which file an error is about."""
    try:
        yield
    except OSError as error:
        raise Failure(f"cannot write {file}: {cause(error)}") from None


@contextlib.contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Yields a path to write, which takes the file's place if all goes well."""
    with writing(file):
        if file.exists() and not file.is_file():  # a device or a pipe
            yield file
            return
        target = Path(os.path.realpath(file))
        draft = target.with_name(f".antler-{os.getpid()}{file.suffix}")
        try:
            yield draft
            # Pillow takes a short write for a whole one. After one, a further byte would fail.
            with draft.open("ab", buffering=0) as stream:
                stream.write(b"\0")
                stream.truncate(stream.tell() - 1)
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def check_space(folder: Path) -> None:
    """Fails if a temporary folder is full. QEMU and GNU parallel do not tell us."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(os.urandom(PROBE_BYTES))
    except OSError as error:
        where = f"the temporary folder {tempfile.gettempdir()}"
        raise Failure(f"cannot write in {where}: {cause(error)}, or set TMPDIR") from None


@contextlib.contextmanager
def temporary_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="antler-") as name:
        try:
            yield Path(name).absolute()
        except OSError:
            check_space(Path(name))
            raise
