"""The SoC, in Migen: VexRiscv cores and LiteX's bus, RAM and UART, with devices of ours.

hal/boards/vexriscv/hal_board.h has the firmware's side of the map.
"""

from pathlib import Path
from typing import Any

import pythondata_cpu_vexriscv
from litex.build.generic_platform import GenericPlatform
from litex.gen import LiteXModule
from litex.gen.fhdl import verilog
from litex.soc.cores import uart
from litex.soc.cores.cpu.vexriscv import VexRiscv
from litex.soc.interconnect import csr_bus, wishbone
from migen import Array, Cat, ClockDomain, If, Memory, Signal

from antler import soc
from antler.soc import cluster
from antler.soc.devices import DEVICE_BYTES, Clint, Control, within

UART, CLINT, CONTROL = 0xF000_0000, 0xF001_0000, 0xF002_0000
UART_LINE, WAKE_LINE = 0, 1
BAUD = 115200
BUS_PATIENCE = 255  # cycles, after which an address that nothing answers reads as all ones
CORE = Path(pythondata_cpu_vexriscv.data_location) / "VexRiscv_Full.v"


class Soc(LiteXModule):
    def __init__(self, cores: int, ram_bytes: int, baud: int, clustered: bool = False) -> None:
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
        for core in self.cores:
            self.comb += core.interrupt[UART_LINE].eq(self.uart.ev.irq)
        slaves = [
            (within(ram_bytes, soc.RAM_BASE, soc.CACHED_RAM_BASE), port),
            (within(DEVICE_BYTES, UART), bridge_port),
            (within(DEVICE_BYTES, CLINT), self.clint.bus),
            (within(DEVICE_BYTES, CONTROL), self.control.bus),
        ]
        slaves += self._add_clusters() if clustered else []
        self.bus = wishbone.InterconnectShared(
            [self._yielding(bus) for bus in self.masters],
            slaves,
            register=True,
            timeout_cycles=BUS_PATIENCE,
        )
        self.comb += self.control.hart.eq(self.bus.arbiter.rr.grant[1:])
        self.pins: set[Any] = set()

    def _add_clusters(self) -> list[Any]:
        """Returns their slaves. The engines' masters go after the cores'."""
        self.wake_unit = cluster.WakeUnit(len(self.cores), self.control.hart)
        slaves = [(within(DEVICE_BYTES, cluster.WAKE), self.wake_unit.bus)]
        for i, core in enumerate(self.cores):
            self.comb += core.interrupt[WAKE_LINE].eq(self.wake_unit.woken[i])
        for number in range(len(self.cores) // cluster.CLUSTER_HARTS):
            first = 2 * number * cluster.CLUSTER_HARTS
            data_buses = slice(first + 1, first + 2 * cluster.CLUSTER_HARTS, 2)
            each = cluster.Cluster(number, self.masters[data_buses])
            reader, writer, *self.masters[data_buses] = each.uplinks
            self.masters += reader, writer
            self.submodules += each
            slaves += each.slaves
        return slaves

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


def for_simulation(cores: int, clustered: bool) -> Soc:
    """With the pins that bench.cpp drives and watches."""
    top = Soc(cores, soc.SIMULATED_RAM, soc.CLOCK_HZ // soc.SIMULATED_BIT_CYCLES, clustered)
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


def for_ulx3s(cores: int) -> Soc:
    """With the pins of ulx3s.lpf."""
    top = Soc(cores, soc.BLOCK_RAM, BAUD)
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
