"""Functions and source lines, against those of binutils."""

import random
import re
import subprocess

import pytest

from antler.elf.image import Elf
from antler.elf.lines import Lines
from support import ANTLER, ROOT, all_full

TOOLCHAIN = "riscv64-unknown-elf-"
SOURCE = """
#include <stdio.h>
namespace shapes {
template <class T> struct Box { T side; T area() const { return side * side + getchar(); } };
}
int main(int argc, char **) {
    auto twice = [](int x) __attribute__((noinline)) { return 2 * shapes::Box<int>{x}.area(); };
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < argc; i++)
        sum += twice(i);
    return sum;
}
"""


def by_addr2line(file, addresses):
    command = [TOOLCHAIN + "addr2line", "-Cafie", file, *map(hex, addresses)]
    for answer in re.split(r"(?m)^0x\w+\n", subprocess.check_output(command, text=True))[1:]:
        lines = answer.splitlines()
        yield list(zip(lines[::2], (line.split(" (")[0] for line in lines[1::2]), strict=True))


@pytest.mark.parametrize("flags", ["-O2 -g", *all_full("-O0 -gdwarf-4", "-O2 -g --board=virt32")])
def test_frames_are_those_of_addr2line(flags, tmp_path):
    (tmp_path / "a.cpp").write_text(SOURCE)
    subprocess.run([f"{ANTLER}-c++", *flags.split(), "-fopenmp", "a.cpp"], cwd=tmp_path, check=True)
    elf = Elf(tmp_path / "a.out")
    own = range(elf["boot_runtime_end"], elf["boot_library_start"], 2)
    every = [at for at in range(elf.start, elf["boot_code_end"], 2) if elf.symbol_at(at)]
    addresses = [*filter(elf.symbol_at, own), *random.Random(1).sample(every, 10)]
    lines = Lines(elf, TOOLCHAIN)
    for address, theirs in zip(addresses, by_addr2line(elf.path, addresses), strict=True):
        ours = lines.frames(address)
        assert len(ours) == len(theirs), (ours, theirs)
        for frame, (function, place) in zip(ours, theirs, strict=True):
            assert place.endswith(frame.place.removeprefix(str(ROOT))), (ours, theirs)
            assert frame.function in function and bool(frame.place) == ("?" not in place)
    assert "shapes::Box<int>::area() const" in {f.function for at in own for f in lines.frames(at)}
    assert lines.frames(8) == []
