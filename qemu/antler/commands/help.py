"""`antler help`."""

from collections.abc import Sequence

from antler.commands import COMMANDS
from antler.config import options, table

USAGE = """\
make COMMAND NAME=value ...    or    antler COMMAND --name value ...

    make setup run APP=fast HARTS=64
    make run APP=fast INPUT=photo.png OUTPUT=corners.png
    make sweep APP=all HARTS=16,64,256 OUT=results
    make run SRC=mine.c HARTS=16 ARGS="its argv"
    antler run a.out --harts 16 -- its argv
    antler opencl --harts 64 -- ./host_program

Commands:
{commands}

With make only:
  setup          install what is missing
  test           run the linters and the tests; test-full adds the long runs
  lint           run the linters alone
  bench          measure the chip model's speed on this machine
  figures        measure the manual's tables of figures again
  clean          remove what was built, except newlib and the Python environment

Options, with their defaults:
{options}"""


def _lines(texts: dict[str, str]) -> str:
    return "\n".join(f"  {name:<15}{text}" for name, text in texts.items())


def main(_: Sequence[str]) -> int:
    helps = {name: table.help_of(each) for name, each in options.FIELDS.items()}
    print(USAGE.format(commands=_lines(COMMANDS), options=_lines(helps)))
    return 0
