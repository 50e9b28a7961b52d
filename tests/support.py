"""Runs Antler as its users do."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[1]
ANTLER = ROOT / "qemu" / "bin" / "antler"
SHARED = ROOT.parent / "shared"
TIMINGS = ("chip", "ideal", "native")
WORKLOADS = {
    app.name for app in ROOT.glob("apps/*/*/") if app.parent.name not in ("micro", "include")
}
TIME_LIMIT = int(os.environ.get("ANTLER_TEST_SECONDS", "300"))
PROGRAMS = ROOT / "tests/programs"
STRICT = "-Wall -Wextra -Werror"
BOARDS = ["virt", pytest.param("virt32", marks=pytest.mark.full)]


def all_full(*values):
    """Parameters that only `make test-full` runs."""
    return [pytest.param(value, marks=pytest.mark.full) for value in values]


def command(name="run", **options):
    return [ANTLER, name, *(f"--{key.rstrip('_')}={value}" for key, value in options.items())]


def run(cwd=None, **options):
    """`antler run`, with options as keywords: run(app="fast", class_="test")."""
    options.setdefault("timeout", TIME_LIMIT)
    return subprocess.run(
        command(**options),
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=options["timeout"] + TIME_LIMIT,
    )


def errors(done):
    """What a program wrote to standard error, before the summary that has to follow."""
    *lines, summary = done.stderr.splitlines(keepends=True)
    assert re.match(r"antler: \d+ .* on \d+ hart", summary), done.stderr
    return "".join(lines)


def reports(**options):
    done = run(format="json", **options)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def report(**options):
    """The report of a run that has to verify."""
    (only,) = reports(**options)
    assert only["verified"] is True
    return only


def on_every_chip(app, rel=0, bounded=(), **options):
    """Its cycles by harts, at class tiny. The results must agree, but for the `bounded` ones."""
    got = {harts: report(app=app, harts=harts, **options) for harts in (1, 5, 64, 256)}
    first, *rest = (
        {name: value for name, value in each["result"].items() if name not in bounded}
        for each in got.values()
    )
    close = {k: pytest.approx(v, rel=rel) if isinstance(v, float) else v for k, v in first.items()}
    assert rest == [close] * len(rest)
    return {harts: each["cycles"] for harts, each in got.items()}


def refusal(**options):
    """The message of a run that has to be refused."""
    done = run(**options)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


def saved_frames(folder, video):
    """As INPUT names them."""
    files = [folder / f"{i}.pgm" for i in range(len(video))]
    for file, frame in zip(files, video, strict=True):
        file.write_bytes(b"P5 %d %d 255\n" % frame.shape[::-1] + frame.tobytes())
    return ",".join(map(str, files))


def tracks(folder, video, **options):
    """An app's x, y, width and height, by frame and target."""
    report(input=saved_frames(folder, video), output=folder / "boxes.csv", **options)
    rows = np.loadtxt(folder / "boxes.csv", int, delimiter=",", skiprows=1)
    return rows[:, 2:].reshape(len(video), -1, 4)


def cases_in(source):
    """The names of the CASEs in a C file; see check.h."""
    return re.findall(r"^CASE\((\w+)", source.read_text(), re.M)


def linked(folder, name, *flags):
    command = [f"{ANTLER}-cc", "-O2", *STRICT.split(), *flags, PROGRAMS / name, "-o", folder / "a"]
    subprocess.run(command, check=True)
    return folder / "a"


def oks(name):
    return [f"ok {case}" for case in cases_in(PROGRAMS / name)]


def shared(name):
    """A file of the public data that may lie beside the checkout."""
    if not (SHARED / name).exists():
        pytest.skip(f"../shared/{name} is not there")
    return SHARED / name


def expected(app, class_):
    lines = map(json.loads, shared("expected.jsonl").read_text().splitlines())
    return next(x["result"] for x in lines if x["app"] == app and x.get("class") == class_)


def draws(count, seed=1):
    """The generator of the apps' inputs, written again from its definition."""
    z = np.uint64(seed) + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return z ^ z >> np.uint64(31)


def random_image(width, height, seed=1):
    pixels = draws(-(-width * height // 8), seed).astype("<u8").view(np.uint8)
    return pixels[: width * height].reshape(height, width)


def random_floats(count, seed=1):
    return (draws(count, seed) >> np.uint64(40)).astype(np.float32) / 2**24


def random_doubles(count, seed=1):
    return (draws(count, seed) >> np.uint64(11)) / 2**53
