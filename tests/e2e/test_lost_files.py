"""No command writes over an input, over another output, or over a file that Antler did not make."""

import os
import shutil
import subprocess

import pytest
from PIL import Image

from antler.paths import version
from support import ANTLER, ROOT, TIME_LIMIT, random_image
from sweeps import FILES

FAST = "--app fast --class test --harts 2"
ARCHIVE = f"antler-{version()}.tar.gz"


@pytest.fixture
def folder(tmp_path):
    for name in ("a.png", "b.png"):
        Image.fromarray(random_image(32, 32)).save(tmp_path / name)
    (tmp_path / "hard.png").hardlink_to(tmp_path / "a.png")
    (tmp_path / "soft.png").symlink_to("a.png")
    (tmp_path / "here").symlink_to(".")
    (tmp_path / "later.png").symlink_to("new.png")
    (tmp_path / "chip.toml").write_text("dram.latency = 50\n")
    (tmp_path / "main.c").write_text('#include "my table.inc"\nint main(void) { return ZERO; }\n')
    (tmp_path / "my table.inc").write_text("#define ZERO 0\n")
    (tmp_path / "results.csv").write_text("x,y\n1,2\n3,4\n")
    (tmp_path / "board.log").write_text("a capture\n")
    shutil.copytree(ROOT / "docs/examples/apps", tmp_path / "apps")
    (tmp_path / "apps/mine.h").write_text("/* mine */\n")
    return tmp_path


def snapshot(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}


def shell(folder, line):
    how = {"capture_output": True, "text": True, "timeout": TIME_LIMIT}
    return subprocess.run(["sh", "-c", f'exec "$0" {line}', ANTLER], cwd=folder, **how)


def refusal(folder, line):
    before = snapshot(folder)
    done = shell(folder, line)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert snapshot(folder) == before
    return done.stderr


@pytest.mark.parametrize(
    ("line", "lost"),
    [
        (f"run {FAST} --chip chip.toml --trace here/apps/../chip.toml", "input chip.toml (CHIP)"),
        (f"run {FAST} --input b.png,a.png --output hard.png", "input a.png (INPUT)"),
        (f"run {FAST} --input soft.png --trace a.png", "input soft.png (INPUT)"),
        (f"run {FAST} --output new.png --trace ./new.png", "output, new.png (OUTPUT)"),
        (f"debug {FAST} --output here/new.png --trace later.png", "new.png (OUTPUT)"),
        (f"run {FAST} --app-dir apps --trace apps/mine.h", "mine.h (APP_DIR)"),
        (f"run {FAST} --trace board.log >>board.log", "standard output"),
        ("run --src main.c --trace board.log <board.log", "standard input"),
        ("run --src main.c --trace board.log -- --log=board.log", "board.log (ARGS)"),
        ("run --src main.c --trace 'my table.inc'", "my table.inc (#include)"),
        ("sweep --app km --input results.csv --out here", "input results.csv (INPUT)"),
        ("report board.log --out apps --output apps/speedup.png", "speedup.png (OUT)"),
        ("report board.log --out apps --image a.png --output a.png", "a.png (IMAGE)"),
    ],
)
def test_one_file_in_two_roles_is_refused(folder, line, lost):
    assert lost in refusal(folder, line).partition("would overwrite")[2]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        *((f"sweep {FAST} --out out", name) for name in FILES[1:]),
        ("report board.log --out out", "report.html"),
        (f"image {FAST} --out out", "antler.hex"),
        ("bitstream --out out", "antler.bit"),
        ("dist --out out", ARCHIVE),
        ("install --prefix out", "bin/antler-cc"),
        ("install --prefix out", "share/antler/toolchain.cmake"),
    ],
)
def test_a_file_that_antler_did_not_make_is_kept(folder, line, name):
    (folder / "out" / name).parent.mkdir(parents=True)
    shutil.copy(
        folder / ("a.png" if name.endswith(".png") else "results.csv"), folder / "out" / name
    )
    assert f"out/{name} is in the way" in refusal(folder, line)


def test_so_is_one_in_a_sweeps_own_folder(folder, whole):
    out = shutil.copytree(whole, folder / "out")
    with (out / "results.csv").open("a") as table:
        table.write("my remarks\n")
    assert "results.csv is in the way" in refusal(folder, f"sweep {FAST} --out out")
    (out / "results.csv").unlink()
    (out / "results.csv").symlink_to("elsewhere")
    assert "results.csv is in the way" in refusal(folder, f"sweep {FAST} --out out")
    (out / "results.jsonl").write_text("{my notes")
    assert "is not a run of a sweep" in refusal(folder, f"sweep {FAST} --out out")


@pytest.mark.parametrize("line", [f"image {FAST}", pytest.param("dist", marks=pytest.mark.full)])
def test_antler_replaces_what_it_has_made(folder, line):
    for _ in range(2):
        done = shell(folder, f"{line} --out out")
        assert done.returncode == 0, done.stderr


def test_a_device_may_take_two_outputs(folder):
    done = shell(folder, f"run {FAST} --trace {os.devnull} >{os.devnull}")
    assert done.returncode == 0, done.stderr
