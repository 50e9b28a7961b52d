"""The runs behind the tables. They are sweeps, so only what has changed runs again."""

import functools
import json
import subprocess
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from antler.config import chip

ROOT = Path(__file__).resolve().parents[3]
ANTLER = str(ROOT / "qemu/bin/antler")
TIME_LIMIT = 1800  # seconds, for each run
MEGAHERTZ = chip.load("default").values["clock.mhz"]

Report = dict[str, Any]


def _folder(options: Mapping[str, object]) -> Path:
    out = ROOT / "build/figures" / f"{zlib.crc32(repr(options).encode()):08x}"
    words = [f"--{name.rstrip('_')}={value}" for name, value in options.items()]
    command = [ANTLER, "sweep", f"--out={out}", f"--timeout={TIME_LIMIT}"]
    subprocess.run([*command, *words], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    return out


def sweep(**options: object) -> list[Report]:
    """In the order of the lists."""
    lines = (_folder(options) / "results.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def _output(**options: object) -> str:
    words = [f"--{name}={value}" for name, value in options.items()]
    command = [ANTLER, "run", f"--timeout={TIME_LIMIT}", *words]
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def program(source: str, **options: object) -> str:
    """What an OpenMP program prints."""
    return _output(src=source, cflags="-fopenmp", **options)


@functools.cache
def comparison(harts: int, wait_policy: str | None = None) -> dict[str, float]:
    """The cycles of comparison.c, on Antler; or given a policy, on glibc and libgomp."""
    source, options = "tests/openmp/comparison.c", {}
    if wait_policy is None:
        options = {"src": source, "cflags": "-fopenmp"}
    else:
        file = ROOT / "build/figures/comparison"
        file.parent.mkdir(parents=True, exist_ok=True)
        compiler = ["riscv64-linux-gnu-gcc", "-O2", "-g", "-fopenmp", "-static", source, "-o", file]
        subprocess.run(compiler, cwd=ROOT, check=True, capture_output=True)
        options = {"program": str(file)}
        options |= {"env": f"OMP_WAIT_POLICY={wait_policy}"} if wait_policy else {}
    lines = map(str.split, _output(harts=harts, **options).splitlines())
    return {name: float(nanoseconds) * MEGAHERTZ / 1000 for name, nanoseconds in lines}


def find(reports: list[Report], **wanted: object) -> Report:
    """The one that has these fields or parameters."""
    (report,) = (each for each in reports if wanted.items() <= (each | each["params"]).items())
    return report


def plots() -> dict[str, Path]:
    """By their names in docs/."""
    harts = "1,4,16,64"
    sweeps = {
        # `tsp` has the towns of class small, because class tiny is too little for 256 harts.
        "speedup": {
            "app": "fast,fn,gf,is,km,lu,tsp",
            "harts": "16,32,64,128,256",
            "args": "towns=15",
        },
        "heat": {
            "src": "docs/examples/heat.c",
            "cflags": "-fopenmp",
            "harts": harts,
            "region": "parallel",
            "set": "cache.size=8192,32768",
        },
        "mandelbrot": {
            "src": "docs/examples/mandelbrot.c",
            "args": "{harts} 8 set.pgm",
            "harts": harts,
            "set": "network.latency=10,40",
        },
    }
    return {f"{name}.png": _folder(options) / "speedup.png" for name, options in sweeps.items()}
