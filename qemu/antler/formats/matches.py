"""Matches as MUMmer lists them, from their rows and the last arrays of `genomes`."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from antler.formats import fasta
from antler.formats.arrays import Array


def write(file: Path, arrays: Sequence[Array]) -> None:
    matches = arrays[0][np.lexsort((arrays[0][:, 1], arrays[0][:, 0]))].astype(np.int64)
    references, queries = arrays[1].ravel(), arrays[2].ravel()
    if len(arrays) > 3:
        names = fasta.unpack_names(arrays[3])
    else:
        names = ["reference", *(f"query{n + 1}" for n in range(len(queries)))]
    owners = np.searchsorted(references, matches[:, 1], "right") - 1
    matches[:, 1] -= references[owners]
    bounds = [*np.searchsorted(matches[:, 0], queries), len(matches)]

    with file.open("w", encoding="utf-8") as out:
        for query, (first, end) in enumerate(itertools.pairwise(bounds)):
            out.write(f"> {names[len(references) + query]}\n")
            for owner, (at, place, length) in zip(
                owners[first:end], matches[first:end], strict=True
            ):
                name = f"  {names[owner]}  " * (len(references) > 1)
                out.write(f"{name}{place + 1:8}  {at - queries[query] + 1:8}  {length:8}\n")
