"""The values that a chip's keys may have, alone and together."""

from collections.abc import Collection, Iterator
from typing import Any

Values = dict[str, Any]  # by section.key: a whole number, or one of WORDS
Conflict = tuple[tuple[str, ...], str]  # the beginnings of the keys at fault, and what is wrong

WORDS = {
    "core.multiplier": ("pipelined", "iterative"),
    "cluster.memory": ("scratch", "dram"),
    "cache.replacement": ("lru", "random"),
    "network.topology": ("torus", "mesh", "ring", "crossbar"),
    "l2.sharing": ("private", "cluster", "sliced"),
    "coherence.protocol": ("directory", "distributed", "broadcast"),
}
ANY_DELAY = (0, 1_000_000)
RANGES = {  # by key, or else by section
    "clock.mhz": (1, 100_000),
    "core": (1, 10_000),
    "core.wrong_guess": (0, 10_000),
    "core.issue_width": (1, 4),
    "core.store_buffer": (0, 64),
    "predictor.counters": (0, 1 << 20),
    "predictor.counter_bits": (1, 2),
    "predictor.history": (0, 20),
    "predictor.hash_bits": (0, 20),
    "predictor.btb_miss": (0, 100),
    "predictor.btb": (0, 1 << 16),
    "predictor.btb_ways": (1, 128),
    "predictor.return_stack": (0, 1024),
    "vector.bits_per_cycle": (8, 16_384),
    "delay": (0, 10_000),
    "fetch.size": (0, 1 << 26),
    "fetch.ways": (1, 64),
    "fetch.line": (4, 4096),
    "fetch.width": (0, 64),
    "fetch.queue": (0, 16),
    "bus": (0, 10_000),
    "cluster.harts": (1, 512),
    "cluster.scratch": (1, 1 << 30),
    "cluster.banks": (0, 64),
    "network.bytes_per_cycle": (1, 16_384),
    "network.link_bytes_per_cycle": (0, 16_384),
    "dram.bytes_per_cycle": (1, 16_384),
    "dram.write_bytes_per_cycle": (0, 16_384),
    "dram.channels": (1, 64),
    "cache.size": (8, 1 << 26),
    "cache.ways": (1, 64),
    "cache.line": (8, 4096),
    "cache.mshrs": (0, 64),
    "l2.size": (0, 1 << 28),
    "l2.ways": (1, 64),
    "coherence.trackers": (0, 64),
    "prefetch.streams": (0, 64),
    "prefetch.distance": (1, 64),
    "prefetch.degree": (1, 64),
    "prefetch.level": (1, 2),
    "link.latency": (0, 10**9),
    "link.bytes_per_cycle": (0, 16_384),
    "model.quantum": (1, 1_000_000),
}
# A part, the key that turns it on, and the beginnings of the keys that need it.
PARTS = (
    ("bus", "bus.word", ("bus.",)),
    ("L2", "l2.size", ("l2.",)),
    ("prefetcher", "prefetch.streams", ("prefetch.",)),
    ("instruction cache", "fetch.size", ("fetch.ways",)),
    ("table of counters", "predictor.counters", ("predictor.history", "predictor.counter_bits")),
    ("history", "predictor.history", ("predictor.hash_bits",)),
    ("limit to fetching", "fetch.width", ("fetch.queue",)),
    ("BTB", "predictor.btb", ("predictor.btb_",)),
    ("price for a misprediction", "core.wrong_guess", ("predictor.",)),
)
NOT_WITH_A_BUS = (
    *("core.store_buffer", "cache.mshrs", "l2.", "coherence.", "prefetch.", "cluster.banks"),
    *("network.topology", "network.link_bytes_per_cycle", "dram.channels"),
    *("cluster.memory", "cache.writeback"),
)


