"""Compiles, links or builds one program, for qemu/opencl/icd/build.c.

A program's binary is Clang's bitcode, which depends neither on the chip nor on the runtime. The
chip's code is made from that at each build, unless the cache has it.
"""

import contextlib
import hashlib
import io
import os
import struct
import subprocess
from collections.abc import Sequence
from pathlib import Path

from antler import build, files
from antler.config.options import Options
from antler.errors import Failure
from antler.opencl import clang, protocol, tools
from antler.opencl.protocol import Kind
from antler.paths import build_root

BINARY = struct.Struct("<8s2Q")  # a mark, the type, and the bitcode's size
MARK = b"AntlerCL"
OBJECT, LIBRARY, EXECUTABLE = 1, 2, 4  # cl_program_binary_type
SOURCE_NAME = "program.cl"
CACHED = struct.Struct("<Q")  # the object's size; the table follows the object


class Build:
    def __init__(self, request: bytes, options: Options, work: Path) -> None:
        self.log = b""
        self._options = options
        self._work = work
        self._parts: dict[int, list[bytes]] = {kind: [] for kind in Kind}
        stream = io.BytesIO(request)
        for message in protocol.messages(stream):
            self._parts[message.kind].append(stream.read(message.size))
        self._given = os.fsdecode(self._parts[Kind.OPTIONS][0])

    def _run(self, command: Sequence[str | Path], source: bytes = b"") -> bytes:
        done = subprocess.run(command, input=source, capture_output=True, env=build.environment())
        self.log += done.stderr
        if done.returncode:
            raise Failure(f"{Path(command[0]).name} has crashed" * (done.returncode < 0))
        return done.stdout

    def _write_headers(self) -> Path:
        folder = self._work / "headers"
        pairs = zip(self._parts[Kind.HEADER_NAME], self._parts[Kind.HEADER], strict=True)
        for name, text in reversed(list(pairs)):  # of two with one name, the first counts
            file = Path(os.path.normpath(folder / os.fsdecode(name)))
            if folder not in file.parents:
                raise Failure(f"the header {os.fsdecode(name)} needs a relative name, without ..")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text)
        return folder

    def _compile(self, flags: Sequence[str]) -> bytes:
        headers = self._write_headers()
        source = self._parts[Kind.SOURCE][0].removeprefix(b"\xef\xbb\xbf")
        command = [*clang.FLAGS, *clang.PROGRAM_FLAGS, f"-I{headers}", *flags]
        command += [f"-fdebug-prefix-map={headers}/=", "-", "-o", "-"]
        return self._run(
            [clang.LLVM / "bin/clang", *command], f'#line 1 "{SOURCE_NAME}"\n'.encode() + source
        )

    def _link(self) -> bytes:
        inputs = [self._work / f"{i}.bc" for i in range(len(self._parts[Kind.BINARY]))]
        for file, binary in zip(inputs, self._parts[Kind.BINARY], strict=True):
            file.write_bytes(binary[BINARY.size :])
        return self._run([clang.LLVM / "bin/llvm-link", *inputs])

    def _generate(self, bitcode: bytes, folder: Path, is_wide: bool) -> tuple[bytes, bytes]:
        """The object, and the table of its kernels."""
        settings = [
            f"{n:d}" for n in (self._options.vector or 0, "race" in self._options.check, is_wide)
        ]
        parts = [*(folder / name for name in tools.COMPILER_FILES), clang.LIBCLC]
        identity = repr([settings, *(part.stat().st_mtime_ns for part in parts)]).encode()
        cached = build_root() / tools.CACHE / hashlib.sha256(identity + bitcode).hexdigest()
        if not cached.exists():
            program, code, table = (self._work / name for name in ("program.bc", "code.o", "table"))
            program.write_bytes(bitcode)
            self._run([parts[0], *settings, program, code, table, *parts[1:]])
            cached.parent.mkdir(parents=True, exist_ok=True)
            with files.replacing(cached) as draft:
                draft.write_bytes(
                    CACHED.pack(code.stat().st_size) + code.read_bytes() + table.read_bytes()
                )
        both = cached.read_bytes()
        end = CACHED.size + CACHED.unpack_from(both)[0]
        return both[CACHED.size : end], both[end:]

    def products(self, action: int) -> tuple[bytes, bytes, bytes]:
        """The binary, the object and the table. Raises ValueError for wrong options."""
        folder = tools.compiler()
        if action == Kind.LINK:
            type_ = LIBRARY if clang.makes_library(self._given) else EXECUTABLE
            bitcode = self._link()
        else:
            type_ = OBJECT if action == Kind.COMPILE else EXECUTABLE
            flags = clang.compiling(self._given)
            given = self._parts[Kind.BINARY]
            bitcode = given[0][BINARY.size :] if given else self._compile(flags)
        is_wide = action == Kind.BUILD_WIDE
        generated = self._generate(bitcode, folder, is_wide) if type_ == EXECUTABLE else (b"", b"")
        return BINARY.pack(MARK, type_, len(bitcode)) + bitcode, *generated


def answer(action: int, request: bytes, options: Options) -> tuple[Kind, Sequence[bytes]]:
    with contextlib.ExitStack() as stack:
        job = None
        try:
            job = Build(request, options, stack.enter_context(files.temporary_folder()))
            products = job.products(action)
        except (Failure, OSError, ValueError) as error:
            log = (job.log if job else b"") + os.fsencode(f"error: {error}\n" * bool(str(error)))
            outcome = Kind.BAD_OPTIONS if isinstance(error, ValueError) else Kind.FAILED
            return outcome, (log, b"", b"", b"")
        return Kind.DONE, (job.log, *products)
