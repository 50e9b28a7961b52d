"""`antler opencl`: runs a host program, with chips as its OpenCL devices."""

import contextlib
import dataclasses
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from antler import files, host
from antler.config import chip, table, values
from antler.config.options import Options
from antler.errors import SOFTWARE, TIMED_OUT, Failure
from antler.job import request
from antler.opencl import memory_plan, remote, session, summary, tools
from antler.sweep import hosts

MAX_DEVICES = 64  # as in qemu/opencl/icd/icd.h
POLL_SECONDS = 0.01
LEAVING_SECONDS = 5
USERS_PYTHONPATH = "ANTLER_USERS_PYTHONPATH"  # qemu/bin/antler replaces the variable itself
NOT_INHERITED = ("OCL_ICD_FILENAMES", "PYTHONPATH", USERS_PYTHONPATH)
OF_THE_DEVICES = (
    *("HARTS", "CLUSTERS", "IO_HARTS", "SCRATCH", "STACK", "RAM", "TIMING", "CHIP", "SET"),
    *("VECTOR", "SHUFFLE", "TRACE", "PROFILE", "STATS", "CHARACTERIZE", "CHECK"),
    *("CROSS_COMPILE", "QEMU"),
)
OF_THE_COMMAND = ("ARGS", "REGION", "REPORT", "FORMAT", "TIMEOUT", "BOARD", "DEVICES", "HOSTS")


@dataclasses.dataclass(frozen=True)
class OpenCLOptions:
    devices: int = table.option(1, values.whole(1, MAX_DEVICES), "how many chips")
    hosts: str = table.option(host.HERE, str, "[CHIPS/][USER@]HOST, with commas; : is this machine")


def _read(arguments: Sequence[str]) -> table.Given:
    given, words = table.split("opencl", arguments, Options, OpenCLOptions)
    if words[:1] not in ([], ["--"]):
        raise Failure(f"'{words[0]}' is not an option: write the host program after --")
    given["ARGS"] = f"{given.get('ARGS', '')} {shlex.join(words[1:])}"
    for name in given.keys() - {*OF_THE_DEVICES, *OF_THE_COMMAND}:
        raise Failure(f"{name} does not go with opencl")
    if given.setdefault("BOARD", Options.board) != Options.board:
        raise Failure(f"BOARD={given['BOARD']}: OpenCL runs on {Options.board}")
    return given


def _logins(own: OpenCLOptions) -> list[str]:
    """The devices go round the machines."""
    machines = table.parse_value("HOSTS", own.hosts, hosts.parse)
    places = [each.login for each in machines for _ in range(each.jobs or 1)]
    logins = [places[i % len(places)] for i in range(own.devices)]
    if unused := [each.login for each in machines if each.login not in logins]:
        print(f"antler: DEVICES={own.devices} leaves {', '.join(unused)} idle", file=sys.stderr)
    return logins


def _checked(given: table.Given) -> Options:
    chosen = request.parse(given)
    if not chosen.args:
        raise Failure('name a host program, as in `antler opencl -- clinfo` or ARGS="./mine"')
    if "leaks" in chosen.check:
        raise Failure("of OpenCL's kernels, CHECK finds races and memory errors, but no leaks")
    request.check_machine(chosen)
    table.check_files(chosen)
    return chosen


def _settings(given: table.Given, chosen: Options, logins: list[str]) -> session.Settings:
    loaded = chip.load(chosen.chip, chosen.set)
    memory_plan.sizes(chosen, loaded)
    passed = {name: value for name, value in given.items() if name in OF_THE_DEVICES}
    for name in "CROSS_COMPILE", "QEMU":  # the host program may change its folder
        if "/" in passed.get(name, ""):
            passed[name] = os.path.join(os.getcwd(), os.path.expanduser(passed[name]))
    if summary.wants_reports(chosen):
        passed["REPORT"] = session.RESULTS[0]
    return session.Settings(passed, dataclasses.asdict(loaded), logins)


def _environment(top: Path, devices: int) -> dict[str, str]:
    """The loader is to find this platform and no other."""
    (top / "antler.icd").write_bytes(bytes(tools.icd()) + b"\n")
    own = {session.FOLDER_VARIABLE: str(top), session.DEVICES_VARIABLE: str(devices)}
    own |= {"OCL_ICD_VENDORS": str(top)}
    inherited = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
    if users_path := os.environ.get(USERS_PYTHONPATH, os.environ.get("PYTHONPATH")):
        own["PYTHONPATH"] = users_path
    return inherited | own


def _await_devices(top: Path, deadline: float | None) -> bool:
    while session.running_devices(top):
        if deadline and time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True


def _run(command: Sequence[str], top: Path, devices: int, timeout: float | None) -> int:
    """Returns once the program's devices have ended too."""
    environment = _environment(top, devices)
    deadline = timeout and time.monotonic() + timeout
    with subprocess.Popen(
        command,
        env=environment,
        close_fds=False,
        preexec_fn=lambda: host.end_with_parent(signal.SIGKILL),
    ) as program:
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                program.wait(timeout)
            if program.returncode is None or not _await_devices(top, deadline):
                raise Failure(f"stopped after TIMEOUT={timeout:g} seconds", TIMED_OUT)
        finally:
            program.kill()
            if not _await_devices(top, time.monotonic() + LEAVING_SECONDS):
                session.interrupt_devices(top)
                _await_devices(top, time.monotonic() + LEAVING_SECONDS)
    return program.returncode if program.returncode >= 0 else 128 - program.returncode


def main(arguments: Sequence[str]) -> int:
    given = _read(arguments)
    chosen = _checked(given)
    settings = _settings(given, chosen, _logins(table.parse(OpenCLOptions, given)))
    computing = str(chosen.harts - chosen.io_harts)
    command = [word.replace("{harts}", computing) for word in chosen.args]
    if not shutil.which(command[0]):
        hint = f"; write ./{command[0]}" * os.access(command[0], os.X_OK)
        raise Failure(f"the host program {command[0]} is not there, or cannot be run{hint}")
    tools.compiler()
    if host.HERE in settings.logins:
        tools.prepare_chip(chosen)
    remote.prepare(settings)

    with files.temporary_folder() as top:
        (top / session.SETTINGS).write_text(settings.as_json())
        status = None
        try:
            status = _run(command, top, len(settings.logins), chosen.timeout)
        finally:
            has_findings = summary.conclude(top, chosen, len(settings.logins), status)
    return status or SOFTWARE * has_findings
