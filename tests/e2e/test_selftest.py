"""selftest passes a sound board, and names the promise that a broken one breaks."""

import re

import pytest

from support import ROOT, all_full, report, run

BROKEN = ROOT / "tests/boards/broken"
FAULTS = re.findall(
    r"\w+", re.search(r"enum fault {([^}]*)}", (BROKEN / "hal_board.h").read_text())[1]
)


def broken(fault, **options):
    return {"app": "selftest", "board": BROKEN, "stack": 3072 + FAULTS.index(fault), **options}


@pytest.mark.parametrize(
    "machine",
    [
        {"harts": 1},
        {"harts": 35, "io_harts": 2},
        *all_full(
            broken("NONE"),
            broken("NO_WFI"),
            *(broken(fault, harts=1) for fault in ("NONE", "NO_WFI", "NO_ALARM")),
            {"harts": 1, "board": "virt-sbi", "timing": "native"},
            {"board": "template"},
            {"board": ROOT / "tests/boards/rom"},
            {"harts": 512},
            {"harts": 9, "board": "virt-sbi", "timing": "native"},
            {"harts": 3, "board": "host", "sanitize": "thread"},
        ),
    ],
    ids=lambda machine: "-".join(str(value).split("/")[-1] for value in machine.values()),
)
def test_a_sound_board_keeps_all_six(machine):
    result = report(**machine | {"app": "selftest"})["result"]
    assert (result["promises_kept"], result["options_checked"]) == (6, 4)


@pytest.mark.full
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("NONE", r"ids: hart 2 \(id 2\) has not started"),
        ("STILL", r"counter: hart 0 sees hal_board_cycles\(\) stand still"),
        ("BACK", r"counter: hart 0 sees hal_board_cycles\(\) go back"),
        ("WRONG", "atomics: hart 1 finds hal_fetch_add wrong"),
        ("TORN", "atomics: hart 0 finds that hal_fetch_add has lost updates"),
        ("STUCK", r"atomics: hart 1 \(id 1\) does not come back from an atomic"),
        ("MIRROR", r"memory: \w+ and \w+ are one word"),
        ("STALE_HEAP", "coherence: hart 1 does not see another hart's store to the DRAM heap"),
        ("STALE", "coherence: hart 0 saw hart 1's store"),
        ("DEAF", r"wake-up: hart \d \(id \d\) sleeps on: hal_board_interrupt"),
        ("NO_ALARM", r"wake-up: hart \d \(id \d\) sleeps on: .* at the deadline"),
    ],
)
def test_the_broken_promise_is_named(fault, message):
    done = run(**broken(fault, harts=3 if fault == "NONE" else 2))
    assert (done.returncode, done.stdout) == (1, "")
    assert re.fullmatch(f"antler: selftest: {message}.*\n", done.stderr), done.stderr


@pytest.mark.parametrize("harts", [1, 2])
def test_a_counter_that_stops_in_wfi(harts):
    done = run(**broken("STOPS", harts=harts))
    assert (done.returncode, done.stdout) == (1, "")
    assert re.match(r"antler: selftest: counter: hart \d sees \S+ stop in wfi", done.stderr)
