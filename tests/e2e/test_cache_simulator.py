"""The model's misses, against pycachesim's on a trace of the same run."""

import shlex
import subprocess

import numpy as np
import pytest
from cachesim import Cache, CacheSimulator, MainMemory

from antler import tools
from antler.config import chip
from support import ROOT, all_full, reports

QEMU = "qemu-system-riscv64"
LOAD, STORE, FETCH, BEGIN, END = range(5)  # as in record.c
CHIPS = {
    "default": "format = 1",
    "instruction cache": "fetch = {size = 2048, ways = 2, line = 32}\n"
    "cache = {size = 6144, ways = 3, line = 32, mshrs = 4}\ncore.store_buffer = 4",
    "sliced L2": 'l2 = {size = 32768, ways = 4, sharing = "sliced"}',
    # pycachesim's L2 does not evict from the L1. Ours never has to, if the L1 is direct-mapped.
    "private L2": "cache.ways = 1\nl2 = {size = 32768, ways = 4}",
    "cluster's L2": 'cache = {ways = 1, line = 128}\nl2 = {size = 65536, sharing = "cluster"}',
}


@pytest.fixture(scope="module")
def recorder(tmp_path_factory):
    """A folder with `qemu`, which writes `trace` there."""
    folder = tmp_path_factory.mktemp("recorder")
    interface = f"-DPLUGIN_INTERFACE={tools.plugin_interface(QEMU)}"
    source, plugin = ROOT / "tests/host/record.c", folder / "record.so"
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", f"-I{ROOT}", interface, source, "-o", plugin], check=True
    )
    settings = shlex.quote(f"file={plugin},to={folder / 'trace'}")
    (folder / "qemu").write_text(f'#!/bin/sh\nexec {QEMU} "$@" -plugin {settings}\n')
    (folder / "qemu").chmod(0o755)
    return folder


def is_inclusive(values):
    return values["l2.size"] and values["l2.sharing"] != "sliced"


def simulator(values, line, *parts):
    """A hierarchy of those parts of the chip, and its caches. An L2 that includes the L1 knows of
    each write, as if the L1 wrote through."""
    memory, caches = MainMemory(), []
    for part in reversed(parts):
        ways, below = values[f"{part}.ways"], caches[0] if caches else None
        sets = max(values[f"{part}.size"] // ways // line, 1)
        back = not (below and is_inclusive(values))
        policy = {"write_back": back, "write_allocate": back, "load_from": below, "store_to": below}
        caches.insert(0, Cache(part, sets, ways, line, "LRU", **policy))
    memory.load_to(caches[-1])
    memory.store_from(caches[-1])
    return CacheSimulator(caches[0], memory), caches


def simulate(values, trace):
    """The counts of the first span, by the report's names."""
    parts = ["cache"] + ["l2"] * bool(values["l2.size"])
    data, caches = simulator(values, values["cache.line"], *parts)
    code, (instructions,) = simulator(values, values["fetch.line"], "fetch")

    def counts():
        l1, last = caches[0].stats(), caches[-1].stats()
        found = {"l1_hits": l1["LOAD_count"] - l1["MISS_count"], "l1_misses": l1["MISS_count"]}
        if not is_inclusive(values):
            found["writebacks"] = l1["EVICT_count"]
        found["dram_write_bytes"] = last["EVICT_count"] * values["cache.line"]
        if values["l2.size"]:  # it takes a write-back that misses for a load as well
            found["l2_misses"] = last["MISS_count"] - (last["LOAD_count"] - l1["MISS_count"])
            found["l2_hits"] = l1["MISS_count"] - found["l2_misses"]
        if values["fetch.size"]:
            found["fetch_misses"] = instructions.stats()["MISS_count"]
        return found

    start = {}
    for record, address in np.fromfile(trace, "<u8").reshape(-1, 2).tolist():
        access = [address]  # given a bare number, pycachesim 0.3.1 leaves its upper half undefined
        if record == BEGIN:
            start = counts()
        elif record == END and start:
            return {name: count - start[name] for name, count in counts().items()}
        elif record == FETCH:
            code.load(access)
        elif record != END:
            data.load(access)  # a store alone would not make its line the newest
            if record == STORE:
                data.store(access)
    raise AssertionError("the trace has no span")


@pytest.mark.parametrize(
    "name", ["instruction cache", "sliced L2", *all_full("default", "private L2", "cluster's L2")]
)
def test_the_misses_equal_pycachesims(name, recorder):
    file, source = recorder / "chip.toml", ROOT / "tests/programs/mixed_accesses.c"
    file.write_text(CHIPS[name])
    (got,) = reports(src=source, harts=1, chip=file, qemu=recorder / "qemu")
    expected = simulate(chip.load(str(file)).values, recorder / "trace")
    assert min(expected.values()) > 1000
    assert {count: got["memory"][count] for count in expected} == expected
