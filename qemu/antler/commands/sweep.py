"""`antler sweep`."""

import dataclasses
import importlib.util
import os
import stat
import sys
from collections.abc import Sequence
from pathlib import Path

from antler import files, runners, tools
from antler.config import options, table, values
from antler.config.options import Options
from antler.config.table import Given
from antler.errors import Failure
from antler.host import HERE
from antler.sweep import hosts, losses, outputs, plan, pool, run, store, views, worker
from antler.sweep.programs import Stage
from antler.sweep.run import Run
from antler.sweep.store import Record

MAX_LISTED = 8  # files, or verdicts


def _existing(text: str) -> tuple[Path, ...]:
    named = [text] if os.path.exists(text) else values.commas(text)
    for file in map(values.path, named):
        if not (file.is_file() or file.is_dir()):
            raise ValueError(f"{file} is no file or folder")
    return tuple(map(values.path, named))


@dataclasses.dataclass(frozen=True)
class SweepOptions:
    out: Path = table.option(Path("results"), values.path, "the folder to write", fills=store.FILES)
    hosts: str = table.option(HERE, str, "[JOBS/][USER@]HOST, with commas; : is this machine")
    files: tuple[Path, ...] = table.option(
        (),
        _existing,
        "more files and folders that a program reads, with commas",
        reads=lambda named: filter(Path.is_file, named),
    )


def _say(text: str) -> None:
    print(f"antler: {text}", file=sys.stderr, flush=True)


def _standard_input(given: Given) -> Given:
    """As in `sweep ... < file`. A pipe can be read only once, and may never end."""
    mode, boards = os.fstat(0).st_mode, given.get("BOARD", Options.board).split(",")
    if "STDIN" in given or not all(runners.capabilities(b.strip()).boot_arguments for b in boards):
        return {}
    if stat.S_ISFIFO(mode):
        _say("the runs do not read the pipe that is standard input; STDIN= names a file for them")
    return {"STDIN": "/dev/stdin"} if stat.S_ISREG(mode) else {}


def _plan(given: Given, own: SweepOptions, work: Path) -> list[Run]:
    if not run.is_program(given):
        if own.files:
            raise Failure("FILES goes with SRC or PROGRAM, not with APP")
        return plan.runs(given, own)
    outputs.check(own.out)
    stage = Stage(work, own.out, own.files)
    runs = plan.runs(given | _standard_input(given), own, stage=stage)
    if names := sorted(views.printable(str(file)) for file in stage.copied):
        more = f" and {len(names) - MAX_LISTED:,} more" * (len(names) > MAX_LISTED)
        _say(f"each run gets its own copy of {', '.join(names[:MAX_LISTED])}{more}")
    return runs


def _complete(folder: store.Folder, runs: list[Run], machines: list[hosts.Host]) -> list[Record]:
    done = folder.finished(runs)
    left = [each for each in runs if each.id not in done]
    names = views.varying([each.settings for each in runs])
    with pool.started(left, machines, folder.path) as entries:
        folder.begin(done)
        _say(f"{len(left)} to run, {len(done)} already finished")
        for entry in entries:
            folder.append(entry)
            done[entry["sweep"]["id"]] = entry
            label = views.describe(views.settings(entry), names)
            _say(f"[{len(done)}/{len(runs)}] {label}: {views.outcome(entry)}")
    return [done[each.id] for each in runs]


def publish(folder: store.Folder, entries: list[Record]) -> None:
    from antler.sweep import page, plots  # Matplotlib is slow to load, and workers need none

    folder.save(entries)
    folder.replace(store.CSV, views.as_csv(entries).encode())
    with plots.style():
        folder.replace(store.PAGE, page.render(entries).encode())
        if figure := plots.overview(entries):
            folder.replace(store.PICTURE, plots.encode(figure, "png"))


def _sweep(folder: store.Folder, runs: list[Run], machines: list[hosts.Host]) -> list[Record]:
    with folder.locked():
        try:
            entries = _complete(folder, runs, machines)
            publish(folder, entries)
        except SystemExit:
            _say("interrupted; the same command goes on from here")
            raise
    return entries


def main(arguments: Sequence[str]) -> int:
    match arguments:
        case ["run-one", ticket]:
            return worker.run_one(ticket)
        case ["host"]:
            return worker.serve_as_host()

    given = options.read_run("sweep", arguments, SweepOptions)
    own = table.parse(SweepOptions, given)
    tools.find("parallel")
    if not importlib.util.find_spec("matplotlib"):
        raise Failure("Python's matplotlib is not installed: run `make setup`")
    machines = table.parse_value("HOSTS", own.hosts, hosts.parse)
    folder = store.Folder(own.out)

    with files.temporary_folder() as work:
        runs = _plan(given, own, work)
        entries = _sweep(folder, runs, machines)
    print(views.as_text(views.summary(entries)), flush=True)
    curves = views.series([entry for entry in entries if "scaling" in entry])
    for label, curve in list(curves.items())[:MAX_LISTED]:
        _say(f"{label}: {losses.scaling_verdict(curve)}")
    _say(f"wrote {folder.path / store.PAGE}")
    if failed := sum(map(views.has_failed, entries)):
        raise Failure(f"{failed} of {len(entries)} runs failed", 1)
    return 0
