"""Carries out a program's calls on files; runtime/libc/proxy/syscall.c is the other end.

Numbers, flags, errors and structures are those of Linux on RISC-V. A request is a packet of eight
64-bit words: the call's number, three numeric arguments, the room for output, and the sizes of two
paths and of the input. Each of those three follows as a packet of its own, unless it is empty, or
missing with a size of -1. The reply is the result as a word, and then the output, if there is any.
"""

import contextlib
import errno
import fcntl
import os
import socket
import stat
import struct
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from antler import host

REQUEST = struct.Struct("<8q")
RESULT = struct.Struct("<q")
STAT = struct.Struct("<2Q4IQ8xqi4x7q8x")
DIRENT = struct.Struct("<QqHB")
TIMES = struct.Struct("<4q")
NANOSECONDS = 10**9
LONG_SECONDS = 0.5  # a call that takes longer is waiting for somebody

SYMLINKAT = 36
UTIME_NOW, UTIME_OMIT = (1 << 30) - 1, (1 << 30) - 2
AT_FDCWD, AT_SYMLINK_NOFOLLOW, AT_REMOVEDIR = -100, 0x100, 0x200
OPEN_FLAGS = {
    0x1: os.O_WRONLY,
    0x2: os.O_RDWR,
    0x40: os.O_CREAT,
    0x80: os.O_EXCL,
    0x200: os.O_TRUNC,
    0x400: os.O_APPEND,
    0x800: os.O_NONBLOCK,
    0x10000: os.O_DIRECTORY,
    0x20000: os.O_NOFOLLOW,
}

# Takes the paths, the input or the room for output, and then all three numbers. Bytes are output.
Handler = Callable[..., int | bytes | None]


def _failure(number: int) -> OSError:
    return OSError(number, os.strerror(number))


def _host_flags(flags: int) -> int:
    return sum(flag for bit, flag in OPEN_FLAGS.items() if flags & bit)


def _packed(status: os.stat_result) -> bytes:
    owner = (status.st_mode, status.st_nlink, status.st_uid, status.st_gid)
    sizes = (status.st_size, status.st_blksize, status.st_blocks)
    times = (status.st_atime_ns, status.st_mtime_ns, status.st_ctime_ns)
    parts = (part for each in times for part in divmod(each, NANOSECONDS))
    return STAT.pack(status.st_dev, status.st_ino, *owner, status.st_rdev, *sizes, *parts)


def _dirent(folder: int, name: bytes, position: int) -> bytes:
    status = os.lstat(name, dir_fd=folder)
    size = (DIRENT.size + len(name) + 8) // 8 * 8
    head = DIRENT.pack(status.st_ino, position + 1, size, stat.S_IFMT(status.st_mode) >> 12)
    return (head + name).ljust(size, b"\0")


