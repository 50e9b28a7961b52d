"""The process that the ICD starts for each device, given its number. For a device on another
machine, that one starts another there, given `prepare` or `serve` and the settings."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from antler import files, paths
from antler.errors import Failure
from antler.host import HERE
from antler.opencl import remote, session, tools
from antler.opencl.device import Device
from antler.opencl.results import Results


def _serve(settings: session.Settings, folder: Path) -> None:
    results = Results(settings, folder)
    try:
        with files.temporary_folder() as work:
            Device(settings, work, results).serve()
    except Failure as failure:
        print(f"antler: device {settings.device}: {failure}", file=sys.stderr)
    finally:
        results.save()


def _for_another_machine(mode: str, text: str) -> None:
    if (version := json.loads(text)["version"]) != paths.version():
        raise Failure(f"this host has Antler {paths.version()}, and its caller {version}")
    settings = session.Settings(**json.loads(text))
    if mode == "prepare":
        tools.prepare_chip(settings.options())
    sys.stdout.buffer.write(remote.GREETING)
    sys.stdout.flush()
    if mode == "serve":
        with files.temporary_folder() as folder:
            _serve(settings, folder)
            remote.send_results(folder)


def _for_the_icd(device: int) -> None:
    if not (top := session.folder()):
        with files.temporary_folder() as folder:
            return _serve(session.Settings(), folder)
    with session.joined(top, session.settings(), device) as (settings, folder):
        (_serve if settings.logins[device] == HERE else remote.relay)(settings, folder)


def main(arguments: Sequence[str]) -> NoReturn:
    if arguments[1:]:
        _for_another_machine(*arguments)
    else:
        _for_the_icd(int(arguments[0]))
    os._exit(0)  # Python would wait for the lock of standard input, which a thread may be reading
