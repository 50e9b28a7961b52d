"""Messages between the ICD and its processes; qemu/opencl/icd/connection.h is the other end.

A message is a header, and then `size` bytes. Each request gets one DONE, or a FAILED whose bytes
say why. A device that is lost just ends.
"""

import enum
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

HEADER = struct.Struct("<4Q")
DESCRIPTION = struct.Struct("<8Q128s32s")
PIECE = 1 << 20


class Kind(enum.IntEnum):
    WRITE = 0  # the bytes, to global memory at `first`
    READ = enum.auto()  # `second` bytes at `first`, which are the reply's
    LOAD = enum.auto()  # an object; the reply has the address of its table of kernels
    REQUEST = enum.auto()  # of kind `first`, at nanosecond `second`; the reply has its nanoseconds
    OPTIONS = enum.auto()  # these five are the parts of a request to the compiler
    SOURCE = enum.auto()
    HEADER_NAME = enum.auto()
    HEADER = enum.auto()
    BINARY = enum.auto()
    COMPILE = enum.auto()  # these get four replies: the log, binary, object and kernel table
    LINK = enum.auto()
    BUILD = enum.auto()
    BUILD_WIDE = enum.auto()  # for ids from ANT_CL_NARROW_IDS on
    DONE = enum.auto()
    FAILED = enum.auto()
    BAD_OPTIONS = enum.auto()
    PRINTED = enum.auto()  # by a kernel; it comes before the reply
    RESULT = enum.auto()  # from a remote device: the file that is `first` among session.RESULTS


class Message(NamedTuple):
    kind: int
    first: int = 0
    second: int = 0
    size: int = 0


def send(stream: BinaryIO, kind: Kind, data: bytes | memoryview = b"", first: int = 0) -> None:
    stream.write(HEADER.pack(kind, first, 0, len(data)))
    stream.write(data)
    stream.flush()


def messages(stream: BinaryIO) -> Iterator[Message]:
    """The caller reads each one's bytes."""
    while len(header := stream.read(HEADER.size)) == HEADER.size:
        yield Message(*HEADER.unpack(header))
