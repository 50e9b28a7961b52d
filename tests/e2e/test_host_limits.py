"""When the host lacks something, the command says what, and fails with the right status."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from PIL import Image

import sshd
from support import ANTLER, ROOT, TIME_LIMIT, all_full, random_image, run

FAST = "--app fast --class test --harts 2"
HELLO = ROOT / "docs/examples/hello.c"
LATIN_1 = os.fsdecode(b"caf\xe9")
ALONE = ["unshare", "--map-root-user", "--mount"]


def shell(line, folder=None, before=()):
    """`antler` is this checkout's."""
    env = os.environ | {"PATH": f"{ANTLER.parent}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
    how = {"capture_output": True, "errors": "replace", "timeout": TIME_LIMIT, "env": env}
    done = subprocess.run([*before, "sh", "-c", line], cwd=folder, **how)
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr, done.stderr
    return done


@pytest.mark.parametrize(
    ("limit", "job"),
    [
        ("-v 6000000", f"--src {HELLO}"),
        ("-v 1000000", FAST),
        pytest.param("-d 1500000", f"--src {HELLO} --harts 16", marks=pytest.mark.full),
        pytest.param("-v 9000000", f"--src {HELLO} --harts 512", marks=pytest.mark.full),
        pytest.param("-v 2000000", f"--src {HELLO} --board host", marks=pytest.mark.full),
    ],
)
def test_a_job_runs_within_the_address_space_that_it_has(limit, job):
    done = shell(f"ulimit {limit}; antler run {job}")
    assert done.returncode == 0, done.stderr
    if job == FAST:  # a program gets less RAM, which moves its heap
        assert done.stdout == shell(f"antler run {job}").stdout
    else:
        assert "cluster 0" in done.stdout


@pytest.mark.parametrize("job", ["--class huge", "--ram 2G"])
def test_a_job_that_cannot_fit_names_ulimit(job):
    done = shell(f"ulimit -v 1500000; antler run {FAST} {job}")
    assert done.returncode == 2 and "raise `ulimit -v`" in done.stderr


def test_qemus_own_failure_is_not_a_wrong_output(tmp_path):
    qemu = sshd.script(tmp_path / "qemu", 'exec qemu-system-riscv64 -no-such-option "$@"')
    done = run(app="fast", timing="native", qemu=qemu)
    assert done.returncode == 2 and "QEMU could not start" in done.stderr


@pytest.mark.parametrize(
    ("line", "place"),
    [
        (f"TMPDIR=$PWD/small antler run {FAST}", "the temporary folder"),
        (f"antler run {FAST} --args 'width=256 height=256' --output small/a.pgm", "small/a.pgm"),
        *(
            pytest.param(*case, marks=pytest.mark.full)
            for case in [
                (f"antler sweep {FAST},1,3,4,5,6,7 --out small", "small/results.jsonl"),
                (f"antler run {FAST} --harts 64 --trace small/a.json", "small/a.json"),
                (f"antler image {FAST} --out small", "small/antler.elf"),
                (f"TMPDIR=$PWD/small antler sweep {FAST}", "the temporary folder"),
                (f"TMPDIR=$PWD/small antler run {FAST} --input big.png", "the temporary folder"),
            ]
        ),
    ],
)
def test_a_full_disk(line, place, tmp_path):
    if not shutil.which("unshare") or shell("true", before=ALONE).returncode:
        pytest.skip("there are no user namespaces here, in which to mount a small disk")
    (tmp_path / "small").mkdir()
    Image.fromarray(random_image(200, 200)).save(tmp_path / "big.png")
    done = shell(f"mount -t tmpfs -o size=4k small small && {line}", tmp_path, ALONE)
    assert done.returncode == 2, done.stderr
    assert place in done.stderr and "No space left on device; free some space" in done.stderr


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("antler help >&-", 2, "standard output is closed"),
        (f"antler run {FAST} >/dev/full", 2, "cannot write to standard output: No space left"),
        ("antler help 1</dev/null", 2, "cannot write to standard output"),
        (f"antler run {FAST} <&- 2>&-", 0, ""),
        ("antler run --harts 0 2>/dev/full", 2, ""),
    ],
)
def test_streams_that_fail(line, status, words):
    done = shell(line)
    assert done.returncode == status and words in done.stderr


def test_a_reader_that_has_gone():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([ANTLER, "help"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (128 + signal.SIGPIPE, b"")


@pytest.mark.parametrize("step", [20, *all_full(2)])
def test_ctrl_c_at_the_start(step):
    words = [ANTLER, "run", "--app=fast", "--class=large", f"--timeout={TIME_LIMIT}"]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    for milliseconds in range(0, 200, step):
        with subprocess.Popen(words, stderr=subprocess.PIPE, preexec_fn=restore) as antler:
            time.sleep(milliseconds / 1000)
            antler.send_signal(signal.SIGINT)
            assert antler.stderr.read() == b""
        assert antler.returncode in (128 + signal.SIGINT, -signal.SIGINT)


def test_timeout_does_not_wait_for_an_emulator_that_is_stuck(tmp_path):
    qemu = sshd.script(tmp_path / "qemu", f"exec >/dev/null 2>&1; sleep 15; touch {tmp_path}/ended")
    done = run(src=HELLO, harts=1, timing="native", qemu=qemu, timeout=0.1)
    assert done.returncode == 124 and "where the harts were: timed out" in done.stderr
    assert not (tmp_path / "ended").exists()


def test_the_makefile_may_have_spaces_in_its_path(tmp_path):
    (tmp_path / "it's a  path").symlink_to(ROOT)
    done = shell(f"""make -sf "{tmp_path}/it's a  path/Makefile" help""", tmp_path)
    assert "IO_HARTS" in done.stdout, done.stderr


def test_names_that_are_not_utf_8(tmp_path):
    Image.fromarray(random_image(32, 32)).save(tmp_path / f"{LATIN_1}.png")
    (tmp_path / f"{LATIN_1}.toml").write_text("dram.latency = 50")
    files = f"--input {LATIN_1}.png --chip {LATIN_1}.toml --out {LATIN_1}"
    done = shell(f"antler sweep --app fast --harts 1 {files}", tmp_path)
    assert done.returncode == 0, done.stderr
    record = json.loads((tmp_path / LATIN_1 / "results.jsonl").read_bytes())
    assert b'"INPUT": "\'caf\\\\xe9.png\'"' in json.dumps(record, ensure_ascii=False).encode()
    for name in ("results.csv", "report.html"):
        assert r"caf\xe9.toml" in (tmp_path / LATIN_1 / name).read_text("utf-8")
