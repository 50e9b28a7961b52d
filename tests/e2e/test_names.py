"""Reports are UTF-8 whatever bytes a name has, and the name stays readable."""

import csv
import io
import json
import os
import shlex

from support import ROOT, reports, run

SOURCE = ROOT / "tests/programs/names.c"
EDGES = "\x7f\x80\u07ff\u0800\ud7ff\ue000\U00010000\U0010ffff"
NAMES = {
    "Größe".encode("latin-1"): "Größe",
    "Größe 日本 😀".encode(): "Größe 日本 😀",
    "é".encode() + b" and \xe9": "é and é",
    EDGES.encode(): EDGES,
    b'a "b", \\ \t\x01': 'a "b", \\ \t\x01',
    # Each byte stands alone: cut short, overlong, a surrogate, and beyond U+10FFFF.
    **{
        name: name.decode("latin-1")
        for name in (
            b"caf\xc3",
            b"\xf0\x9f\x98",
            b'\xe6\x97"',
            b"\xc0\xaf\xe0\x9f\xbf\xf0\x8f\xbf\xbf",
            b"\xed\xa0\x80",
            b"\xf4\x90\x80\x80\xf5\x80\x80\x80\xff",
        )
    },
    # Longer than the model keeps, which cuts the first in mid-character.
    ("x" + "日" * 100).encode(): "x" + "日" * 100,
    b"\xe9" * 300: "é" * 300,
}
JOB = {"src": SOURCE, "harts": 2, "lock_waits": 1, "args": shlex.join(map(os.fsdecode, NAMES))}


def test_json_and_the_profile_of_each_region():
    got = [
        json.loads(line) for line in run(format="json", profile=1, **JOB).stdout.split("\n")[:-1]
    ]
    assert [(each["app"], *each["lock_waits"], "profile" in each) for each in got] == [
        (name, name, True) for name in NAMES.values()
    ]


def test_csv():
    rows = csv.DictReader(io.StringIO(run(format="csv", **JOB).stdout))
    assert [(row["app"], row["lock_waits"].rpartition("=")[0]) for row in rows] == [
        (name, name) for name in NAMES.values()
    ]


def test_the_names_of_files(tmp_path):
    source, chip = (tmp_path / os.fsdecode(name) for name in (b"caf\xe9.c", b"gro\xdf.toml"))
    source.write_text(SOURCE.read_text())
    chip.write_text("[dram]\nlatency = 50\n")
    (got,) = reports(src=source, chip=chip, harts=1, args="region")
    assert got["chip"] == "groß"
