"""Hands runs to GNU parallel, and gathers the answers."""

import base64
import contextlib
import os
import secrets
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from antler import files, host, tools
from antler.errors import SOFTWARE, Failure
from antler.sweep import hosts, losses, outputs, store, worker
from antler.sweep.hosts import Host
from antler.sweep.run import Run


def _command(machines: Sequence[Host], tickets: Path) -> list[str]:
    logins = ",".join(f"{each.jobs}/{each.login}" for each in machines)
    command = [tools.find("parallel"), "--plain", "--sshlogin", logins, "--jobs", "100%"]
    if any(each.login != host.HERE for each in machines):
        # The delay keeps within sshd's limit on logins under way. A worker fails only if it is cut
        # off, and its run then goes to another host.
        command += ["--ssh", shlex.join(hosts.SSH), "--sshdelay", "0.1"]
        command += ["--retries", str(len(machines))]
    return [*command, "--arg-file", str(tickets), f"{hosts.ANTLER} sweep run-one {{}}"]


@contextlib.contextmanager
def _parallel(machines: Sequence[Host], tickets: list[str]) -> Iterator[subprocess.Popen[bytes]]:
    with files.temporary_folder() as work:
        file, home = work / "tickets", str(work)
        file.write_text("\n".join(tickets) + "\n")
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PARALLEL")}
        environment |= {"PARALLEL_HOME": home, "XDG_CACHE_HOME": home, "PARALLEL_SHELL": "/bin/sh"}
        environment["PATH"] = os.pathsep.join([str(hosts.BIN), *os.get_exec_path()])
        # SIGTERM has it end its jobs. In a session of its own it lives to do so, even if our whole
        # group is killed.
        with subprocess.Popen(
            _command(machines, file),
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda: host.end_with_parent(signal.SIGTERM),
        ) as process:
            try:
                yield process
            except BaseException:
                process.terminate()
                raise


def _gather(folder: Path, piece: worker.Message) -> None:
    file = folder / piece["file"]
    if not file.resolve().is_relative_to(folder.resolve()):
        raise Failure(f"a host has sent a file that belongs to no run: {piece['file']}")
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("ab") as stream:
        stream.write(base64.b64decode(piece["data"]))


def _records(
    process: subprocess.Popen[bytes], runs: Sequence[Run], work: Path, out: Path
) -> Iterator[store.Record]:
    assert process.stdout
    waiting = {each.id: each for each in runs}
    for answer in worker.answers(process.stdout):
        if answer["id"] not in waiting:
            continue
        if "file" in answer:
            _gather(work / answer["id"], answer)
            continue
        planned = waiting.pop(answer["id"])
        entry = store.record(planned, answer["report"], answer["status"], answer["error"])
        entry |= {name: text for name, text in planned.as_typed.items() if name in entry}
        if (gathered := work / planned.id).exists():
            entry["sweep"]["output"] = outputs.keep(out, outputs.name_of(planned), gathered)
        if lines := losses.source_lines(entry, planned.sources):
            entry["sweep"]["lines"] = lines
        yield entry
    if waiting:
        files.check_space(Path(tempfile.gettempdir()))
    for planned in waiting.values():
        yield store.record(planned, None, SOFTWARE, "its process or its host was lost")


@contextlib.contextmanager
def started(
    runs: Sequence[Run], machines: Sequence[Host], out: Path
) -> Iterator[Iterator[store.Record]]:
    """Refuses a host that is not ready. Otherwise gives a record for every run, as each ends.

    By then a program's output is in `out`.
    """
    if not runs:
        yield iter(())
        return
    copies = f"sweep-{secrets.token_hex(8)}"
    with (
        files.temporary_folder() as work,
        hosts.ready(machines, runs, copies) as sized,
        _parallel(sized, [worker.ticket(each, copies) for each in runs]) as process,
    ):
        yield _records(process, runs, work, out)
