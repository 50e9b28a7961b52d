"""A port made outside the tree as docs/porting.md says, its images, and their logs.

One board serves all these tests, for each further one is built from nothing.
"""

import contextlib
import functools
import gzip
import json
import os
import re
import shutil
import subprocess
import threading

import numpy as np
import pytest
from PIL import Image

from antler import job
from antler.build import parts, program
from antler.config import board as boards
from antler.config import options
from antler.elf.image import Elf
from support import ROOT, TIME_LIMIT, all_full, command, random_image, refusal, report, run

BARE = ROOT / "tests/programs/bare.c"
KIB = 1024


@pytest.fixture(scope="session")
def port(tmp_path_factory):
    draft = tmp_path_factory.mktemp("port") / "sifive_u"
    shutil.copytree(ROOT / "hal/boards/template", draft)
    edits = re.search(r"```diff\n(.*?)```", (ROOT / "docs/porting.md").read_text(), re.S)[1]
    subprocess.run(["patch", "-sp1", "--fuzz=0"], cwd=draft, input=edits, text=True, check=True)
    if "PYTEST_XDIST_WORKER" not in os.environ:
        return draft
    shared = tmp_path_factory.getbasetemp().parent / draft.name
    with contextlib.suppress(OSError):  # another worker's copy is there
        draft.rename(shared)
    return shared


def antler(name, folder, **given):
    return subprocess.run(
        command(name, **given), cwd=folder, capture_output=True, text=True, timeout=TIME_LIMIT
    )


def image(folder, **given):
    """Returns the summary of sizes."""
    done = antler("image", folder, **given)
    assert done.returncode == 0, done.stderr
    rows = re.findall(r"^(.*?)  +([\d,]+)$", done.stdout, re.M)
    return {name: int(size.replace(",", "")) for name, size in rows}


def apps_in(file, word):
    symbols = Elf(file)
    return (symbols["ant__apps_end"] - symbols["ant__apps_start"]) // word


def capture(port, file, typed=b"", more=()):
    """One boot's UART, up to the frame with the status."""
    words = [*boards.load(str(port)).command(elf=str(file)), *more]
    log = b""
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as qemu:
        limit = threading.Timer(TIME_LIMIT, qemu.kill)
        limit.start()
        while not re.search(rb"@x.*\n", log) and (heard := qemu.stdout.read(4096)):
            log += heard
            if typed and b"antler> " in log:
                qemu.stdin.write(typed)
                typed = b""
        limit.cancel()
        qemu.kill()
    return log


def read(log, folder, **given):
    """`antler report`, and the runs that it finds."""
    (folder / "board.log").write_bytes(log)
    done = antler("report", folder, uart="board.log", **given)
    assert "Traceback" not in done.stderr, done.stderr
    results = folder / "results/results.jsonl"
    return done, [json.loads(line) for line in results.open()] if results.exists() else []


def test_the_port_is_short_and_keeps_its_promises(port):
    assert sum(len(file.read_text().splitlines()) for file in port.iterdir()) <= 200
    assert report(board=port, app="selftest")["result"]["promises_kept"] == 6


def test_selftest_names_a_hart_that_is_not_there(port, tmp_path):
    image(tmp_path, board=port, app="selftest")
    log = capture(port, tmp_path / "image/antler.bin", more=["-smp", "2"])
    assert b"selftest: ids: hart 1 (id 2) has not started" in log and re.search(rb"@x\d+ 1 ", log)


@pytest.fixture(scope="session")
def bench(port, tmp_path_factory):
    """A folder with an image of fast that has a prompt, a picture, and an output to send."""
    folder = tmp_path_factory.mktemp("bench")
    Image.fromarray(random_image(61, 47)).save(folder / "in.png")
    sizes = image(folder, board=port, app="fast", input="in.png", output="out.png", prompt=1)
    assert sizes["RAM"] == 128 * KIB
    return folder


@functools.cache
def boot(port, bench, typed):
    return capture(port, bench / "image/antler.bin", typed)


