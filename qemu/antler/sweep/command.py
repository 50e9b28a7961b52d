"""`antler sweep`."""

import importlib.util
import sys
from collections.abc import Sequence

from antler import options, tools
from antler.errors import Failure
from antler.sweep import hosts, plan, pool, store, views, worker
from antler.sweep.run import Run
from antler.sweep.store import Record


def _say(text: str) -> None:
    print(f"antler: {text}", file=sys.stderr, flush=True)


def _complete(folder: store.Folder, runs: list[Run], machines: list[hosts.Host]) -> list[Record]:
    done = folder.finished(runs)
    left = [each for each in runs if each.id not in done]
    names = views.varying([each.settings for each in runs])
    with pool.started(left, machines) as entries:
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
        if figure := plots.speedup(entries):
            folder.replace(store.PICTURE, plots.encode(figure, "png"))


def main(arguments: Sequence[str]) -> int:
    match arguments:
        case ["run-one", ticket]:
            return worker.run_one(ticket)
        case ["host"]:
            return worker.serve_as_host()

    given = options.read_words(arguments, [*options.FIELDS, "OUT", "HOSTS"])
    folder = store.Folder(options.path(given.pop("OUT", "results")))
    machines = options.parse_value("HOSTS", given.pop("HOSTS", hosts.HERE), hosts.parse)
    tools.find("parallel")
    if not importlib.util.find_spec("matplotlib"):
        raise Failure("Python's matplotlib is not installed: run `make setup`")
    runs = plan.runs(given)

    with folder.locked():
        try:
            entries = _complete(folder, runs, machines)
            publish(folder, entries)
        except SystemExit:
            _say("interrupted; the same command goes on from here")
            raise
    print(views.as_text(views.summary(entries)))
    _say(f"wrote {folder.path / store.PAGE}")
    if failed := sum(map(views.has_failed, entries)):
        raise Failure(f"{failed} of {len(entries)} runs failed", 1)
    return 0
