"""TRACE: turns the model's events into the Trace Event Format, one at a time."""

import functools
import json
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from antler.analysis.records import Reader, place_name
from antler.analysis.symbols import Symbols
from antler.files import replacing

EVENT = struct.Struct("=4H4Q")  # qemu/model/analysis/timeline.c
TASK, WAIT, DMA, MESSAGE = range(4)
EVENTS_AT_ONCE = 4096

# Perfetto takes these for a system's process and thread ids, so none is 0 and no two are the same.
REGIONS, FIRST_CLUSTER, FIRST_HART = 1, 2, 1000
IDS_A_CHIP = 2000


class Chip(NamedTuple):
    """One of several in a timeline."""

    number: int = 0
    prefix: str = ""  # of its tracks' names


def _events(file: Path) -> Iterator[tuple[int, ...]]:
    with file.open("rb") as stream:
        while data := stream.read(EVENT.size * EVENTS_AT_ONCE):
            yield from EVENT.iter_unpack(data)


def _microseconds(nanoseconds: int) -> str:
    return f"{nanoseconds // 1000}.{nanoseconds % 1000:03}"


def _track_name(kind: str, process: int, thread: int, name: str) -> Iterator[str]:
    heading = {"ph": "M", "pid": process, "tid": thread}
    yield json.dumps(heading | {"name": f"{kind}_name", "args": {"name": name}})
    yield json.dumps(heading | {"name": f"{kind}_sort_index", "args": {"sort_index": thread}})


class Timeline:
    def __init__(
        self, records: Reader, symbols: Symbols, nanoseconds: Callable[[int], int], chip: Chip
    ) -> None:
        """`nanoseconds` gives whole ones for a cycle, so that no two slices overlap by rounding."""
        self._records = records
        self._nanoseconds = nanoseconds
        self._prefix = chip.prefix
        self._regions, self._first_cluster, self._first_hart = (
            first + chip.number * IDS_A_CHIP for first in (REGIONS, FIRST_CLUSTER, FIRST_HART)
        )
        self._task = functools.cache(lambda function: json.dumps(symbols.at(function).name))
        self._wait = functools.cache(
            lambda line, callee: json.dumps(symbols.callee(line, callee) if line else "idle")
        )
        self._tracks = {
            hart: f'"pid":{self._first_cluster + cluster},"tid":{self._first_hart + hart}'
            for hart, cluster in records.cluster_of.items()
        }

    def _at(self, track: str, cycle: int) -> str:
        return f'{track},"ts":{_microseconds(self._nanoseconds(cycle))}'

    def _slice(self, category: str, name: str, track: str, start: int, end: int) -> str:
        length = _microseconds(self._nanoseconds(end) - self._nanoseconds(start))
        return (
            f'{{"ph":"X","cat":"{category}","name":{name},{self._at(track, start)},'
            f'"dur":{length},"args":{{"cycles":{end - start}}}}}'
        )

    def _headings(self) -> Iterator[str]:
        records = self._records
        yield from _track_name("process", self._regions, self._regions, self._prefix + "regions")
        for cluster in sorted(set(records.cluster_of.values())):
            process, name = self._first_cluster + cluster, place_name(cluster + 1, records.clusters)
            yield from _track_name("process", process, process, self._prefix + name)
        for hart, cluster in records.cluster_of.items():
            yield from _track_name(
                "thread", self._first_cluster + cluster, self._first_hart + hart, f"hart {hart}"
            )
        for name, start, end in records.spans:
            yield self._slice(
                "region",
                json.dumps(name),
                f'"pid":{self._regions},"tid":{self._regions}',
                start,
                end,
            )

    def _transfer(self, number: int, event: tuple[int, ...]) -> Iterator[str]:
        """Transfers overlap, so they are asynchronous events of the cluster."""
        _, hart, source, to, start, end, size, _ = event
        source_name, to_name = (place_name(place, self._records.clusters) for place in (source, to))
        common = f'"cat":"dma","name":"DMA","id2":{{"local":"{number:#x}"}}'
        details = f'"from":"{source_name}","to":"{to_name}","bytes":{size},"hart":{hart}'
        yield f'{{"ph":"b",{common},{self._at(self._tracks[hart], start)},"args":{{{details}}}}}'
        yield f'{{"ph":"e",{common},{self._at(self._tracks[hart], end)}}}'

    def _message(self, number: int, event: tuple[int, ...]) -> Iterator[str]:
        """An arrow needs a slice at each end."""
        _, _, sender, receiver, sent, received, _, _ = event
        ends = (('"send"', '"s"', sender, sent), ('"receive"', '"f","bp":"e"', receiver, received))
        for name, phase, hart, cycle in ends:
            yield self._slice("message", name, self._tracks[hart], cycle, cycle + 1)
            place = self._at(self._tracks[hart], cycle)
            yield f'{{"ph":{phase},"cat":"message","name":"message","id":{number},{place}}}'

    def entries(self, events: Path) -> Iterator[str]:
        yield from self._headings()
        for number, event in enumerate(_events(events), 1):
            kind, hart, _, _, start, end, what, line = event
            if kind == DMA:
                yield from self._transfer(number, event)
            elif kind == MESSAGE:
                yield from self._message(number, event)
            elif kind == TASK:
                yield self._slice("task", self._task(what), self._tracks[hart], start, end)
            else:
                yield self._slice("wait", self._wait(line, what), self._tracks[hart], start, end)


def write(file: Path, entries: Iterator[str]) -> None:
    with replacing(file) as draft, draft.open("w") as stream:
        stream.write(f'{{"displayTimeUnit":"ns","traceEvents":[\n{next(entries)}')
        stream.writelines(f",\n{entry}" for entry in entries)
        stream.write("\n]}\n")
