"""The report's `memory`, STATS, and the profile's misses."""

import itertools
import json

import pytest

from support import ROOT, report, reports, run

MISSES = ROOT / "tests/programs/misses.c"
KINDS = ("l1_misses", "l2_misses", "coherence_misses", "fetch_misses")
LINES, BYTES = 4096, 1 << 16  # as in misses.c


def line_with(comment):
    (number,) = (n for n, x in enumerate(MISSES.read_text().splitlines(), 1) if comment in x)
    return f"{MISSES.relative_to(ROOT)}:{number}"


@pytest.fixture(scope="module", params=["default", "tiled"])
def regions(request):
    got = reports(src=MISSES, chip=request.param, harts=4, clusters=4, stats=1, profile=1)
    return {each["app"]: each for each in got}


def test_the_parts_sum_to_the_report(regions):
    for got in regions.values():
        harts, profile = got["stats"]["harts"], got["profile"]
        totals = got["memory"] | got["hart_cycles"] | {"instructions": got["instructions"]}
        dram = [link["bytes"] for link in got["stats"]["links"] if link["kind"] == "dram"]
        assert dram == [totals.pop("dram_read_bytes"), totals.pop("dram_write_bytes")]
        assert {name: sum(hart[name] for hart in harts) for name in totals} == totals
        for table in profile["functions"], profile["misses"]:
            assert [sum(row[kind] for row in table) for kind in KINDS] == [totals[k] for k in KINDS]


def test_misses_are_charged_to_their_lines(regions):
    got = regions["walk"]
    top = got["profile"]["misses"][0]
    assert (top["source"], top["function"]) == (line_with("every load misses"), "walk")
    (walk,) = (row for row in got["profile"]["functions"] if row["function"] == "walk")
    assert top["l1_misses"] == walk["l1_misses"] == LINES
    assert top["l2_misses"] == pytest.approx(LINES if got["chip"] == "tiled" else 0, abs=2)
    assert got["memory"]["l1_hits"] == pytest.approx(LINES, abs=50)
    assert got["memory"]["dram_read_bytes"] == pytest.approx(LINES * 64, rel=0.01)


def test_a_librarys_misses_go_to_the_line_that_called_it(regions):
    profile = regions["clear"]["profile"]
    assert profile["misses"][0]["source"] == line_with("in the library")
    assert max(profile["functions"], key=lambda row: row["l1_misses"])["function"] == "memset"


def test_coherence_misses_are_told_apart(regions):
    got = regions["share"]
    top = got["profile"]["misses"][0]
    assert top["source"] == line_with("changes hands")
    assert 390 < top["coherence_misses"] < top["l1_misses"] <= 400  # a hart's first is a cold one
    assert all(hart["invalidations"] > 50 for hart in got["stats"]["harts"])


def test_a_transfer_shows_on_the_links_of_its_route(regions):
    got = regions["copy"]
    busy = {(e["from"], e["to"]): e for e in got["stats"]["links"] if e["bytes"] >= BYTES}
    route = ["cluster 0", "router 0", "router 1", "router 3", "cluster 3"]
    assert set(busy) == set(itertools.pairwise(route))
    assert busy["cluster 0", "router 0"]["utilization"] > 0.5
    assert ("utilization" in busy["router 0", "router 1"]) == (got["chip"] == "tiled")


def test_stats_as_text_and_of_a_whole_run():
    done = run(src=MISSES, harts=2, args="whole", stats=1, profile=1)
    assert "stats of the whole run" in done.stdout and "missed at" in done.stdout
    rows = [line.split() for line in done.stdout.splitlines()]
    (heading,) = (i for i, row in enumerate(rows) if row[:2] == ["hart", "cluster"])
    first = dict(zip(rows[heading], rows[heading + 1], strict=True))
    assert int(first["l1_misses"].replace(",", "")) > LINES and "l2_hits" not in first


def test_ideal_timing_counts_no_memory():
    got = report(app="fast", class_="test", harts=2, timing="ideal", stats=1)
    assert "memory" not in got and got["stats"]["links"] == []
    assert "l1_hits" not in json.dumps(got["stats"])
