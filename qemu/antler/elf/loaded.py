"""All the code of a run, by address: an image, and perhaps a Linux program or OpenCL's kernels."""

import bisect
import enum
import functools
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from antler.elf import linux
from antler.elf.image import Elf, Symbol
from antler.elf.lines import Frame, Lines
from antler.elf.unwind import Registers, Row, Rules, walk

KERNELS_CODE = "ant__cl_code"  # the last thing in the image of runtime/opencl
LIBGOMP = re.compile(r"(GOMP|gomp|omp)_")


class Origin(enum.IntEnum):
    """As `enum origin` in qemu/model/analysis/analysis.h."""

    RUNTIME = 0
    LIBRARY = 1
    PROGRAM = 2


class Code(NamedTuple):
    start: int
    end: int
    origin: Origin


class _File:
    def __init__(self, path: Path, toolchain: str) -> None:
        self.elf = Elf(path)
        self.lines = Lines(self.elf, toolchain)
        self.rules = Rules(self.elf)
        self.bias = linux.load_bias(self.elf.file)

    def loaded(self, symbol: Symbol) -> Symbol:
        return symbol._replace(start=symbol.start + self.bias) if self.bias else symbol


def _linux_code(program: _File) -> Iterator[Code]:
    """The program's own functions are those with source lines. Without any, all are."""
    for function in program.elf.sized:
        if not program.elf.is_code(function.start):
            continue
        if program.lines.describes(function.start):
            origin = Origin.PROGRAM
        elif LIBGOMP.match(function.name):
            origin = Origin.RUNTIME
        else:
            origin = Origin.LIBRARY if program.lines.describes_any else Origin.PROGRAM
        start = function.start + program.bias
        yield Code(start, start + function.size, origin)


class Image:
    def __init__(
        self,
        file: Path,
        toolchain: str,
        linux_program: Path | None = None,
        modules: Sequence[Path] = (),
    ) -> None:
        self._image = _File(file, toolchain)
        self._program = _File(linux_program, toolchain) if linux_program else self._image
        self._modules = [_File(module, toolchain) for module in modules]
        self._files = dict.fromkeys((self._image, self._program, *self._modules))
        self.runs_linux = linux_program is not None
        self.elf = self._image.elf
        self.demangle, self.demangled = self._image.lines.demangle, self._image.lines.demangled

    def _at(self, address: int) -> _File:
        for module in self._modules:
            if module.elf.start <= address < module.elf.end:
                return module
        return self._image if self.elf.start <= address < self.elf.end else self._program

    @functools.cached_property
    def addresses(self) -> dict[str, int]:
        """If both files have a name, it is the program's."""
        return {name: at + f.bias for f in self._files for name, at in f.elf.addresses.items()}

    @functools.cached_property
    def sized(self) -> list[Symbol]:
        return sorted(file.loaded(symbol) for file in self._files for symbol in file.elf.sized)

    @property
    def is_stripped(self) -> bool:
        return not self._program.elf.sized

    def symbol_at(self, address: int) -> Symbol | None:
        file = self._at(address)
        symbol = file.elf.symbol_at(address - file.bias)
        return symbol and file.loaded(symbol)

    def is_code(self, address: int) -> bool:
        file = self._at(address)
        return file.elf.is_code(address - file.bias)

    def frames(self, address: int) -> list[Frame]:
        file = self._at(address)
        frames = file.lines.frames(address - file.bias)
        is_nameless = not frames and file is not self._image and self.is_code(address)
        return [Frame(f"the code at {address - file.bias:#x}")] if is_nameless else frames

    def callees(self, address: int) -> set[str]:
        file = self._at(address)
        return file.lines.callees(address - file.bias)

    def inlined_calls(self, name: str) -> list[str]:
        """Where the program has inlined a function."""
        program = self._program
        return program.lines.inlined_calls(name, lambda at: self.is_programs(at + program.bias))

    @functools.cached_property
    def code(self) -> list[Code]:
        """By address. What lies in none of these is the runtime's."""
        if not self.runs_linux:
            names = "boot_runtime_end", "boot_library_start", "boot_code_end"  # linker/antler.ld
            program, library, end = (self.addresses.get(name, 0) for name in names)
            ranges = [Code(program, library, Origin.PROGRAM), Code(library, end, Origin.LIBRARY)]
            if kernels := self.addresses.get(KERNELS_CODE):
                ranges.append(Code(kernels, self.addresses["boot_image_end"], Origin.PROGRAM))
            return ranges
        joined: list[Code] = []
        for each in _linux_code(self._program):
            if joined and joined[-1].origin == each.origin:
                each = each._replace(start=joined.pop().start)
            joined.append(each)
        return joined

    def is_programs(self, address: int) -> bool:
        """Rather than the runtime's or a library's code."""
        at = bisect.bisect(self.code, address, key=lambda code: code.start) - 1
        return at >= 0 and address < self.code[at].end and self.code[at].origin == Origin.PROGRAM

    def _rules(self, pc: int) -> Row | None:
        file = self._at(pc)
        return file.rules.at(pc - file.bias)

    def unwind(self, registers: Registers, read: Callable[[int], int | None]) -> list[int]:
        """An address within each call, the innermost first."""
        return [pc for pc, _ in self.walk(registers, read)]

    def walk(
        self, registers: Registers, read: Callable[[int], int | None]
    ) -> Iterator[tuple[int, int | None]]:
        """The same, each with its stack pointer."""

        def has_called(back: int, pc: int) -> bool:
            caller = self.symbol_at(back - 1)
            return bool(caller) and self.is_code(back - 1) and caller != self.symbol_at(pc)

        return walk(registers, read, self._rules, has_called)
