"""A chip's RAM, which the host shares with QEMU, and the kernels' code in it."""

import mmap
import os
import re
import subprocess
from pathlib import Path

from antler.elf.image import Elf
from antler.elf.loaded import KERNELS_CODE
from antler.errors import Failure
from antler.paths import ROOT

KERNELS = "ant__cl_kernels"
CODE_SIZE = 256 << 20  # as in runtime/opencl/server.c
CODE_ALIGNMENT = 128
SCRIPT = ROOT / "runtime/opencl/kernels.ld"


class Ram:
    """It outlasts a QEMU, so that buffers survive a kernel's trap."""

    def __init__(self, size: int, image: Elf, toolchain: str, work: Path) -> None:
        descriptor = os.memfd_create("antler-ram")
        os.ftruncate(descriptor, size)
        self.file = Path(f"/proc/{os.getpid()}/fd/{descriptor}")
        self.modules: list[Path] = []
        self._bytes = memoryview(mmap.mmap(descriptor, size))
        self._image, self._toolchain, self._work = image, toolchain, work
        self._loaded: dict[bytes, Elf] = {}  # by object
        self._next = image[KERNELS_CODE]
        names = (name for name in image.addresses if re.fullmatch(r"\w+", name))
        exports = "".join(f'PROVIDE("{name}" = {image[name]});\n' for name in names)
        (work / "exports.ld").write_text(exports)

    def at(self, address: int, size: int) -> memoryview:
        return self._bytes[address - self._image.start :][:size]

    def _link(self, code: bytes) -> Elf:
        module = self._work / f"kernels-{len(self.modules)}.elf"
        (self._work / "kernels.o").write_bytes(code)
        command = [self._toolchain + "ld", "-T", str(SCRIPT), f"-Ttext={self._next:#x}"]
        command += ["kernels.o", "-o", module.name]
        done = subprocess.run(command, cwd=self._work, capture_output=True, text=True)
        if done.returncode:
            raise Failure(f"the kernels did not link: {done.stderr.strip()}")
        return Elf(module)

    def _place(self, module: Elf) -> None:
        self.at(module.start, len(module.flat))[:] = module.flat

    def load(self, code: bytes) -> int:
        """Returns the address of the object's table of kernels."""
        if code not in self._loaded:
            module = self._link(code)
            if module.end > self._image[KERNELS_CODE] + CODE_SIZE:
                raise Failure(f"a device holds at most {CODE_SIZE >> 20} MiB of kernels in one run")
            self._place(module)
            self._next = module.end + -module.end % CODE_ALIGNMENT
            self._loaded[code] = module
            self.modules.append(module.path)
        return self._loaded[code][KERNELS]

    def reload(self) -> None:
        """A kernel that has trapped may have overwritten code first."""
        for module in self._loaded.values():
            self._place(module)
