"""Integer sort against published answers and against NumPy."""

import json
import zlib

import numpy as np
import pytest

from support import draws, expected, refusal, report, reports, run

MOST = 2**32 - 1
CRAMPED = {"harts": 7, "clusters": 3, "scratch": "48K", "stack": "4K"}

# Each makes keys from an array of 64-bit draws.
SHAPES = {
    "full_range": lambda r: r >> 32,
    "all_equal": lambda r: r * 0 + MOST,
    "ascending": lambda r: np.arange(len(r)) * 3,
    "descending": lambda r: MOST - np.arange(len(r)),
    "extremes": lambda r: (r & 1) * MOST,
    "across_the_top_bit": lambda r: 2**31 - 500 + r % 1000,
    "one_outlier": lambda r: np.where(np.arange(len(r)) == 1001, 2**31, r >> 48),
    "one_common_key": lambda r: np.where(r % 4, 123456789, r >> 32),
    "every_magnitude": lambda r: r >> 32 >> r % 32,
    "sparse_bits": lambda r: r & 0x80402011,
}


def generated(count, seed=1):
    return draws(count, seed) >> 44


def result_of(keys):
    return {"crc32": f"{zlib.crc32(np.sort(keys).astype('<u4')):08x}"}


def sort_file(tmp_path, keys, **options):
    (tmp_path / "keys.txt").write_text("".join(f"{key}\n" for key in keys.tolist()))
    got = report(app="is", input=tmp_path / "keys.txt", **options)
    assert got["result"] == result_of(keys)
    return got


def full_except(values, *quick):
    return [v if v in quick else pytest.param(v, marks=pytest.mark.full) for v in values]


@pytest.mark.parametrize("harts", full_except([1, 5, 64, 256], 5, 64))
@pytest.mark.parametrize("class_", full_except(["test", "tiny", "small"], "test"))
def test_published_answers(class_, harts):
    answer = expected("is", class_)
    assert report(app="is", class_=class_, harts=harts)["result"] == answer


@pytest.mark.parametrize(
    ("count", "seed", "machine"),
    [
        (1, 1, {"harts": 40}),
        (3, 2, {"harts": 9, "clusters": 9}),
        (1001, 2**63 - 1, {"harts": 21, "io_harts": 4}),
        (4096, 4, {"harts": 4, "scratch": "64K", "stack": "4K"}),
        (10007, 5, {"harts": 1, "scratch": "8K"}),
        (50021, 6, CRAMPED),
        (100003, 7, {"harts": 18, "timing": "native"}),
        pytest.param(50021, 8, {"harts": 512}, marks=pytest.mark.full),
        pytest.param(50021, 9, {"harts": 512, "clusters": 512}, marks=pytest.mark.full),
        pytest.param(2**23, 1, {"harts": 8, "scratch": "256K"}, marks=pytest.mark.full),
    ],
)
def test_odd_sizes_and_machines(count, seed, machine):
    got = report(app="is", args=f"count={count} seed={seed}", **machine)
    assert got["result"] == result_of(generated(count, seed))


@pytest.mark.parametrize(
    "shape", full_except(SHAPES, "all_equal", "one_outlier", "one_common_key", "every_magnitude")
)
@pytest.mark.parametrize("timing", full_except(["chip", "native"], "chip"))
def test_any_keys_in_little_scratch(tmp_path, timing, shape):
    sort_file(tmp_path, SHAPES[shape](draws(20011)), timing=timing, **CRAMPED)


@pytest.mark.parametrize("shape", full_except(SHAPES, "every_magnitude"))
def test_any_keys_sort_in_parallel(tmp_path, shape):
    keys = SHAPES[shape](draws(200000))
    one, many = (sort_file(tmp_path, keys, harts=h, clusters=min(h, 4)) for h in (1, 16))
    assert one["cycles"] / many["cycles"] >= 6


def test_output_is_the_sorted_keys(tmp_path):
    sort_file(tmp_path, np.array([7, MOST, 0, 2**31, 7]), harts=2, output=tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "0\n7\n7\n2147483648\n4294967295\n"


def test_a_wrong_key_fails_the_check_even_in_order(tmp_path):
    (tmp_path / "keys.txt").write_text("30\n10\n20\n")
    done = run(app="is", harts=2, input=tmp_path / "keys.txt", spoil=1, format="json")
    assert (done.returncode, json.loads(done.stdout)["verified"]) == (1, False)


def test_too_little_scratch_is_refused():
    assert "raise SCRATCH" in refusal(app="is", class_="test", harts=1, scratch="5K")


def test_scratch_is_given_back():
    first, second = reports(app="is,is", harts=4, scratch="256K", args="count=20000")
    assert first["dma_bytes"] == second["dma_bytes"]


def test_speed_of_a_million_keys():
    got = report(app="is", harts=32, args=f"count={2**20}")
    assert got["instructions"] / 2**20 <= 52
    assert got["cycles"] * 32 / 2**20 <= 64
    assert 16 <= got["dma_bytes"] / 2**20 <= 17


@pytest.mark.full
def test_speed():
    some, many = (report(app="is", harts=harts) for harts in (16, 256))
    assert some["instructions"] <= 365e6
    assert many["cycles"] <= 2.4e6
    assert some["cycles"] / many["cycles"] >= 9.5
