"""The VexRiscv SoC's own small devices."""

from collections.abc import Callable
from typing import Any

from litex.gen import LiteXModule
from litex.soc.interconnect import wishbone
from migen import Case, Cat, If, Signal

from antler import soc

DEVICE_BYTES = 0x1_0000
MSIP, MTIMECMP, MTIME = 0, 0x4000, 0xBFF8
HART, HARTS, RAM_BYTES, CLOCK_HZ, EXIT, TICKET, SERVING = range(0, 28, 4)


def word_bus() -> Any:
    return wishbone.Interface(data_width=32, address_width=32, addressing="word")


def within(size: int, *bases: int) -> Callable[[Any], Any]:
    shift = (size // 4 - 1).bit_length()
    return lambda word: Cat(word[shift:] == base // 4 >> shift for base in bases) != 0


class Device(LiteXModule):
    """Registers of a word each, which answer in the next cycle."""

    def __init__(self) -> None:
        self.bus = word_bus()

    def serve(self, reads: dict[int, Any], writes: dict[int, Any]) -> None:
        bus = self.bus
        word = bus.adr[: (DEVICE_BYTES // 4 - 1).bit_length()]
        on_read, on_write = ({at // 4: does for at, does in x.items()} for x in (reads, writes))
        self.sync += [
            bus.ack.eq(0),
            If(
                bus.cyc & bus.stb & ~bus.ack,
                bus.ack.eq(1),
                bus.dat_r.eq(0),
                If(bus.we, Case(word, on_write)).Else(Case(word, on_read)),
            ),
        ]


class Clint(Device):
    def __init__(self, cores: list[Any]) -> None:
        super().__init__()
        time = Signal(64, reset_less=True)  # like the cores' mcycle, with which it then agrees
        self.sync += time.eq(time + 1)
        writable = {}
        for i, core in enumerate(cores):
            pending, due, alarm = Signal(), Signal(), Signal(64, reset=2**64 - 1)
            self.sync += due.eq(time >= alarm)
            core.cpu_params.update(i_softwareInterrupt=pending, i_timerInterrupt=due)
            writable[MSIP + 4 * i] = pending
            writable[MTIMECMP + 8 * i] = alarm[:32]
            writable[MTIMECMP + 8 * i + 4] = alarm[32:]
        readable = writable | {MTIME: time[:32], MTIME + 4: time[32:]}
        self.serve(
            {at: self.bus.dat_r.eq(register) for at, register in readable.items()},
            {at: register.eq(self.bus.dat_w) for at, register in writable.items()},
        )


class Control(Device):
    """What the cores lack: an id, a description of the machine, a lock, and a way to end."""

    def __init__(self) -> None:
        super().__init__()
        self.hart, self.harts, self.ram_bytes = Signal(3), Signal(4), Signal(32)
        self.ended, self.status = Signal(), Signal(8)
        ticket, serving = Signal(8), Signal(8)
        answer = self.bus.dat_r.eq
        self.serve(
            {
                HART: answer(self.hart),
                HARTS: answer(self.harts),
                RAM_BYTES: answer(self.ram_bytes),
                CLOCK_HZ: answer(soc.CLOCK_HZ),
                TICKET: [answer(Cat(ticket, serving)), ticket.eq(ticket + 1)],
                SERVING: answer(serving),
            },
            {
                EXIT: [self.ended.eq(1), self.status.eq(self.bus.dat_w)],
                SERVING: serving.eq(serving + 1),
            },
        )
