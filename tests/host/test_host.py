"""Builds the C programs beside this file for the host, and runs them."""

import contextlib
import random
import re
import subprocess
from pathlib import Path

import pytest

from antler.config import chip
from antler.errors import Failure
from support import ROOT, TIME_LIMIT, cases_in

HERE = Path(__file__).parent
LAYERS = ["sim", "isa", "network", "memory", "cpu", "device", "analysis", "check", "plugin"]
FLAGS = ["-std=gnu11", "-O1", "-g", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}"]
FLAGS += ["-fsanitize=undefined", "-fno-sanitize-recover", "-iquote", ROOT / "qemu/model"]


def passes(name, folder, *inputs):
    source = HERE / f"{name}.c"
    subprocess.run(["cc", *FLAGS, source, *inputs, "-o", folder / name], check=True)
    done = subprocess.run(
        [folder / name], cwd=folder, capture_output=True, text=True, timeout=TIME_LIMIT
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [f"ok {case}" for case in cases_in(source)]


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    """The model's, by folder."""
    found = {}
    for folder in filter(Path.is_dir, (ROOT / "qemu/model").iterdir()):
        out = tmp_path_factory.mktemp(folder.name)
        subprocess.run(["cc", *FLAGS, "-c", *folder.glob("*.c")], cwd=out, check=True)
        found[folder.name] = sorted(out.iterdir())
    return found


def symbols(files, which):
    return set(subprocess.check_output(["nm", "-gj", which, *files], text=True).split())


def test_the_models_folders_use_only_those_below(objects):
    assert sorted(objects) == sorted(LAYERS)
    for i, layer in enumerate(LAYERS[:-1]):
        above = LAYERS[i + 1 :]
        used = symbols(objects[layer], "--undefined-only")
        assert not used & symbols([f for name in above for f in objects[name]], "--defined-only")
        assert not [name for name in used if name.startswith("qemu_")]
        for source in (ROOT / "qemu/model" / layer).iterdir():
            included = re.findall(r'#include "(?:\.\./)?(\w+)/', source.read_text())
            assert not set(included) & set(above), source


@pytest.fixture(scope="module")
def rig(objects):
    """What a program that includes rig.h is built with."""
    model = [file for layer in LAYERS[: LAYERS.index("analysis")] for file in objects[layer]]
    settings = ",".join(f'"{setting}"' for setting in chip.load("default").model_arguments())
    return [f"-DDEFAULT_CHIP={settings}", *model]


@pytest.mark.parametrize(
    "name", ["core", "pipeline", "memory", "caches", "coherence", "network", "device", "vector"]
)
def test_model(name, rig, tmp_path):
    passes(name, tmp_path, *rig)


# Small caches, so that lines are evicted, and the ends of the other keys' ranges.
CHOICES = {
    "cache.size": [512, 2048],
    "cache.ways": [1, 2, 8],
    "cache.line": [8, 64, 256],
    "cache.mshrs": [0, 1, 64],
    "core.store_buffer": [0, 1, 64],
    "l2.size": [0, 2048, 8192],
    "l2.ways": [1, 4],
    "l2.sharing": ["private", "cluster", "sliced"],
    "coherence.protocol": ["directory", "distributed", "broadcast"],
    "prefetch.streams": [0, 1, 64],
    "prefetch.distance": [1, 64],
    "prefetch.degree": [1, 64],
    "prefetch.level": [1, 2],
    "network.topology": ["torus", "mesh", "ring", "crossbar"],
    "network.bytes_per_cycle": [1, 16384],
    "network.link_bytes_per_cycle": [0, 3, 16384],
    "dram.latency": [0, 100, 1_000_000],
    "dram.channels": [1, 3, 64],
    "model.quantum": [1, 10_000],
}


def test_random_chips_stay_coherent(rig, tmp_path):
    draw, accepted = random.Random(1), []
    while len(accepted) < 100:
        settings = [f"{key}={draw.choice(values)}" for key, values in CHOICES.items()]
        with contextlib.suppress(Failure):
            chip.load("default", settings)
            accepted.append(" ".join(settings) + "\n")
    (tmp_path / "chips").write_text("".join(accepted))
    passes("invariants", tmp_path, *rig)


def test_device_tree(tmp_path):
    subprocess.run(["dtc", "-q", "-o", tmp_path / "gaps.dtb", HERE / "gaps.dts"], check=True)
    passes("fdt", tmp_path, "-fsanitize=address", ROOT / "boot/fdt.c")


def test_the_small_printf_and_strtod(tmp_path):
    passes("small", tmp_path, "-lm")


def test_printf_scanf_and_strtod(tmp_path):
    sources = set(ROOT.glob("runtime/libc/convert/*.c")) - {ROOT / "runtime/libc/convert/strtod.c"}
    flags = ["-fsanitize=address", f"-I{ROOT}/runtime/include", f"-I{ROOT}/hal/boards/host"]
    names = ["-include", HERE / "convert_names.h", "-U_FORTIFY_SOURCE", "-Wno-nonnull-compare"]
    subprocess.run(["cc", *FLAGS, *flags, *names, "-c", *sources], cwd=tmp_path, check=True)
    passes("convert", tmp_path, *flags, *tmp_path.glob("*.o"), "-lm")


def test_fma(tmp_path):
    passes("fused", tmp_path, "-lm")
