"""A size that overflows is refused, and never taken for the small one that it wraps round to."""

import pytest

from support import ROOT, all_full, run

HUGE = {"src": ROOT / "tests/programs/huge_sizes.c", "cflags": "-fopenmp", "harts": 1}
REDUCTION, DMA = "bytes is larger than memory", "leaves RAM"


@pytest.mark.parametrize("board", ["virt", *all_full("virt32")])
def test_what_can_fail_does(board):
    done = run(board=board, **HUGE)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("board", ["virt", *all_full("virt32")])
@pytest.mark.parametrize(
    ("call", "timing", "words"),
    [
        ("reduce", "chip", REDUCTION),
        ("reduce-all", "native", REDUCTION),
        *((call, "native", DMA) for call in ("stride", "rows", "bytes")),
    ],
)
def test_the_rest_stops_the_run(call, timing, words, board):
    done = run(args=call, timing=timing, board=board, **HUGE)
    assert done.returncode == 70 and words in done.stderr, done.stderr


def test_the_model_refuses_more_bytes_than_it_can_count():
    assert DMA in run(args="rows", **HUGE).stderr


def test_a_negative_stride_is_no_overflow_without_an_engine():
    assert run(args="backwards", timing="native", **HUGE).returncode == 0
