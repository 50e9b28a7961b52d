"""The runs behind the tables. They are sweeps, so only what has changed runs again."""

import json
import subprocess
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
ANTLER = str(ROOT / "qemu/bin/antler")
TIME_LIMIT = 1800  # seconds, for each run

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


def program(source: str, **options: object) -> str:
    """What an OpenMP program prints."""
    words = [f"--{name}={value}" for name, value in options.items()]
    command = [ANTLER, "run", f"--src={source}", "--cflags=-fopenmp", f"--timeout={TIME_LIMIT}"]
    done = subprocess.run([*command, *words], cwd=ROOT, check=True, capture_output=True, text=True)
    return done.stdout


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
