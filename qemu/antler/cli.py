"""The commands."""

import dataclasses
import os
import signal
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import NoReturn

from antler import catalogue, job, options
from antler.errors import Failure, suggest

USAGE = """\
make COMMAND NAME=value ...    or    antler COMMAND --name value ...

    make setup run APP=fast HARTS=64
    make run APP=fast INPUT=photo.png OUTPUT=corners.png
    make sweep APP=all HARTS=16,64,256 OUT=results
    make run SRC=mine.c HARTS=16 ARGS="its argv"
    antler run a.out --harts 16 -- its argv

Commands:
{commands}

With make only:
  setup          install what is missing
  test           run the linters and the tests; test-full adds the long runs
  lint           run the linters alone
  bench          measure the chip model's speed on this machine
  clean          remove what was built, except newlib and the Python environment

Options, with their defaults:
{options}"""


def _options(arguments: Sequence[str]) -> options.Options:
    return options.parse(options.read_words(arguments, options.FIELDS))


def run(arguments: Sequence[str]) -> int:
    """run an app, or a program of your own"""
    chosen = options.parse(options.read_run(arguments))
    options.check_for_run(chosen)
    status = 1
    with job.built(chosen) as built:
        try:
            status = built.run(sys.stdout.buffer)
        finally:
            if status and chosen.shuffle is not None:
                print(f"antler: to repeat this run: SHUFFLE={chosen.shuffle}", file=sys.stderr)
    return status


def debug(arguments: Sequence[str]) -> int:
    """the same under gdb, stopped at the app; GDB and GDBFLAGS choose it and its flags"""
    from antler import debugger

    return debugger.debug(arguments)


def gdbserver(arguments: Sequence[str]) -> int:
    """the same, waiting on loopback for an IDE's gdb, at PORT (a free one)"""
    from antler import debugger

    return debugger.serve(arguments)


def sweep(arguments: Sequence[str]) -> int:
    """run every combination of lists of options, into OUT (results), on HOSTS (this machine)"""
    from antler.sweep import command

    return command.main(arguments)


def compare(arguments: Sequence[str]) -> int:
    """show what changed between two sweeps, A and B"""
    from antler.sweep import compare

    return compare.main(arguments)


def image(arguments: Sequence[str]) -> int:
    """make an image for a real board, in OUT (image); with PROMPT=1 it asks for options"""
    from antler.standalone import job

    return job.main(arguments)


def bitstream(arguments: Sequence[str]) -> int:
    """the same, in BOARD=vexriscv's SoC, placed and routed for the ULX3S"""
    from antler.soc import command

    return command.main(arguments)


def report(arguments: Sequence[str]) -> int:
    """turn such an image's log, UART, into a sweep's folder OUT, and OUTPUT; IMAGE is its ELF"""
    from antler.standalone import report

    return report.main(arguments)


def list_apps(arguments: Sequence[str]) -> int:
    """name the apps, with their parameters and classes"""
    with job.built(
        dataclasses.replace(_options(arguments), timing="native", src=(), program=None)
    ) as built:
        print(catalogue.describe(built.apps()))
    return 0


def build(arguments: Sequence[str]) -> int:
    """build the benchmark image, and print its path"""
    with job.built(dataclasses.replace(_options(arguments), program=None)) as built:
        if built.board.runner == "command":
            raise Failure("this board's images have their options built in: use `make image`")
        print(built.firmware.image)
    return 0


def install(arguments: Sequence[str]) -> int:
    """install antler, antler-cc, antler-c++ and a CMake toolchain file in PREFIX (/usr/local)"""
    from antler import release

    return release.install(arguments)


def dist(arguments: Sequence[str]) -> int:
    """pack the release archive into OUT (build), and print its path"""
    from antler import release

    return release.dist(arguments)


def show_help(_: Sequence[str]) -> int:
    """print this"""
    commands = "\n".join(f"  {name:<15}{command.__doc__}" for name, command in COMMANDS.items())
    print(USAGE.format(commands=commands, options=options.describe()))
    return 0


COMMANDS: dict[str, Callable[[Sequence[str]], int]] = {
    "run": run,
    "debug": debug,
    "gdbserver": gdbserver,
    "sweep": sweep,
    "compare": compare,
    "image": image,
    "bitstream": bitstream,
    "report": report,
    "list": list_apps,
    "build": build,
    "install": install,
    "dist": dist,
    "help": show_help,
}


def _dispatch(arguments: Sequence[str]) -> int:
    if not arguments or {"-h", "--help"} & set(arguments[:2]):
        return show_help(())
    if arguments[0] not in COMMANDS:
        raise Failure(f"unknown command {arguments[0]}; {suggest(arguments[0], COMMANDS)}")
    return COMMANDS[arguments[0]](arguments[1:])


def _leave(number: int, _: FrameType | None) -> NoReturn:
    sys.exit(128 + number)  # by an exception, so that QEMU and temporary files go too


def main() -> NoReturn:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _leave)
    try:
        status = _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 128 + signal.SIGPIPE
    except (Failure, OSError) as error:
        if str(error):
            print(f"antler: {error}", file=sys.stderr)
        status = error.status if isinstance(error, Failure) else 1
    sys.exit(status)
