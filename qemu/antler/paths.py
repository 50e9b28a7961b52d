"""Where the checkout keeps things."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path("build")  # both under ROOT
CACHE = Path(".cache")  # `make clean` keeps it
BOARDS = ROOT / "hal" / "boards"
CHIPS = ROOT / "qemu" / "chips"