def value_fault(key: str, value: object) -> str | None:
    if key in WORDS:
        choices = ", ".join(f'"{word}"' for word in WORDS[key])
        return None if value in WORDS[key] else f"{key} must be one of {choices}"
    least, most = RANGES.get(key) or RANGES.get(key.split(".")[0], ANY_DELAY)
    if type(value) is not int or not least <= value <= most:
        quotes = ", without quotes" if isinstance(value, str) else ""
        return f"{key} must be a whole number from {least} to {most}{quotes}"
    return None


def _has_whole_sets(size: int, ways: int, line: int = 1) -> bool:
    sets, rest = divmod(size, line * ways)
    return line.bit_count() == 1 and (not size or (sets.bit_count() == 1 and not rest))


def _shapes(values: Values) -> Iterator[Conflict]:
    for part, line in ("cache", "cache.line"), ("fetch", "fetch.line"), ("l2", "cache.line"):
        size, ways = f"{part}.size", f"{part}.ways"
        if not _has_whole_sets(values[size], values[ways], values[line]):
            rule = f"{line}, and {size} / ({line} x {ways}), must be powers of two"
            yield (size, ways, line), f"{rule}, and each way a line or more"
    if not _has_whole_sets(values["predictor.btb"], values["predictor.btb_ways"]):
        yield ("predictor.btb",), "predictor.btb / predictor.btb_ways must be a power of two"
    counters, history = values["predictor.counters"], values["predictor.history"]
    if counters.bit_count() > 1 or 0 < counters < 1 << history:
        yield (
            ("predictor.counters", "predictor.history"),
            "predictor.counters must be a power of two, and at least 2 to the predictor.history",
        )
    if values["predictor.hash_bits"] > history > 0:
        yield (
            ("predictor.hash_bits", "predictor.history"),
            "predictor.hash_bits cannot be more than predictor.history",
        )
    if values["fetch.width"] == 1 or values["fetch.width"].bit_count() > 1:
        yield ("fetch.width",), "fetch.width must be 0, or a power of two from 2"


def _combinations(values: Values) -> Iterator[Conflict]:
    broadcast = values["coherence.protocol"] == "broadcast"
    for key in "coherence.trackers", "coherence.probe", "coherence.hold":
        if values[key] and not broadcast:
            yield (key, "coherence.protocol"), f'{key} needs coherence.protocol = "broadcast"'
    if broadcast and (values["l2.size"] or values["prefetch.streams"]):
        yield (
            ("coherence.protocol", "l2.size", "prefetch.streams"),
            "a broadcast hub has no L2 or prefetcher",
        )
    if values["l2.sharing"] != "sliced" and 0 < values["l2.size"] < values["cache.size"]:
        yield (
            ("l2.size", "l2.sharing", "cache.size"),
            "an L2 that is not sliced includes the L1, so l2.size must be at least cache.size",
        )
    if values["prefetch.streams"] and values["prefetch.level"] == 2 and not values["l2.size"]:
        yield ("prefetch.level", "l2.size"), "prefetch.level = 2 needs an L2: set l2.size"
    if values["l2.size"] and values["fetch.size"] and values["fetch.line"] > values["cache.line"]:
        yield (
            ("l2.size", "fetch.size", "fetch.line", "cache.line"),
            "the L2 fills the instruction cache, so fetch.line cannot be more than cache.line",
        )


def conflicts(values: Values, default: Values, given: Collection[str]) -> Iterator[Conflict]:
    """What is wrong between keys whose values are each right. A part's keys may stay if the part is
    turned off by one of the `given` keys, but not if nothing has turned it on."""
    changed = [key for key in values if values[key] != default[key]]
    for part, switch, keys in PARTS:
        described = any(key.startswith(keys) and key in given for key in changed)
        if described and not values[switch] and switch not in given:
            yield (switch, *keys), f"there is no {part} unless {switch} is 1 or more"
    for key in changed:
        if values["bus.word"] and key.startswith(NOT_WITH_A_BUS):
            yield ("bus.word", key), f"a bus replaces the caches and network, so it has no {key}"
    yield from _shapes(values)
    yield from _combinations(values)