def test_the_three_files_are_one_image_of_one_app(bench):
    flat = (bench / "image/antler.bin").read_bytes()
    words = [int(line, 16) for line in (bench / "image/antler.hex").open()]
    assert np.array(words, "<u4").tobytes() == flat
    objcopy = ["riscv64-unknown-elf-objcopy", "-Obinary", "image/antler.elf", "objcopy.bin"]
    subprocess.run(objcopy, cwd=bench, check=True)
    assert (bench / "objcopy.bin").read_bytes() == flat
    assert apps_in(bench / "image/antler.elf", 4) == 1


def test_fast_in_128_kib_from_the_prompt_to_the_results(port, bench, tmp_path):
    too_long = b"x" * 201 + b"\r\n"
    first = boot(port, bench, too_long + b"HARTS=3\x7f1 threshold=30\r")
    refused, last = boot(port, bench, b"threshold=256\n"), boot(port, bench, b"\r")
    assert b"more than 200 characters" in first
    lines = (first + refused + last).splitlines()
    stamped = b"\0\xff loader\n" + b"".join(b"[12:00:00] " + line + b"\n" for line in lines)
    done, (one, failed, four) = read(stamped, tmp_path, output="out.png")

    assert done.returncode == 1 and "threshold" in failed["sweep"]["error"]
    assert (one["harts"], one["params"]["threshold"], one["verified"]) == (1, 30, True)
    on_virt = report(app="fast", harts=4, input=bench / "in.png", output=tmp_path / "virt.png")
    assert (four["harts"], four["result"], four["verified"]) == (4, on_virt["result"], True)
    assert (tmp_path / "out.png").read_bytes() == (tmp_path / "virt.png").read_bytes()
    assert (tmp_path / "results/report.html").exists()


def test_damage_is_named_and_no_output_is_written(port, bench, tmp_path):
    lines = boot(port, bench, b"\r").split(b"\n")
    at = next(i for i, line in enumerate(lines) if line.startswith(b"@d9 "))
    lines[at] = lines[at][:20] + bytes([lines[at][20] ^ 1]) + lines[at][21:]
    done, (kept,) = read(b"\n".join(lines), tmp_path, output="out.png")
    assert done.returncode == 1 and f"board.log:{at + 2}: frames are lost" in done.stderr
    assert kept["verified"] and not (tmp_path / "out.png").exists()


@pytest.mark.full
@pytest.mark.parametrize(
    "save",
    [
        lambda log: log.replace(b"\n", b""),
        lambda log: log.decode().encode("utf-16"),
        lambda log: gzip.compress(log),
        lambda log: re.sub(rb"@o.*\n", lambda line: line[0] * 2, log),
    ],
    ids=["carriage returns", "utf-16", "gzip", "a line twice"],
)
def test_logs_as_they_are_saved(save, port, bench, tmp_path):
    done, runs = read(save(boot(port, bench, b"\r") * 2), tmp_path, output="out.png")
    assert done.returncode == 0, done.stderr
    assert [each["sweep"]["settings"].get("REPEAT") for each in runs] == [None, 2]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda log: b"", "the file is empty"),
        (lambda log: bytes(byte ^ 0x55 for byte in log), "is the baud rate right?"),
        (lambda log: log[: log.index(b"verified")], "the log has no end for the boot"),
        (lambda log: log.replace(b"--app=fast", b"--app=last"), "no frame with its options"),
    ],
)
def test_a_log_without_a_report_is_refused(spoil, words, port, bench, tmp_path):
    done, runs = read(spoil(boot(port, bench, b"\r")), tmp_path)
    assert (done.returncode, runs) == (2, []) and words in done.stderr


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"input": "large.png"}, r"does not fit .*: it is [\d,]+ bytes larger than the RAM"),
        ({"app": "fats"}, "did you mean fast?"),
        ({"timing": "chip"}, "can only be native"),
        *(
            pytest.param(*case, marks=pytest.mark.full)
            for case in (
                ({"scratch": "100K"}, "does not fit .* lower SCRATCH"),
                ({"stack": "8K"}, "does not fit .* or STACK"),
                ({"args": "treshold=3"}, "did you mean threshold?"),
                ({"output": "a.png", "format": "text"}, "needs FORMAT=json"),
                ({"ram": "4M"}, "memory.ld gives its size"),
                ({"board": "host"}, "has no image to load"),
            )
        ),
    ],
)
def test_an_image_is_refused(given, words, port, tmp_path):
    Image.fromarray(random_image(400, 400)).save(tmp_path / "large.png")
    done = antler("image", tmp_path, **{"board": port, "app": "fast"} | given)
    assert done.returncode == 2 and re.search(words, done.stderr), done.stderr
    assert not (tmp_path / "image").exists()


