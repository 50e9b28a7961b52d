"""What BOARD=vexriscv-cluster adds to the SoC: banked scratchpads, DMA engines and a wake unit.

hal/boards/vexriscv-cluster/board.c is the firmware's side.
"""

import functools
import operator
from typing import Any

from litex.gen import LiteXModule
from litex.soc.cores.dma import WishboneDMAReader, WishboneDMAWriter
from litex.soc.interconnect import stream, wishbone
from migen import Array, If, Memory, Mux, Replicate, Signal

from antler.soc.devices import DEVICE_BYTES, Device, within, word_bus

CLUSTER_HARTS = 4
SCRATCH, SCRATCH_STEP, SCRATCH_BYTES, BANKS = 0x9000_0000, 0x10_0000, 128 << 10, 4
WAKE, DMA = 0xF003_0000, 0xF004_0000  # the engines follow each other
QUEUED_TRANSFERS = 16
DESCRIPTOR = ("to", "source", "to_stride", "from_stride", "row_bytes", "rows")
START, ROOM, DONE = 24, 28, 32  # after the descriptor's words
JOIN, SEND, TAKE, SLEEP = range(0, 16, 4)
WOKEN, DEADLOCKED = 1, 2


def _any(values: Any) -> Any:
    return functools.reduce(operator.or_, values)


class Scratchpad(LiteXModule):
    """Words go round the banks. Each bank serves one port a cycle, the first that asks, and answers
    in the next. LiteX's crossbar would take another cycle whenever a bank changed hands."""

    def __init__(self, ports: list[Any]) -> None:
        bits = (BANKS - 1).bit_length()
        answers: list[list[tuple[Any, Any]]] = [[] for _ in ports]
        for number in range(BANKS):
            memory = Memory(32, SCRATCH_BYTES // 4 // BANKS, name="bank")
            bank = memory.get_port(write_capable=True, we_granularity=8)
            self.specials += memory, bank
            taken = 0
            for port, its in zip(ports, answers, strict=True):
                is_served, was_served = Signal(), Signal()
                asks = port.cyc & port.stb & ~port.ack & (port.adr[:bits] == number)
                self.comb += is_served.eq(asks & (taken == 0))
                self.comb += If(
                    is_served,
                    bank.adr.eq(port.adr[bits:]),
                    bank.dat_w.eq(port.dat_w),
                    bank.we.eq(port.sel & Replicate(port.we, 4)),
                )
                self.sync += was_served.eq(is_served)
                taken = taken | asks
                its.append((was_served, bank.dat_r))
        for port, its in zip(ports, answers, strict=True):
            self.comb += port.ack.eq(_any(served for served, _ in its))
            self.comb += port.dat_r.eq(_any(Mux(served, data, 0) for served, data in its))


class Rows(LiteXModule):
    """The addresses of a transfer's words, on one side. It starts over after the last."""

    def __init__(self, transfer: Any, start: Any, stride: Any, advances: Any) -> None:
        row, row_offset, offset = Signal(32), Signal(32), Signal(32)
        address, ends_row = Signal(32), offset + 4 == transfer.row_bytes
        self.word, self.is_last = address[2:], ends_row & (row + 1 == transfer.rows)
        self.comb += address.eq(start + row_offset + offset)
        self.sync += If(
            advances,
            offset.eq(Mux(ends_row, 0, offset + 4)),
            If(ends_row, row.eq(row + 1), row_offset.eq(row_offset + stride)),
            If(self.is_last, row.eq(0), row_offset.eq(0)),
        )


class Dma(Device):
    """Copies rows of whole, aligned words, one transfer after another."""

    def __init__(self) -> None:
        super().__init__()
        self.masters = [word_bus(), word_bus()]
        self.reader = reader = WishboneDMAReader(self.masters[0], endianness="big")
        self.writer = writer = WishboneDMAWriter(self.masters[1], endianness="big")
        self.queue = queue = stream.SyncFIFO([(name, 32) for name in DESCRIPTOR], QUEUED_TRANSFERS)
        now, started, done, has_read_all = queue.source, Signal(32), Signal(32), Signal()
        reads, writes = (each.sink.valid & each.sink.ready for each in (reader, writer))
        self.sources = Rows(now, now.source, now.from_stride, reads)
        self.destinations = Rows(now, now.to, now.to_stride, writes)
        self.comb += [
            reader.sink.valid.eq(now.valid & ~has_read_all),
            reader.sink.address.eq(self.sources.word),
            reader.source.connect(writer.sink),
            writer.sink.address.eq(self.destinations.word),
            now.ready.eq(writes & self.destinations.is_last),
        ]
        self.sync += [
            If(reads & self.sources.is_last, has_read_all.eq(1)),
            If(now.ready, has_read_all.eq(0), done.eq(done + 1)),
            queue.sink.valid.eq(0),
        ]
        answer = self.bus.dat_r.eq
        self.serve(
            {
                START: [queue.sink.valid.eq(1), answer(started), started.eq(started + 1)],
                ROOM: answer(queue.sink.ready),
                DONE: answer(done),
            },
            {4 * i: getattr(queue.sink, n).eq(self.bus.dat_w) for i, n in enumerate(DESCRIPTOR)},
        )


class WakeUnit(Device):
    """Keeps a wake-up for each hart, on a line of its core, and knows when all would sleep."""

    def __init__(self, harts: int, hart: Any) -> None:
        super().__init__()
        self.woken, awake = Signal(harts), Signal(harts)
        own = Array(1 << i for i in range(harts))[hart]
        is_woken, answer = self.woken & own != 0, self.bus.dat_r.eq
        take = [answer(is_woken), self.woken.eq(self.woken & ~own), awake.eq(awake | own)]
        sleep = If(awake == own, answer(DEADLOCKED)).Else(awake.eq(awake & ~own))
        sent = self.bus.dat_w
        self.serve(
            {TAKE: take, SLEEP: If(is_woken, take).Else(sleep)},
            {
                JOIN: awake.eq(awake | own),
                SEND: [self.woken.eq(self.woken | sent), awake.eq(awake | sent)],
            },
        )


class Cluster(LiteXModule):
    """Its cores' data buses and its engine reach its scratchpad directly, and all else by way of
    `uplinks`. `slaves` are what it puts on the shared bus."""

    def __init__(self, number: int, data_buses: list[Any]) -> None:
        self.dma = Dma()
        is_own = within(SCRATCH_BYTES, SCRATCH + number * SCRATCH_STEP)
        ports, self.uplinks = [word_bus()], []  # the first is for other clusters
        for master in (*self.dma.masters, *data_buses):
            ports.append(word_bus())
            self.uplinks.append(word_bus())
            sides = [(is_own, ports[-1]), (lambda word: ~is_own(word), self.uplinks[-1])]
            self.submodules += wishbone.Decoder(master, sides)
        self.scratchpad = Scratchpad(ports)
        self.slaves = [
            (is_own, ports[0]),
            (within(DEVICE_BYTES, DMA + number * DEVICE_BYTES), self.dma.bus),
        ]
