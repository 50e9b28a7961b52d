"""What the host gives a Linux program: its own file, and the little of /proc and /sys that
libraries read. runtime/linux is the other end."""

import os
import re
import struct
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile

from antler.elf import linux
from antler.runners.boot import Boot
from antler.runners.syscall_proxy import Files

PROGRAM = struct.Struct("<256sq6Q")  # runtime/linux/start.c
SEGMENT = struct.Struct("<5Q")
DEFAULT_STACK = 8 << 20
READLINKAT, DESCRIBE, UNSUPPORTED = 78, 1025, 1026
OWN_FILE = b"/proc/self/exe"
NUMBERS = Path("/usr/riscv64-linux-gnu/include/asm-generic/unistd.h")  # `make setup` installs it
LIMITS = {
    "clone": "fork and vfork",
    "execve": "exec",
    "futex": "a futex operation other than wait, wake and requeue",
}


def _call_named(number: int) -> str:
    text = NUMBERS.read_text() if NUMBERS.is_file() else ""
    found = re.search(rf"#define __NR(?:3264)?_(\w+) {number}\n", text)
    name = LIMITS.get(found[1], found[1]) if found else ""
    return f"system call {number}" + f" ({name})" * bool(name)


class LinuxFiles(Files):
    def __init__(self, boot: Boot, program: Path) -> None:
        super().__init__(boot.cwd)
        self._program = program
        # Neither its name nor its link tells where the file is, or the cycles would depend on that.
        self._name = os.fsencode(program.name)
        self._stack = -(-max(boot.options.stack or 0, DEFAULT_STACK) // linux.PAGE) * linux.PAGE
        self._root = boot.work / "linux"
        self._write_tree(boot)
        readlink = self.calls[READLINKAT]
        self.calls |= {
            READLINKAT: lambda path, room, *rest: (
                (b"/" + self._name)[:room]
                if path == self.located(OWN_FILE)
                else readlink(path, room, *rest)
            ),
            DESCRIBE: self._describe,
            UNSUPPORTED: lambda number, *_: print(
                f"antler: {_call_named(number)} is not supported, and gives ENOSYS", file=sys.stderr
            ),
        }

    def _write_tree(self, boot: Boot) -> None:
        harts = range(boot.harts - boot.options.io_harts)
        isa = "rv64imafdc" + "v" * bool(boot.options.vector)
        listed = f"0-{harts[-1]}\n" if harts[1:] else "0\n"
        stack = f"{linux.USER_END - self._stack:x}-{linux.USER_END:x}"
        cpus = "sys/devices/system/cpu"
        texts = {
            "proc/cpuinfo": "".join(
                f"processor\t: {n}\nhart\t\t: {n}\nisa\t\t: {isa}\nmmu\t\t: sv39\n\n" for n in harts
            ),
            "proc/stat": "".join(f"cpu{n} 0 0 0 0\n" for n in (" ", *harts)),
            "proc/meminfo": f"MemTotal: {boot.ram >> 10} kB\n",
            "proc/self/maps": f"{stack} rw-p 00000000 00:00 0 [stack]\n",
            **{f"{cpus}/{name}": listed for name in ("online", "possible", "present")},
            **{f"{cpus}/cpu{n}/online": "1\n" for n in harts},
        }
        for name, text in texts.items():
            (self._root / name).parent.mkdir(parents=True, exist_ok=True)
            (self._root / name).write_text(text)
        (self._root / "proc/self/exe").symlink_to(self._program)

    def located(self, path: bytes) -> bytes:
        return os.fsencode(self._root) + path if re.match(rb"/+(proc|sys)(/|$)", path) else path

    def _describe(self, *_: int) -> bytes:
        with self._program.open("rb") as stream:
            found = linux.layout(ELFFile(stream))
            handle = self._adopt(os.dup(stream.fileno()))
        numbers = (
            found.entry,
            found.headers,
            found.header_count,
            self._stack,
            found.stack_protection,
        )
        head = PROGRAM.pack(self._name, handle, *numbers, len(found.segments))
        return head + b"".join(SEGMENT.pack(*each) for each in found.segments)
