"""Booting where comparable projects did not: odd device trees, late harts, dirty RAM."""

import dataclasses
import io
import subprocess

import pytest

from antler import job
from antler.config.options import Options
from support import ROOT, TIME_LIMIT, cases_in, refusal, run

HARTS, SYNC = ROOT / "tests/target/harts.c", ROOT / "tests/target/sync.c"
SECTIONS = ROOT / "tests/programs/sections.c"
WFI, NOP = bytes.fromhex("73005010"), bytes.fromhex("13000000")


def built(source, **options):
    sources = (source, ROOT / "tests/programs/late.c")
    options = Options(src=sources, cflags=("-Wl,-u,late_start",), timeout=TIME_LIMIT, **options)
    return job.built(options)


def passes(program, **changes):
    output = io.BytesIO()
    assert program.execute(dataclasses.replace(program.boot([], 1 << 20), **changes), output) == 0
    assert output.getvalue().count(b"ok ") == len(cases_in(program.options.src[0]))


def tool(program, name, *arguments):
    command = [program.firmware.toolchain + name, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def flat(program):
    tool(program, "objcopy", "-O", "binary", program.image, program.work / "flat")
    return program.work / "flat"


@pytest.mark.parametrize("timing", ["chip", "native"])
def test_gaps_and_a_disabled_hart(timing):
    with built(HARTS, harts=8, timing=timing) as program:
        tree = program.work / "gaps.dtb"
        subprocess.run(["dtc", "-q", "-o", tree, ROOT / "tests/host/gaps.dts"], check=True)
        passes(program, qemu_arguments=["-dtb", str(tree)])


@pytest.mark.parametrize("timing", ["chip", "native"])
def test_poisoned_ram_and_a_late_hart_0(timing):
    with built(HARTS, harts=5, timing=timing) as program:
        image = flat(program)
        image.write_bytes(image.read_bytes().ljust(24 << 20, b"\xa5"))
        symbols = dict(
            line.split()[::-2] for line in tool(program, "nm", program.image).splitlines()
        )
        late = f"loader,addr=0x{symbols['late_start']},cpu-num=0"
        passes(program, image=image, qemu_arguments=["-device", late], ram_is_zero=False)


def test_wfi_that_does_nothing():
    with built(SYNC, harts=2, timing="native") as program:
        image = flat(program)
        assert WFI in image.read_bytes()
        image.write_bytes(image.read_bytes().replace(WFI, NOP))
        passes(program, image=image)


def test_sections_of_a_programs_own():
    assert run(src=SECTIONS, harts=2).stdout == "boot 1: 3 4 0 5 30\n"


@pytest.mark.full
def test_an_image_in_rom_boots_twice():
    done = run(src=SECTIONS, board=ROOT / "tests/boards/rom", args="reset")
    assert done.stdout == "boot 1: 3 4 0 5 30\nboot 2: 3 4 0 5 30\n", done.stderr


def test_a_section_that_nothing_would_run_fails_the_link(tmp_path):
    source = tmp_path / "old.c"
    source.write_text('int main() {} void *x __attribute__((section(".ctors"))) = main;')
    assert "use .init_array" in refusal(src=source)
