"""One program on every board, and what the sanitizers and SHUFFLE find."""

import functools
import json
import re
import subprocess

import pytest

from antler import build
from antler.config import options
from support import ROOT, TIME_LIMIT, all_full, refusal, reports, run

BUGS = ROOT / "tests/programs/bugs.c"
DEBIAN_13 = ROOT / ".cache/debian13"
ALL = {"app": "all", "class_": "test"}


def results(**options):
    """Without what may rightly differ: a bound, one of several shortest tours, and times."""
    return {
        (got["app"], name): value
        for got in reports(**ALL, **options)
        for name, value in got["result"].items()
        if name not in ("mflops", "residual", "tour") and not name.endswith("_cycles")
    }


@functools.cache
def on_virt():
    found = results(harts=2, timing="native").items()
    return {k: pytest.approx(v, rel=1e-9) if isinstance(v, float) else v for k, v in found}


@pytest.mark.parametrize(
    "machine",
    [
        {"board": "virt32", "harts": 20},
        {"board": "host", "harts": 7, "clusters": 3, "sanitize": "thread"},
        *all_full(  # each is another build of every app
            {"board": "virt-sbi", "harts": 64},
            {"board": "virt-sbi", "harts": 9, "timing": "native"},
            {"board": "host", "harts": 64},
            {"board": "host", "harts": 7, "clusters": 3, "sanitize": "address"},
            {"board": "host", "harts": 7, "clusters": 3, "sanitize": "undefined"},
        ),
    ],
    ids=lambda machine: "-".join(map(str, machine.values())),
)
def test_the_apps_give_the_same_results(machine):
    assert results(**machine) == on_virt()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"board": "virt-sbi", "harts": 129}, "takes 128 at most: OpenSBI"),
        ({"board": "virt32", "class_": "huge", "app": "gf"}, "BOARD=virt32 has room for"),
        ({"board": "host", "timing": "chip"}, "has no chip model"),
        ({"board": "virt23"}, "did you mean virt32?"),
        ({"sanitize": "thread"}, "goes with BOARD=host"),
        ({"shuffle": 1, "timing": "native"}, "needs the chip model"),
    ],
)
def test_refusals(options, words):
    assert words in refusal(**{"app": "fast"} | options)


@pytest.mark.parametrize(
    ("sanitize", "bug", "words"),
    [
        ("thread", "race", "data race"),
        pytest.param("address", "beyond", "use-after-poison", marks=pytest.mark.full),
        pytest.param("address", "freed", "use-after-poison", marks=pytest.mark.full),
        pytest.param("undefined", "signed", "signed integer overflow", marks=pytest.mark.full),
    ],
)
def test_a_sanitizer_catches(sanitize, bug, words):
    done = run(src=BUGS, board="host", harts=4, sanitize=sanitize, args=bug)
    line = next(n for n, text in enumerate(BUGS.open(), 1) if f"/* {bug} */" in text)
    assert done.returncode and words in done.stderr and f"bugs.c:{line}" in done.stderr


@pytest.mark.full
def test_a_seed_finds_a_lost_wake_up():
    job = {"src": BUGS, "harts": 2, "args": "wake-up"}
    assert run(**job).returncode == 0
    seed, found = next((s, done) for s in range(200) if (done := run(shuffle=s, **job)).returncode)
    assert "hart 0 waits for the semaphore" in found.stderr and f"SHUFFLE={seed}" in found.stderr
    assert run(shuffle=seed, **job).stderr == found.stderr


def test_shuffle_changes_only_the_order():
    first, again, other = (
        reports(app="fast", class_="test", harts=4, shuffle=s)[0] for s in (0, 0, 1)
    )
    assert first == again and (first["shuffle"], other["shuffle"]) == (0, 1)
    assert first["cycles"] != other["cycles"] and first["result"] == other["result"]


def test_waits_are_counted_by_name():
    job = {"src": BUGS, "harts": 4, "args": "convoy", "format": "json"}
    assert "lock_waits" not in json.loads(run(**job).stdout)
    waits = json.loads(run(lock_waits=1, **job).stdout)["lock_waits"]
    assert waits == {"busy": pytest.approx((1 + 2 + 3) * 10_000, rel=0.1)}


def instructions_of(body, board, folder):
    """The mnemonics on the straight path through a function."""
    firmware = build.firmware(options.parse({"BOARD": board}), goal="headers")
    (folder / "f.c").write_text(f"#include <antler.h>\n{body}")
    command = [firmware.toolchain + "gcc", *firmware.flags("compile"), "-O2", "-S", "-o-", "f.c"]
    text = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return re.findall(r"^\t(?:\.L\w+: )?([a-z][\w.]*)", text.partition("\tret")[0], re.M)


@pytest.mark.parametrize("board", ["virt", "virt-sbi", "virt32"])
def test_the_hal_adds_nothing_to_a_lock(board, tmp_path):
    width = "w" if board == "virt32" else "d"
    by_hand = f"""void f(ant_lock_t *lock) {{
        hal_word_t old;
        __asm__ volatile("amoor.{width}.aqrl %0, %2, %1" : "=r"(old), "+A"(lock->state) : "r"(1L) : "memory");
        if (__builtin_expect(old != 0, 0)) ant__lock_wait(lock);
        *(volatile hal_word_t *)&lock->owner = (hal_word_t)ant__current;
    }}"""  # noqa: E501
    ours = instructions_of("void f(ant_lock_t *lock) { ant_lock(lock); }", board, tmp_path)
    assert sorted(ours) == sorted(instructions_of(by_hand, board, tmp_path))
    assert f"amoor.{width}.aqrl" in ours


def test_the_hal_adds_nothing_to_a_counter_read(tmp_path):
    """Beyond choosing between the device and the timer, which one image has to."""
    ours = instructions_of("uint64_t f(void) { return ant_cycles(); }", "virt", tmp_path)
    # The linker relaxes the first three to one load from tp.
    assert ours == ["lui", "add", "ld", "lbu", "beq", "slti", "ld"]


@pytest.mark.full
def test_qemu_10():
    subprocess.run([ROOT / "tests/debian/qemu.sh"], check=True, timeout=3 * TIME_LIMIT)
    for board, qemu in (("virt", "qemu-system-riscv64"), ("virt32", "qemu-system-riscv32")):
        job = ALL | {"board": board, "harts": 37}
        assert reports(qemu=DEBIAN_13 / "bin" / qemu, **job) == reports(**job)
