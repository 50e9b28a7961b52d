"""Two FASTA files of one sequence each: a row of capital letters for each, then their names."""

from pathlib import Path

from antler.formats import fasta, naming, note
from antler.formats.arrays import Array
from antler.formats.text import LineError

FILES = ["a FASTA file", "another"]
NOT_IN_BLOSUM62 = "JOU"


def _only_record(file: Path) -> fasta.Record:
    with naming(file):
        record, *others = fasta.records(file)
        if others:
            raise LineError(others[0].line, "a second sequence starts here; give one in each file")
    if odd := [letter for letter in NOT_IN_BLOSUM62 if ord(letter) in record.letters]:
        note(file, f"BLOSUM62 has no {' or '.join(odd)}, which is scored as X")
    return record


def read(*files: Path) -> list[Array]:
    both = [_only_record(file) for file in files]
    return [*(fasta.row_of(record.letters) for record in both), fasta.pack_names(both)]