def test_the_runtime_without_a_c_library(port, tmp_path):
    sizes = image(tmp_path, board=port, src=BARE, cflags="-nolibc")
    assert sizes["runtime's code"] + sizes["libraries' code"] <= 16 * KIB
    log = capture(port, tmp_path / "image/antler.elf")
    assert re.search(rb"\nright\r\n@x1 3 ", log), log


@pytest.mark.parametrize("app", ["lu", *all_full("fn", "tsp")])
def test_the_apps_that_fit_in_128_kib(port, app):
    assert report(board=port, app=app)["verified"]


@pytest.mark.full
def test_a_fault_in_a_log_gets_its_source_line(port, tmp_path):
    image(tmp_path, board=port, src=BARE, cflags="-nolibc", args="trap")
    done, (failed,) = read(capture(port, tmp_path / "image/antler.elf"), tmp_path)
    line = next(n for n, text in enumerate(BARE.open(), 1) if "__builtin_trap" in text)
    assert done.returncode == 1 and f"bare.c:{line}" in failed["sweep"]["error"]


@pytest.mark.full
def test_a_board_that_fails_before_it_has_its_options_ends_the_run(port, tmp_path):
    wrong = shutil.copytree(port, tmp_path / "wrong")
    source = (wrong / "board.c").read_text()
    (wrong / "board.c").write_text(source.replace("hart_count = HAL_MAX_HARTS", "hart_count = 9"))
    assert "gives 9 harts, not 1 to 4" in refusal(board=wrong, src=BARE, cflags="-nolibc")


def test_a_sweep_does_not_take_the_finished_image_for_another(port, tmp_path):
    done = antler("sweep", tmp_path, board=port, app="lu", harts=1, timeout=TIME_LIMIT)
    assert done.returncode == 0, done.stderr


@pytest.mark.full
def test_run_and_sweep_on_the_port(port, tmp_path):
    squares = report(board=port, app="squares", app_dir=ROOT / "docs/examples/apps")
    assert squares["harts"] == 4
    assert run(board=port, app="fast", spoil=1).returncode == 1
    done = antler("sweep", tmp_path, board=port, app="fast", harts="1,4", timeout=TIME_LIMIT)
    assert done.returncode == 0, done.stderr
    assert len((tmp_path / "results/results.jsonl").read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("most_hart = 4", "did you mean most_harts?"),
        ('run = "load {elk}"', "did you mean elf?"),
        ("", "has no `run`"),
    ],
)
def test_a_wrong_board_toml_is_refused(text, words, tmp_path):
    (tmp_path / "board.mk").touch()
    (tmp_path / "board.toml").write_text(text)
    assert words in refusal(board=tmp_path, app="fast")


def test_the_folders_tell_the_apps_and_the_workloads():
    with job.built(options.parse({})) as built:
        apps = built.apps()
    assert set(parts.shipped_apps()) == set(apps)
    assert set(parts.workloads()) == {name for name in apps if not apps[name].microbenchmark}


@pytest.mark.full
def test_each_app_links_alone(tmp_path):
    """From virt's objects, which are built anyway."""
    for name in parts.shipped_apps():
        firmware, objects = parts.objects(options.parse({}), [name])
        inputs, flags = list(map(str, objects)), ["-Wl,--strip-debug"]
        subprocess.run(
            program.link_command(firmware, inputs, flags, tmp_path / "a.elf"), check=True
        )
        assert apps_in(tmp_path / "a.elf", 8) == 1
