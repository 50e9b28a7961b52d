"""A host program: an empty kernel, once for each number of work-items that it is given."""

import sys

from opencl.hosting import QUEUE, build

KERNEL = build("kernel void empty() {}").empty
for items in sys.argv[1:]:
    KERNEL(QUEUE, (int(items),), None).wait()
