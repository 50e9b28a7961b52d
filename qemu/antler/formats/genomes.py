"""A reference and queries, in two FASTA files.

The arrays are each file's codes, where its sequences start among them, and all the names.
apps/rodinia/mummer/mummer.h describes the codes.
"""

from pathlib import Path

import numpy as np

from antler.formats import fasta, naming, note
from antler.formats.arrays import Array

FILES = ["the reference's FASTA file", "that of the queries"]
OTHER = 4
_CODES = bytes(b"ACGT".index(byte) if byte in b"ACGT" else OTHER for byte in range(256))


def read(*files: Path) -> list[Array]:
    codes, starts, named = [], [], []
    for file in files:
        with naming(file):
            records = fasta.records(file)
        joined = b" ".join([b"", *(record.letters for record in records), b""]).translate(_CODES)
        if others := joined.count(OTHER) - len(records) - 1:
            note(file, f"letters other than A, C, G and T match nothing; it has {others}")
        places = np.cumsum([1, *(len(record.letters) + 1 for record in records[:-1])])
        codes.append(fasta.row_of(joined))
        starts.append(places.astype(np.uint32).reshape(-1, 1))
        named += records
    return [*codes, *starts, fasta.pack_names(named)]
