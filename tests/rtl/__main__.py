"""Usage: python -m rtl [PROGRAM or BOARD ...]

Measures those cases, or all, on the RTL and on the model, and rewrites cycles.jsonl. The RTL runs
again only if its digest, or the image's, is not the stored one.
"""

import sys

from rtl import measure
from rtl.cases import CASES


def main(*only: str) -> None:
    entries = measure.load()
    with measure.Machine(modelled=False) as rtl, measure.Machine(modelled=True) as model:
        for case in CASES:
            if only and not {case.program, case.board} & set(only):
                continue
            hardware, old = measure.hardware_digest(case.board), entries.get(case)
            current = old and (old.hardware, old.rtl.image) == (hardware, rtl.image(case))
            run = old.rtl if old and current else rtl.run(case)
            entries[case] = measure.Entry(hardware, run, model.run(case))
            measure.save({each: entries[each] for each in CASES if each in entries})


main(*sys.argv[1:])
