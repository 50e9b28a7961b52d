"""Hands runs to GNU parallel, and gathers the answers."""

import contextlib
import os
import secrets
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from antler import host, tools
from antler.errors import SOFTWARE
from antler.sweep import hosts, store, worker
from antler.sweep.hosts import Host
from antler.sweep.run import Run


def _command(machines: Sequence[Host], tickets: Path) -> list[str]:
    logins = ",".join(f"{each.jobs}/{each.login}" for each in machines)
    command = [tools.find("parallel"), "--plain", "--sshlogin", logins, "--jobs", "100%"]
    if any(each.login != hosts.HERE for each in machines):
        # The delay keeps within sshd's limit on logins under way. A worker fails only if it is cut
        # off, and its run then goes to another host.
        command += ["--ssh", shlex.join(hosts.SSH), "--sshdelay", "0.1"]
        command += ["--retries", str(len(machines))]
    return [*command, "--arg-file", str(tickets), f"{hosts.ANTLER} sweep run-one {{}}"]


@contextlib.contextmanager
def _parallel(machines: Sequence[Host], tickets: list[str]) -> Iterator[subprocess.Popen[bytes]]:
    with tempfile.TemporaryDirectory(prefix="antler-") as home:
        file = Path(home, "tickets")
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


def _records(process: subprocess.Popen[bytes], runs: Sequence[Run]) -> Iterator[store.Record]:
    assert process.stdout
    waiting = {each.id: each for each in runs}
    for answer in worker.answers(process.stdout):
        if planned := waiting.pop(answer["id"], None):
            yield store.record(planned, answer["report"], answer["status"], answer["error"])
    for planned in waiting.values():
        yield store.record(planned, None, SOFTWARE, "its process or its host was lost")


@contextlib.contextmanager
def started(runs: Sequence[Run], machines: Sequence[Host]) -> Iterator[Iterator[store.Record]]:
    """Refuses a host that is not ready. Otherwise gives a record for every run, as each ends."""
    if not runs:
        yield iter(())
        return
    copies = f"sweep-{secrets.token_hex(8)}"
    with (
        hosts.ready(machines, runs, copies) as sized,
        _parallel(sized, [worker.ticket(each, copies) for each in runs]) as process,
    ):
        yield _records(process, runs)
