"""What the tests of sweeps share."""

import base64
import contextlib
import json
import os
import re
import select
import subprocess
from xml.etree import ElementTree

import sshd
from support import TIME_LIMIT, command

SMALL = {"app": "fast", "class_": "test", "harts": "1,2,3,4"}
FILES = ["results.jsonl", "results.csv", "report.html", "speedup.png"]
AWKWARD = "=a $\\b$ <i>&'\"{} `c`;é"


def antler(words, **how):
    return subprocess.run(words, capture_output=True, text=True, timeout=TIME_LIMIT, **how)


def sweep(out, status=0, cwd=None, env=None, **options):
    options = {"timeout": TIME_LIMIT} | options
    done = antler(command("sweep", out=out, **options), cwd=cwd, env=env)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def records(file):
    file = file / "results.jsonl" if file.is_dir() else file
    return [json.loads(line) for line in file.read_text().splitlines()]


def write(file, entries):
    file.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    return file


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def texts_in_plots(html):
    pictures = map(base64.b64decode, re.findall(r'base64,([^"]+)"', html))
    return [" ".join(ElementTree.fromstring(svg).itertext()) for svg in pictures]


class Gate:
    """A QEMU that lists its runs, and while `closed` exists hangs at 3 harts."""

    def __init__(self, folder):
        self.log, self.closed, self.pipe = folder / "log", folder / "closed", folder / "pipe"
        os.mkfifo(self.pipe)
        self.closed.touch()
        self.qemu = sshd.script(
            folder / "qemu",
            f"""case "$*" in
            *"-smp 3 "*) [ ! -e {self.closed} ] || exec sleep {TIME_LIMIT} 3>{self.pipe} ;;
            esac
            case "$*" in *model.so*) echo "$*" | grep -oP -e '-smp \\K\\d+' >>{self.log} ;; esac
            exec qemu-system-riscv64 "$@" """,
        )

    @contextlib.contextmanager
    def holding(self, out, env=None, **options):
        """Yields a sweep that has stored two runs. Its third must end when the sweep does."""
        words = command("sweep", out=out, qemu=self.qemu, **SMALL, **options)
        how = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True, "env": env}
        with subprocess.Popen(words, **how) as process:
            try:
                assert any("[2/4]" in line for line in process.stderr)
                with self.pipe.open() as held:
                    yield process
                    assert select.select([held], [], [], 30)[0], "QEMU outlived the sweep"
            finally:
                process.kill()
        self.closed.unlink()
