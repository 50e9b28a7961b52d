"""One run, from options to exit status.

request      checks the options
hosted       a job whose image gets its arguments and files from the host
standalone   a job whose image has them built in, by `link`
catalogue    the apps in an image
"""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from antler import files, runners
from antler.config import board
from antler.config.options import Options

if TYPE_CHECKING:  # antler-cc starts often, and needs only `request`
    from antler.job.hosted import Job


@contextlib.contextmanager
def built(options: Options) -> Iterator["Job"]:
    from antler.job.hosted import Job

    kind = Job
    # A board with fixed RAM has no host's files.
    lacks_files = board.load(options.board).fixed_ram and (options.input or options.output)
    if lacks_files or not runners.capabilities(options.board).boot_arguments:
        from antler.job.standalone import ImageJob

        kind = ImageJob
    with files.temporary_folder() as work:
        yield kind(options, work)
