"""ISOLATE: says what a hart has touched."""

from antler.analysis.records import SMALL_AREA, SMALL_BLOCK, Reader, place_name
from antler.analysis.symbols import Symbols


def fault(records: Reader, symbols: Symbols) -> str:
    """In the form that the firmware reports a failure in."""
    violation, owner, hart, writes, address = records.violation
    place = place_name(owner, records.clusters)
    variable = symbols.at(address)
    what = (  # in the order of `enum violation`
        f"in the heap of {place}, outside any block of at most {SMALL_BLOCK} bytes",
        f"in {variable.name}, a variable of {variable.size} bytes in DRAM",
        f"which makes over {SMALL_AREA} bytes that others have touched of hart {owner}'s stack",
        f"which makes over {SMALL_AREA} bytes that others have touched of the variables of {place}",
    )[violation]
    return (
        f"antler: hart {hart} (cluster {records.cluster_of[hart]}): ISOLATE: "
        f"it {'writes' if writes else 'reads'} {address:#x}, {what}; move bulk data by DMA\n"
        f"    calls {' '.join(f'{call:x}' for call in records.calls)}\n"
    )
