"""Friendly numbers against published answers and against a sieve."""

import json
import math
from collections import Counter
from fractions import Fraction

import pytest

from support import TIMINGS, expected, refusal, report, run


def result_of(first, count):
    end = first + count
    sigmas = dict.fromkeys(range(first, end), 0)
    for divisor in range(1, math.isqrt(end - 1) + 1):
        for n in range(max(divisor**2, first + -first % divisor), end, divisor):
            sigmas[n] += sum({divisor, n // divisor})
    clubs = Counter(Fraction(sigma, n) for n, sigma in sigmas.items())
    pairs = sum(math.comb(members, 2) for members in clubs.values())
    return {"pairs": pairs, "sigma_sum": sum(sigmas.values())}


@pytest.mark.parametrize("harts", [1, 5, 64, 256])
@pytest.mark.parametrize(
    "class_", ["test", *(pytest.param(name, marks=pytest.mark.full) for name in ("tiny", "small"))]
)
def test_published_answers(class_, harts):
    answer = expected("fn", class_)
    assert report(app="fn", class_=class_, harts=harts)["result"] == answer


@pytest.mark.parametrize("harts", [1, 5, 64, 256])
@pytest.mark.parametrize(
    ("count", "pairs", "sigma_sum"),
    [(4096, 77, 13802279), pytest.param(65536, 1263, 3532518195, marks=pytest.mark.full)],
)
def test_published_ranges_from_1(count, pairs, sigma_sum, harts):
    got = report(app="fn", harts=harts, args=f"first=1 count={count}")
    assert got["result"] == {"pairs": pairs, "sigma_sum": sigma_sum}


@pytest.mark.parametrize(
    ("first", "count", "machine"),
    [
        (1, 1, {"harts": 40}),
        (6, 22, {"harts": 2}),  # 6 and 28 are the first friends
        (6, 23, {"harts": 70}),
        (29, 3001, {"harts": 7, "clusters": 3}),
        (1, 9001, {"harts": 8, "scratch": "24K"}),
        (1, 1000, {"harts": 21, "io_harts": 4}),
        (2**32 - 20, 41, {"harts": 18}),
        (2**40, 3, {"harts": 3}),
        *((2, 5000, {"harts": 35, "timing": timing}) for timing in TIMINGS),
        pytest.param(1, 700, {"harts": 512}, marks=pytest.mark.full),
        pytest.param(1, 700, {"harts": 100, "clusters": 100}, marks=pytest.mark.full),
        pytest.param(8000001, 4096, {"harts": 8, "scratch": "256K"}, marks=pytest.mark.full),
    ],
)
def test_ranges_and_machines(first, count, machine):
    got = report(app="fn", args=f"first={first} count={count}", **machine)
    assert got["result"] == result_of(first, count)


@pytest.mark.parametrize("count", [1, 512])
def test_spoilt_output_fails(count):
    done = run(app="fn", harts=3, args=f"first=1 count={count}", spoil=1, format="json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["verified"] is False


@pytest.mark.parametrize(
    ("setting", "limit"),
    [("first=0", 2**40), (f"first={2**40 + 1}", 2**40), (f"count={2**22 + 1}", 2**22)],
)
def test_refusals(setting, limit):
    assert f"from 1 to {limit}" in refusal(app="fn", args=setting)


def test_speed():
    some, many = (report(app="fn", harts=harts) for harts in (16, 256))
    assert some["result"] == many["result"]
    assert some["instructions"] <= 40e6
    assert some["cycles"] / many["cycles"] >= 15
