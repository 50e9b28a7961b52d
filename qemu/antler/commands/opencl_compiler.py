"""The process that the ICD starts for each build."""

import sys
from collections.abc import Sequence

from antler.opencl import compiler, protocol, session


def main(_: Sequence[str]) -> int:
    for message in protocol.messages(sys.stdin.buffer):
        request = sys.stdin.buffer.read(message.size)
        outcome, products = compiler.answer(message.kind, request, session.settings().options())
        for product in products:
            protocol.send(sys.stdout.buffer, outcome, product)
    return 0
