"""ISOLATE: says what a hart has touched."""

from antler.analyses.notes import SMALL_AREA, SMALL_BLOCK, Reader, place_name
from antler.analyses.symbols import Symbols


def fault(notes: Reader, symbols: Symbols) -> str:
    """In the form that the firmware reports a failure in."""
    breach, owner, hart, writes, address = notes.breach
    place = place_name(owner, notes.clusters)
    variable = symbols.at(address)
    what = (  # in the order of `enum breach`
        f"in the heap of {place}, outside any block of at most {SMALL_BLOCK} bytes",
        f"in {variable.name}, a variable of {variable.size} bytes in DRAM",
        f"which makes over {SMALL_AREA} bytes that others have touched of hart {owner}'s stack",
        f"which makes over {SMALL_AREA} bytes that others have touched of the variables of {place}",
    )[breach]
    return (
        f"antler: hart {hart} (cluster {notes.cluster_of[hart]}): ISOLATE: "
        f"it {'writes' if writes else 'reads'} {address:#x}, {what}; move bulk data by DMA\n"
        f"    calls {' '.join(f'{call:x}' for call in notes.calls)}\n"
    )
