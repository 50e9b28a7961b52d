"""`antler image`."""

import dataclasses
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from antler import files, runners
from antler.config import board, table, values
from antler.config.options import Options
from antler.elf.image import Elf
from antler.errors import Failure
from antler.job import link, request
from antler.job.standalone import ImageJob

FILES = dict.fromkeys(link.FILES, link.is_image)


@dataclasses.dataclass(frozen=True)
class ImageOptions:
    out: Path = table.option(Path("image"), values.path, "the folder to write", fills=FILES)
    prompt: bool = table.option(False, values.flag, "1 has the image ask for options at boot")


def checked(given: table.Given, own: ImageOptions) -> Options:
    if given.get("TIMING", "native") != "native":
        raise Failure("an image runs without the chip model, so TIMING can only be native")
    defaults = {"TIMING": "native"} | ({} if "SRC" in given else {"FORMAT": "json"})
    chosen = request.for_run(defaults | given, own)
    for name in {"STDIN", "REGION", "REPORT"} & given.keys():
        raise Failure(f"{name} goes with a run, not with an image")
    if own.prompt and chosen.src:
        raise Failure("PROMPT goes with APP, not with SRC")
    if chosen.output and chosen.format != "json":
        raise Failure("OUTPUT comes back through `antler report`, which needs FORMAT=json")
    if runners.capabilities(chosen.board).host_process:
        raise Failure(f"BOARD={chosen.board} runs programs, and has no image to load")
    if board.stock_soc(chosen.board):
        raise Failure(f"an image for BOARD={chosen.board} needs CSR=, the csr.json of a LiteX SoC")
    return chosen


def save(products: Iterable[Path], out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for file in products:
        with files.replacing(out / file.name) as draft:
            shutil.copyfile(file, draft)


def summary(sizes: dict[str, int]) -> str:
    rows = sizes | {"RAM": sum(sizes.values())}
    return "\n".join(f"{name:<24}{size:>14,}" for name, size in rows.items())


def main(arguments: Sequence[str]) -> int:
    given = table.read("image", arguments, Options, ImageOptions)
    own = table.parse(ImageOptions, given)
    chosen = checked(given, own)
    with files.temporary_folder() as work:
        boot, sizes = ImageJob(chosen, work, to_run=False).link(own.prompt)
        save((work / name for name in FILES), own.out)
        print(f"{own.out / boot.image.name}, .bin and .hex, to load at {Elf(boot.image).start:#x}")
    print(summary(sizes))
    return 0
