"""Gets a user's program ready for a sweep: built once, and with a copy of all that it reads.

A sweep may take days, and its runs use only these copies, so the user may go on editing.
"""

import dataclasses
import json
import os
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from antler import build, files, job, runners
from antler.build import program
from antler.config.options import Options
from antler.config.table import Given
from antler.errors import Failure, cause
from antler.sweep import inputs, run, store, workdir
from antler.sweep.inputs import Inputs
from antler.sweep.run import Run


@dataclasses.dataclass(frozen=True)
class Built:
    file: Path
    digest: str  # of what gives it its source lines, which the image's digest leaves out
    sources: dict[Path, bytes]
    inputs: Inputs  # those of FILES, and those that its strings name


def _is_linked_once(chosen: Options) -> bool:
    """Otherwise each run links an image of its own, which holds the options."""
    return runners.capabilities(chosen.board).boot_arguments


class Stage:
    def __init__(self, folder: Path, out: Path, named: Sequence[Path] = ()) -> None:
        """`named` are the files and folders of FILES."""
        self._folder, self._out, self._named = folder, out, named
        self._built: dict[object, Built] = {}
        self._stdins: dict[Path, Path] = {}
        self._archives: dict[str, tuple[Path, str]] = {}
        self.copied: set[Path] = set()

    def _new(self, name: str) -> Path:
        return Path(tempfile.mkdtemp(dir=self._folder), name)

    def _compile(self, chosen: Options) -> tuple[Path, dict[Path, bytes]]:
        file = self._new(chosen.src[0].name)
        firmware = build.firmware(chosen, only=())
        read = [*chosen.src, *sorted(program.included_files(chosen, firmware))]
        sources = {each.resolve(): each.read_bytes() for each in read}
        written = (("OUT", self._out / name) for name in store.FILES)
        files.check_distinct((("#include", each) for each in sources), written)
        # Or a program that prints __TIME__ would differ at each build, and never be resumed.
        newest = max(each.stat().st_mtime for each in sources)
        os.environ.setdefault("SOURCE_DATE_EPOCH", str(max(int(newest), 0)))
        if _is_linked_once(chosen):
            with job.built(chosen) as built:
                shutil.copy(built.image, file)
        else:
            file = file.with_suffix(".o")
            words = [
                "-O2",
                "-g",
                *program.own_sources(chosen),
                *chosen.cflags,
                "-r",
                "-o",
                str(file),
            ]
            build.run(program.command(firmware, words, link=False), "the program")
        return file, sources

    def _build(self, chosen: Options) -> Built:
        sources: dict[Path, bytes] = {}
        if chosen.program:
            file = Path(shutil.copy(chosen.program, self._new(chosen.program.name)))
            digest = run.digest_files([file])
        else:
            file, sources = self._compile(chosen)
            digest = run.digest("".join(sorted(map(run.digest, sources.values()))).encode())
        found = Inputs(self._out)
        for each in self._named:
            found.add_tree(os.path.relpath(each))
        found.add_mentioned(inputs.strings_in(file))
        return Built(file, digest, sources, found)

    def _program(self, chosen: Options) -> Built:
        key = chosen.program, chosen.cflags, chosen.board, chosen.sanitize, chosen.region
        if key not in self._built:
            self._built[key] = self._build(chosen)
        return self._built[key]

    def _stdin(self, file: Path) -> Path:
        if file not in self._stdins:
            self._stdins[file] = Path(shutil.copyfile(file, self._new("stdin")))
        return self._stdins[file]

    def given(self, asked: Given) -> Given:
        """The same options, on the copies."""
        chosen = run.parse(asked)
        file = str(self._program(chosen).file)
        found = asked | {"SRC": file}
        if chosen.program or _is_linked_once(chosen):
            found = {name: asked[name] for name in asked if name not in ("SRC", "CFLAGS")}
            found["PROGRAM"] = file
        return found | ({"STDIN": str(self._stdin(chosen.stdin))} if chosen.stdin else {})

    def _packed(self, found: Inputs) -> tuple[Path, str]:
        """The archive, and a digest that does not depend on where the user's folder is."""
        names = sorted(found.files)
        if (key := json.dumps([names, sorted(found.folders)])) not in self._archives:
            digests = [run.digest_files([found.files[name]]) for name in names]
            workdir.pack(archive := self._new("files.tar"), found.folders, found.files)
            self._archives[key] = archive, run.digest(json.dumps([names, digests]).encode())
            self.copied |= set(found.files.values())
        return self._archives[key]

    def _furnish(self, planned: Run, chosen: Options) -> Run:
        built = self._program(chosen)
        found, given, as_typed = built.inputs.copy(), dict(planned.given), {}
        if chosen.stdin:
            found.add_mentioned(inputs.words_in(self._stdin(chosen.stdin)))
        for name, words in ("ARGS", chosen.args), ("ENV", chosen.env):
            filled = [w.replace("{harts}", str(chosen.harts - chosen.io_harts)) for w in words]
            if filled:
                given[name] = shlex.join(map(found.add_argument, filled))
                as_typed[name.lower()] = shlex.join(filled)
        archive, digest = self._packed(found)
        digests = planned.digests | {"source": built.digest, "files": digest}
        return dataclasses.replace(
            planned,
            given=given,
            digests=digests,
            archive=archive,
            sources=built.sources,
            as_typed=as_typed,
        )

    def furnished(self, planned: Run, asked: Given) -> Run:
        """With its working folder, and with ARGS and ENV that name the files there."""
        try:
            return self._furnish(planned, run.parse(asked))
        except OSError as error:
            raise Failure(f"cannot copy {error.filename or 'the inputs'}: {cause(error)}") from None