class Files:
    """A program's open files and current folder. It reaches none of the command's own."""

    def __init__(self, cwd: Path | None) -> None:
        self._cwd = os.open(cwd or ".", os.O_PATH)
        self._open: set[int] = set()
        self._unlisted: dict[int, list[tuple[int, bytes]]] = {}  # by folder, the next one last
        own, at = self._own, self._at
        self.calls: dict[int, Handler] = {
            17: lambda room, *_: self._path_of(b".", room, errno.ERANGE),
            23: lambda file, *_: self._adopt(os.dup(own(file))),
            25: lambda file, flags, _: fcntl.fcntl(own(file), fcntl.F_SETFL, _host_flags(flags)),
            32: lambda file, how, _: fcntl.flock(own(file), how),
            34: lambda path, folder, mode, _: os.mkdir(path, mode, dir_fd=at(folder)),
            35: self._unlink,
            SYMLINKAT: lambda target, path, folder, *_: os.symlink(target, path, dir_fd=at(folder)),
            37: lambda *arguments: self._rename_or_link(os.link, *arguments),
            45: self._truncate,
            46: lambda file, length, _: os.ftruncate(own(file), length),
            48: self._access,
            49: lambda path, *_: self._chdir(path, self._cwd),
            50: lambda folder, *_: self._chdir(b".", own(folder)),
            52: lambda file, mode, _: os.fchmod(own(file), mode),
            53: lambda path, folder, mode, _: os.chmod(path, mode, dir_fd=at(folder)),
            56: self._openat,
            57: self._close,
            61: self._getdents,
            62: self._lseek,
            63: lambda room, file, *_: os.read(own(file), room),
            64: lambda data, file, *_: os.write(own(file), data),
            67: lambda room, file, offset, _: os.pread(own(file), room, offset),
            68: lambda data, file, offset, _: os.pwrite(own(file), data, offset),
            78: lambda path, room, folder, *_: os.readlink(path, dir_fd=at(folder))[:room],
            79: self._fstatat,
            80: lambda room, file, *_: _packed(os.fstat(own(file))),
            82: lambda file, *_: os.fsync(own(file)),
            88: self._utimensat,
            174: lambda *_: os.getuid(),
            175: lambda *_: os.geteuid(),
            176: lambda *_: os.getgid(),
            177: lambda *_: os.getegid(),
            276: lambda *arguments: self._rename_or_link(os.rename, *arguments),
            1024: lambda path, room, *_: self._path_of(path, room, errno.ENAMETOOLONG),
        }

    def close(self) -> None:
        for file in (self._cwd, *self._open):
            os.close(file)

    def located(self, path: bytes) -> bytes:
        """Where the host has what the program calls by that path."""
        return path

    def _own(self, file: int) -> int:
        if file not in self._open:
            raise _failure(errno.EBADF)
        return file

    def _at(self, folder: int) -> int:
        return self._cwd if folder == AT_FDCWD else self._own(folder)

    def _adopt(self, file: int) -> int:
        self._open.add(file)
        return file

    def _openat(self, path: bytes, folder: int, flags: int, mode: int) -> int:
        flags = _host_flags(flags) | os.O_NOCTTY
        return self._adopt(os.open(path, flags, mode, dir_fd=self._at(folder)))

    def _truncate(self, path: bytes, length: int, *_: int) -> None:
        with os.fdopen(os.open(path, os.O_WRONLY, dir_fd=self._cwd), "wb") as file:
            file.truncate(length)

    def _close(self, file: int, *_: int) -> None:
        self._open.remove(self._own(file))
        self._unlisted.pop(file, None)
        os.close(file)

    def _lseek(self, file: int, offset: int, whence: int) -> int:
        self._unlisted.pop(file, None)
        return os.lseek(self._own(file), offset, whence)

    def _getdents(self, room: int, folder: int, *_: int) -> bytes:
        """In the order of their names, so that a run repeats on any file system."""
        if folder not in self._unlisted:
            names = [b".", b"..", *sorted(map(os.fsencode, os.listdir(self._own(folder))))]
            self._unlisted[folder] = list(enumerate(names))[::-1]
        unlisted, records = self._unlisted[folder], b""
        while unlisted:
            position, name = unlisted[-1]
            with contextlib.suppress(FileNotFoundError):  # it has been removed since
                record = _dirent(folder, name, position)
                if len(records + record) > room:
                    break
                records += record
            unlisted.pop()
        return records

    def _unlink(self, path: bytes, folder: int, flags: int, _: int) -> None:
        (os.rmdir if flags & AT_REMOVEDIR else os.unlink)(path, dir_fd=self._at(folder))

    def _rename_or_link(
        self, act: Callable[..., None], old: bytes, new: bytes, source: int, target: int, _: int
    ) -> None:
        act(old, new, src_dir_fd=self._at(source), dst_dir_fd=self._at(target))

    def _access(self, path: bytes, folder: int, mode: int, _: int) -> None:
        os.stat(path, dir_fd=self._at(folder))  # for its error
        if not os.access(path, mode, dir_fd=self._at(folder)):
            raise _failure(errno.EACCES)

    def _fstatat(self, path: bytes, room: int, folder: int, flags: int, _: int) -> bytes:
        follows = not flags & AT_SYMLINK_NOFOLLOW
        return _packed(os.stat(path, dir_fd=self._at(folder), follow_symlinks=follows))

    def _utimensat(self, path: bytes, *arguments: Any) -> None:
        *times, folder, _, _ = arguments
        is_own = not path and folder != AT_FDCWD
        file, within = (self._own(folder), None) if is_own else (path, self._at(folder))
        if not times:
            return os.utime(file, dir_fd=within)
        status, words = os.stat(file, dir_fd=within), TIMES.unpack(times[0])
        accessed, modified = (
            {UTIME_NOW: time.time_ns(), UTIME_OMIT: old}.get(part, whole * NANOSECONDS + part)
            for old, whole, part in (
                (status.st_atime_ns, *words[:2]),
                (status.st_mtime_ns, *words[2:]),
            )
        )
        return os.utime(file, ns=(accessed, modified), dir_fd=within)

    def _chdir(self, path: bytes, folder: int) -> None:
        before, self._cwd = self._cwd, os.open(path, os.O_PATH | os.O_DIRECTORY, dir_fd=folder)
        os.close(before)

    def _path_of(self, path: bytes, room: int, too_long: int) -> bytes:
        file = os.open(path, os.O_PATH, dir_fd=self._cwd)
        try:
            resolved = os.readlink(b"/proc/self/fd/%d" % file) + b"\0"
        finally:
            os.close(file)
        if len(resolved) > room:
            raise _failure(too_long)
        return resolved


class SyscallProxy:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._channel, self.far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._began: float | None = None

    def __enter__(self) -> "SyscallProxy":
        self._thread = host.start_thread(self._serve)
        return self

    def __exit__(self, *_: object) -> None:
        self.far_end.close()

    def run_beside(self, process: int) -> None:
        """The two take turns, which is three times as fast on one CPU as on two."""
        with contextlib.suppress(ProcessLookupError):
            os.sched_setaffinity(self._thread.native_id or 0, os.sched_getaffinity(process))

    @property
    def is_waiting(self) -> bool:
        """And so is the machine."""
        began = self._began
        return began is not None and time.monotonic() - began > LONG_SECONDS

    def _carry_out(self, number: int, arguments: list[int | bytes]) -> int | bytes:
        self._began = time.monotonic()
        try:
            call = self._files.calls.get(number)
            return (call(*arguments) or 0) if call else -errno.ENOSYS
        except OSError as error:
            return -(error.errno or errno.EIO)
        except (TypeError, ValueError):  # a null pointer stood for a path or a buffer
            return -errno.EFAULT
        except OverflowError:
            return -errno.EINVAL
        finally:
            self._began = None

    def _serve(self) -> None:
        with (
            self._channel as channel,
            contextlib.closing(self._files),
            contextlib.suppress(OSError),
        ):
            while request := channel.recv(REQUEST.size):
                number, first, second, third, room, *sizes = REQUEST.unpack(request)
                parts = [channel.recv(size) if size else b"" for size in sizes if size >= 0]
                # A link's target stays as it is.
                paths = slice(number == SYMLINKAT, sum(size >= 0 for size in sizes[:2]))
                parts[paths] = map(self._files.located, parts[paths])
                reply = self._carry_out(
                    number, [*parts, *[room] * (room >= 0), first, second, third]
                )
                channel.send(RESULT.pack(len(reply) if isinstance(reply, bytes) else reply))
                if isinstance(reply, bytes):
                    channel.send(reply)
