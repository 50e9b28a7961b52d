"""The SoC, in Migen: VexRiscv cores and LiteX's bus, RAM and UART, with two small devices of ours.

hal/boards/vexriscv/hal_board.h has the firmware's side of the map.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pythondata_cpu_vexriscv
from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex.gen.fhdl import verilog
from litex.soc.cores import uart
from litex.soc.cores.cpu.vexriscv import VexRiscv
from litex.soc.interconnect import csr_bus, wishbone
from migen import Array, Case, Cat, ClockDomain, If, Memory, Signal

from antler import soc

UART, CLINT, CONTROL = 0xF000_0000, 0xF001_0000, 0xF002_0000
DEVICE_BYTES = 0x1_0000
MSIP, MTIMECMP, MTIME = 0, 0x4000, 0xBFF8
HART, HARTS, RAM_BYTES, CLOCK_HZ, EXIT, TICKET, SERVING = range(0, 28, 4)
BAUD = 115200
BUS_PATIENCE = 255  # cycles, after which an address that nothing answers reads as all ones
CORE = Path(pythondata_cpu_vexriscv.data_location) / "VexRiscv_Full.v"


class Device(LiteXModule):
    """Registers of a word each, which answer in the next cycle."""

    def __init__(self) -> None:
        self.bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")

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


def _within(size: int, *bases: int) -> Callable[[Any], Any]:
    shift = (size // 4 - 1).bit_length()
    return lambda word: Cat(word[shift:] == base // 4 >> shift for base in bases) != 0


class Cluster(LiteXModule):
    def __init__(self, cores: int, ram_bytes: int, baud: int) -> None:
        self.cd_sys = ClockDomain("sys")
        self.entry = Signal(32)
        self.control = Control()
        self.cores = [VexRiscv(GenericPlatform("", [], name="soc"), "full") for _ in range(cores)]
        for i, core in enumerate(self.cores):
            core.set_reset_address(soc.RAM_BASE)
            core.cpu_params.update(i_externalResetVector=self.entry)
            self.comb += core.reset.eq(self.control.harts <= i)
            self.submodules += core
        self.clint = Clint(self.cores)

        port = wishbone.Interface(data_width=32, address_width=32, bursting=True)
        self.ram = wishbone.SRAM(Memory(32, ram_bytes // 4, init=[0], name="ram"), bus=port)

        self.pads = uart.UARTPads()
        self.phy = uart.RS232PHY(self.pads, soc.CLOCK_HZ, baud)
        self.uart = uart.UART(self.phy)
        self.csrs = csr_bus.CSRBank(self.uart.get_csrs(), bus=csr_bus.Interface(data_width=32))
        bridge_port = wishbone.Interface(data_width=32, address_width=32)
        self.bridge = wishbone.Wishbone2CSR(bridge_port, self.csrs.bus)

        self.masters = [bus for core in self.cores for bus in (core.ibus, core.dbus)]
        slaves = [
            (_within(ram_bytes, soc.RAM_BASE, soc.CACHED_RAM_BASE), port),
            (_within(DEVICE_BYTES, UART), bridge_port),
            (_within(DEVICE_BYTES, CLINT), self.clint.bus),
            (_within(DEVICE_BYTES, CONTROL), self.control.bus),
        ]
        self.bus = wishbone.InterconnectShared(
            [self._yielding(bus) for bus in self.masters],
            slaves,
            register=True,
            timeout_cycles=BUS_PATIENCE,
        )
        self.comb += self.control.hart.eq(self.bus.arbiter.rr.grant[1:])
        self.pins: set[Any] = set()

    def _yielding(self, master: Any) -> Any:
        """Lets go of the bus with its last acknowledgement, and not a cycle later. An access then
        takes the bus for two cycles instead of three."""
        port = wishbone.Interface.like(master)
        done = master.ack & (master.cti != wishbone.CTI_BURST_INCREMENTING)
        self.comb += [master.connect(port, omit={"cyc"}), port.cyc.eq(master.cyc & ~done)]
        return port

    def pin(self, name: str, width: int = 1) -> Any:
        signal = Signal(width, name_override=name)
        self.pins.add(signal)
        return signal

    def write(self, folder: Path) -> list[str]:
        """Returns the names of the Verilog files. The top module is `soc`."""
        design = verilog.convert(self, self.pins, "soc", GenericPlatform("", [], name="soc"))
        (folder / "soc.v").write_text(design.main_source)
        (folder / CORE.name).write_bytes(CORE.read_bytes())
        return ["soc.v", CORE.name]


def for_simulation(cores: int) -> Cluster:
    """With the pins that bench.cpp drives and watches."""
    top = Cluster(cores, soc.SIMULATED_RAM, soc.CLOCK_HZ // soc.SIMULATED_BIT_CYCLES)
    address = Array(master.adr for master in top.masters)[top.bus.arbiter.rr.grant]
    top.comb += [
        top.cd_sys.clk.eq(top.pin("clock")),
        top.cd_sys.rst.eq(top.pin("reset")),
        top.entry.eq(top.pin("entry", 32)),
        top.control.harts.eq(top.pin("harts", 4)),
        top.control.ram_bytes.eq(top.pin("ram_bytes", 32)),
        top.pads.rx.eq(top.pin("rx")),
        top.pin("tx").eq(top.pads.tx),
        top.pin("ended").eq(top.control.ended),
        top.pin("status", 8).eq(top.control.status),
        top.pin("busy").eq(Cat(master.cyc for master in top.masters) != 0),
        top.pin("unanswered").eq(top.bus.timeout.error),
        top.pin("hart", 3).eq(top.control.hart),
        top.pin("word", 30).eq(address),
    ]
    return top


def for_ulx3s(cores: int) -> Cluster:
    """With the pins of ulx3s.lpf."""
    top = Cluster(cores, soc.BLOCK_RAM, BAUD)
    age = Signal(8, reset_less=True)  # holds the reset for a moment after configuration
    top.sync += If(~age[-1], age.eq(age + 1))
    top.comb += [
        top.cd_sys.clk.eq(top.pin("clock")),
        top.cd_sys.rst.eq(~age[-1]),
        top.entry.eq(soc.RAM_BASE),
        top.control.harts.eq(cores),
        top.control.ram_bytes.eq(soc.BLOCK_RAM),
        top.pads.rx.eq(top.pin("rx")),
        top.pin("tx").eq(top.pads.tx),
        top.pin("wifi_gpio0").eq(1),  # or the board's ESP32 may reset the FPGA
        top.pin("leds", 8).eq(Cat(top.control.status[:7], top.control.ended)),
    ]
    return top
