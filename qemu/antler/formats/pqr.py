"""The charged atoms of a PQR file: x, y, z and the charge of each.

Three empty arrays follow, as wide as the grid's sides, for the app plans its memory from shapes.
"""

import re
from pathlib import Path

import numpy as np

from antler.formats import cells, rows, text
from antler.formats.arrays import Array
from antler.formats.text import LineError, shown

MAX_EXTENT = 1000
LARGEST = 1e6
SPACING = 0.5

_ATOM = re.compile(r"\s*(?:ATOM|HETATM)(?![A-Z])", re.I)
_OTHER_RECORD = re.compile(  # those of the PDB format
    r"\s*(?:ANISOU|AUTHOR|CAVEAT|CISPEP|COMPND|CONECT|CRYST1|DBREF|END|EXPDTA|FORMUL|HEADER|HELIX"
    r"|HET(?:NAM|SYN)?\b|JRNL|KEYWDS|LINK|MASTER|MDLTYP|MODEL|MODRES|MTRIX|NUMMDL|OBSLTE|ORIGX"
    r"|REMARK|REVDAT|SCALE|SEQADV|SEQRES|SHEET|SITE|SOURCE|SPLIT|SPRSDE|SSBOND|TER|TITLE)",
    re.I,
)
_RESIDUE = re.compile(r"\w?-?\d+[A-Z]?", re.I)  # a chain may touch it, and an insertion code
_TOUCHING = re.compile(r"(\.\d+)-")  # in fixed columns, a minus may take the place of a space
_ELEMENT = re.compile(r"[A-Z]{1,2}", re.I)
_FIELDS = ("x", "y", "z", "the charge")


def _atom(line: int, fields: list[str], fields_before: int) -> list[float]:
    # If a number is missing, a chain that is a digit passes for the residue, and the residue for x.
    shifted = 5 <= len(fields) < fields_before and "." not in fields[-5]
    if len(fields) < 8 or shifted or not _RESIDUE.fullmatch(fields[-6]):
        cause = "an atom's line ends in the residue's number, x, y, z, the charge and the radius"
        raise LineError(line, f"{cause}; is this one cut off, or not PQR?")
    values = []
    for name, field in zip(_FIELDS, fields[-5:-1], strict=True):
        values.append(cells.number_on(line, field, f"for {name}, "))
        if abs(values[-1]) > LARGEST:
            raise LineError(line, f"for {name}, {shown(field)} is beyond {LARGEST:.0f}")
    # The radius is not used. But if it is negative, it is the charge, and a field is missing.
    if cells.number_on(line, fields[-1], "for the radius, ", finite=False) < 0:
        raise LineError(line, f"the radius, {shown(fields[-1])}, is negative")
    return values


def _charged_atoms(file: Path) -> dict[int, list[float]]:
    """By line."""
    # A PDB file ends its lines in an element too, after two numbers that are no charge and radius.
    has_elements = ".pqr" in map(str.lower, file.suffixes)
    atoms = {}
    fields: list[str] = []
    for block in map(rows.without_comments, text.blocks(file)):
        for line, record in block.lines():
            if start := _ATOM.match(record):
                fields_before = len(fields)
                fields = _TOUCHING.sub(r"\1 -", record[start.end() :]).split()
                if has_elements and fields and _ELEMENT.fullmatch(fields[-1]):
                    fields.pop()
                atoms[line] = _atom(line, fields, fields_before)
            elif not _OTHER_RECORD.match(record):
                raise LineError(line, f"{shown(record.split()[0])} is not a record of a PQR file")
            elif atoms and record.split()[0].upper() == "MODEL":
                raise LineError(line, "a second model starts here; keep only one")
    if not any(atom[-1] for atom in atoms.values()):
        raise ValueError(f"it has no {'charged atom' if atoms else 'ATOM or HETATM line'}")
    return {line: atom for line, atom in atoms.items() if atom[-1]}


def read(file: Path) -> list[Array]:
    by_line = _charged_atoms(file)
    atoms = np.array(list(by_line.values()))
    places = atoms[:, :3]
    extents = np.ptp(places, axis=0)
    if extents.max() > MAX_EXTENT:
        along = places[:, extents.argmax()]
        stray = list(by_line)[np.abs(along - np.median(along)).argmax()]
        cause = f"this atom is {extents.max():g} angstroms from another along an axis"
        raise LineError(stray, f"{cause}; the limit is {MAX_EXTENT}")
    sides = (int((extent + 2 * SPACING) / SPACING) + 1 for extent in extents)
    return [atoms, *(np.empty((0, side), np.uint8) for side in sides)]
