"""REGION: what a program's report covers, and where a function of that name begins."""

import dataclasses
import difflib
import enum
import re
from collections.abc import Sequence

from antler.analysis.symbols import Symbols
from antler.config.options import Options
from antler.errors import Failure

COPY = re.compile(r"\.(constprop|isra|part|lto_priv)\.\d+")  # GCC's, which calls may go to
KEEP_IT = "add -fno-inline to CFLAGS, or __attribute__((noinline)) to the function"


class Kind(enum.IntEnum):
    """As `enum region` in qemu/model/analysis/analysis.h."""

    MARKED = 0
    MARKED_OR_ALL = 1
    ALL = 2
    PARALLEL = 3
    FUNCTION = 4


@dataclasses.dataclass(frozen=True)
class Region:
    kind: Kind
    entries: Sequence[int] = ()  # of a function, its copies and its overloads
    warning: str = ""


def _spellings(symbol: str, signature: str) -> set[str]:
    """For C++ also without parameters, template arguments or namespaces."""
    name, count = signature.replace("(anonymous namespace)::", ""), 1
    name = with_arguments = re.sub(r"\([^{]*$", "", name)
    while count:
        name, count = re.subn(r"<[^<>]*>", "", name)
    parts = name.rpartition(" ")[2].split("::")
    tails = {"::".join(parts[i:]) for i in range(len(parts))}
    return {symbol, signature, with_arguments, with_arguments.partition(" ")[2]} | tails


def _function(name: str, symbols: Symbols) -> Region:
    functions = [each for each in symbols.image.sized if symbols.image.is_code(each.start)]
    originals = [COPY.sub("", each.name) for each in functions]
    signatures = symbols.image.demangle(originals)
    entries, known = set(), set()
    for function, original, signature in zip(functions, originals, signatures, strict=True):
        spellings = _spellings(original, signature) if signature != original else {original}
        if name in {*spellings, function.name} and ".cold" not in original:
            entries.add(function.start)
        if symbols.is_programs(function.start):
            known |= spellings

    inlined = symbols.image.inlined_calls(name.rpartition("::")[2])
    where = ", ".join(sorted(set(inlined))[:3])
    if entries:
        warning = f"REGION={name} leaves out the calls that were inlined, at {where}; {KEEP_IT}"
        return Region(Kind.FUNCTION, sorted(entries), warning if inlined else "")
    if inlined:
        raise Failure(f"REGION={name}: the compiler has inlined it, at {where}; {KEEP_IT}")
    close = difflib.get_close_matches(name, sorted({"all", "parallel", *known}), n=1)
    raise Failure(
        f"REGION={name}: the program has no such function"
        + (f"; did you mean {close[0]}? " if close else ". ")
        + "One that is never called is not linked, and one that was inlined has no symbol: "
        + KEEP_IT
    )


def choose(options: Options, symbols: Symbols) -> Region:
    """Refuses what the image has no means to measure."""
    if not options.runs_a_program:
        return Region(Kind.MARKED)
    if options.region in ("all", "parallel"):
        return Region(Kind[options.region.upper()])
    if options.region:
        symbols.require(f"REGION={options.region} needs")
        return _function(options.region, symbols)
    if not options.fast_forward:
        return Region(Kind.MARKED_OR_ALL)
    if "ant_region_begin" in symbols.addresses or symbols.is_stripped:
        return Region(Kind.MARKED)
    advice = "give REGION=parallel, or a function's name"
    return Region(Kind.ALL, warning=f"FAST_FORWARD skips nothing of the whole run; {advice}")


def why_empty(options: Options) -> str:
    """For a run that ended with nothing measured."""
    if options.region == "parallel":
        return (
            "REGION=parallel: the program started no team and no thread. Build OpenMP with "
            "-fopenmp; if `main` works alone on one hart, name the function that does the work"
        )
    if options.region:
        return f"REGION={options.region}: the program never called it"
    return "FAST_FORWARD skipped the whole run: the program never called ant_region_begin()"
