"""How a device's RAM is divided."""

from antler.config.chip import Chip
from antler.config.options import Options
from antler.errors import Failure
from antler.job import hosted

MIB = 1 << 20
GLOBAL_SIZE = 4096 * MIB
IMAGE = 260 * MIB  # most of it is room for kernels
PRIVATE = 1024 * MIB  # for private memory that scratch cannot hold; at most a fifth of the heap
LEAST_HEAP = 2 * MIB


def sizes(options: Options, chip: Chip) -> tuple[int, int]:
    """Of RAM, and of the global memory in it."""
    others = -(-(IMAGE + hosted.runtime_ram(options, chip)) // MIB) * MIB
    heap = options.ram // MIB * MIB - others if options.ram else GLOBAL_SIZE + PRIVATE
    if heap < LEAST_HEAP:
        raise Failure(f"RAM: an OpenCL device of this shape needs {(others + LEAST_HEAP) // MIB}M")
    return others + heap, (heap - min(PRIVATE, heap // 5)) // MIB * MIB
