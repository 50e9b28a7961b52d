"""BOARD=litex-smp, as far as it goes without a board. Its UART's driver is BOARD=vexriscv's."""

import copy
import json
import subprocess

import pytest

from support import ROOT, TIME_LIMIT, command, report

MAIN_RAM = 0x8020_0000
HARTS = 5


@pytest.fixture(scope="module")
def stock():
    """What LiteX itself says of such a SoC. The cores' Verilog is not on PyPI, and not needed."""
    from litex.build.generic_platform import GenericPlatform, Pins, Subsignal
    from litex.soc.cores.cpu.vexriscv_smp import VexRiscvSMP
    from litex.soc.integration import export, soc_core

    serial = ("serial", 0, Subsignal("tx", Pins(1)), Subsignal("rx", Pins(1)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(VexRiscvSMP, "add_sources", lambda *_: None)
        patch.setattr(VexRiscvSMP, "cpu_count", HARTS)
        soc = soc_core.SoCCore(
            GenericPlatform("", [serial], name="board"),
            10e6,
            cpu_type="vexriscv_smp",
            integrated_rom_size=1 << 16,
            integrated_main_ram_size=1 << 23,
        )
        soc.finalize()
    return json.loads(export.get_csr_json(soc.csr_regions, soc.constants, soc.mem_regions))


def antler(name, folder, description, **options):
    if description is not None:
        (folder / "csr.json").write_text(json.dumps(description))
        options["csr"] = "csr.json"
    words = command(name, **{"board": "litex-smp", "app": "fast", **options})
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=TIME_LIMIT)


def at_virts_addresses(description):
    moved = copy.deepcopy(description)
    for register in moved["csr_registers"].values():
        register["addr"] += 0x1000_0000 - description["csr_bases"]["uart"]
    moved["memories"]["clint"]["base"] = 0x200_0000
    moved["memories"]["main_ram"]["base"] = MAIN_RAM
    return moved


@pytest.mark.full
def test_all_harts_enter_at_once_with_the_same_arguments(stock, tmp_path):
    done = antler("image", tmp_path, at_virts_addresses(stock), out=".")
    assert f"to load at {MAIN_RAM:#x}" in done.stdout, done.stderr
    assemble = ["riscv64-unknown-elf-gcc", "-march=rv32i_zicsr", "-mabi=ilp32", "-nostdlib"]
    assemble += [f"-DMAIN_RAM={MAIN_RAM}", "-Wl,-N,-Ttext=0x80000000,--no-relax", "-o", "bios.elf"]
    subprocess.run([*assemble, ROOT / "tests/programs/litex_bios.S"], cwd=tmp_path, check=True)

    qemu = ["timeout", str(TIME_LIMIT), "qemu-system-riscv32", "-M", "virt", "-smp", str(HARTS)]
    qemu += ["-cpu", "rv32,c=off,f=off,d=off", "-nodefaults", "-display", "none"]
    qemu += ["-serial", "stdio", "-bios", "bios.elf"]
    qemu += ["-device", f"loader,file=antler.bin,addr={MAIN_RAM}"]
    log = ""
    with subprocess.Popen(
        qemu, cwd=tmp_path, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
    ) as board:
        for line in board.stdout:
            log += line
            if line.startswith("@x"):
                board.terminate()

    got = json.loads(log[log.index("{") : log.rindex("}") + 1])
    assert (got["board"], got["harts"], got["verified"]) == ("litex-smp", HARTS, True)
    assert got["result"] == report(app="fast", class_="test", harts=2, timing="native")["result"]


@pytest.mark.parametrize(
    ("keys", "value", "words"),
    [
        (["memories", "main_ram"], {}, "it has no memories.main_ram.base"),
        (["constants"], {"config_cpu_type_serv": None}, "--cpu-type=vexriscv_smp"),
        (["constants", "config_cpu_count"], "two", "config_cpu_count is 'two'"),
        (["constants", "config_cpu_count"], 33, "takes 32 at most"),
        (["csr_registers", "uart_txfull", "addr"], 0, "uart_txfull is not 4 bytes after"),
    ],
)
def test_another_kind_of_soc_is_refused(stock, tmp_path, keys, value, words):
    description = part = copy.deepcopy(stock)
    for key in keys[:-1]:
        part = part[key]
    part[keys[-1]] = value
    done = antler("image", tmp_path, description)
    assert done.returncode == 2
    assert words in done.stderr


def test_wrong_options_are_refused(stock, tmp_path):
    assert "needs CSR=" in antler("image", tmp_path, None).stderr
    assert "it is not JSON" in antler("image", tmp_path, None, csr=__file__).stderr
    assert f"has {HARTS}" in antler("image", tmp_path, stock, harts=HARTS + 1).stderr
    assert "goes with BOARD=litex-smp" in antler("image", tmp_path, stock, board="virt").stderr
    assert "load that with litex_term" in antler("run", tmp_path, stock).stderr
