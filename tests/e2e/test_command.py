"""The command, make in front of it, and what both refuse."""

import os
import shutil
import subprocess
import tomllib

import pytest

from support import ROOT, TIME_LIMIT, command, refusal, report, run

SMALL = {"app": "fast", "class_": "test", "harts": 2}


def make(*words, **environment):
    return subprocess.run(
        ["make", "-s", "-C", ROOT, *words],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=TIME_LIMIT,
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"harts": 0}, "HARTS=0: it must be a whole number from 1 to 512"),
        ({"harts": 513}, "HARTS=513"),
        ({"clusters": 3}, "more clusters than the 2 compute harts"),
        ({"io_harts": 2}, "leaves none"),
        ({"hart": 1}, "did you mean HARTS?"),
        ({"app": "slow"}, "no app 'slow'"),
        ({"class_": "big"}, "choose from: test, tiny"),
        ({"args": "widht=3"}, "unknown parameter 'widht'; fast takes width"),
        ({"args": "arc=8"}, "from 9 to 16"),
        ({"args": "width=1000000 height=1000000"}, "MiB of memory"),
        ({"input": "missing.png"}, "INPUT=missing.png: the file does not exist"),
        ({"output": "missing/out.png"}, "the folder missing does not exist"),
        ({"scratch": "4K"}, "too little scratch"),
        ({"chip": "missing.toml"}, "no such file"),
        ({"cross_compile": "missing-"}, "missing-gcc is not installed: run `make setup`"),
    ],
)
def test_refusals(options, words):
    assert words in refusal(**SMALL | options)


def test_a_cut_off_image_leaves_the_output_alone(tmp_path):
    (tmp_path / "cut.pgm").write_bytes(b"P5 64 64 255\n" + bytes(1000))
    (tmp_path / "out.png").write_text("precious")
    assert "cut.pgm" in refusal(app="fast", input=tmp_path / "cut.pgm", output=tmp_path / "out.png")
    assert (tmp_path / "out.png").read_text() == "precious"


def test_a_qemu_without_plugins(tmp_path):
    qemu = tmp_path / "qemu"
    qemu.write_text(
        '#!/bin/sh\ncase "$*" in *-plugin*) echo "-plugin: invalid option" >&2; exit 1;; esac\n'
        f'exec {shutil.which("qemu-system-riscv64")} "$@"\n'
    )
    qemu.chmod(0o755)
    assert "TIMING=native" in refusal(qemu=qemu, **SMALL)
    assert report(qemu=qemu, timing="native", **SMALL)["timing"] == "native"


def test_make_passes_on_its_command_line_and_no_more(tmp_path):
    output = tmp_path / "it's $HOME.png"
    words = ["run", "APP=fast", "CLASS=test", "HARTS=2", f"OUTPUT={output}", "ARGS=arc=9 seed=2"]
    done = make(*words, FORMAT="json", CLUSTERS="9", CFLAGS="-broken")
    assert done.stdout == run(args="arc=9 seed=2", **SMALL).stdout != ""
    assert output.exists()
    assert make("run", "APP=fast", "HARTS=0").returncode


def test_help_and_list():
    assert "IO_HARTS" in make().stdout
    assert "width=64/2048/4096/8192/16384/24576" in make("list").stdout


def test_version():
    package = tomllib.loads((ROOT / "qemu/pyproject.toml").read_text())["project"]
    said = subprocess.check_output(command("--version"), text=True)
    assert said == f"antler {package['version']}\n"


def test_runs_side_by_side_agree_to_the_byte():
    words = command(app="fast", harts=48, args="width=300 height=300", timeout=TIME_LIMIT)
    runs = [subprocess.Popen(words, stdout=subprocess.PIPE) for _ in range(10)]
    (only,) = {each.communicate()[0] for each in runs}
    assert b"verified      true" in only
