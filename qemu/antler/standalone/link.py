"""Links an image, with its options and its input built in."""

import json
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from antler import build
from antler.boot import Boot, joined
from antler.errors import Failure
from antler.options import Options
from antler.standalone.elf import IDENTITY_SIZE, Elf
from antler.standalone.parts import app_sources

ALIGNMENT = 64  # apps/harness/arrays.c

BUILT_IN = """\
#include "runtime/standalone/standalone.h"

void (*ant__console_put)(enum channel channel, char byte) = ant__frame_put;
const char ant__identity[] = {identity};
static char runtime_words[] = {runtime};
static char program_words[sizeof {program} + {room}] = {program};
extern char ant__input[];

char *ant__choose_arguments(char *from_boot) {{
    static const struct built_in built_in = {{
        ant__identity, runtime_words, program_words, {input}, {prompt}}};
    (void)from_boot;
    return ant__stand_alone(&built_in);
}}
"""
INPUT = f"""\
__asm__(".pushsection .data.ant__input, \\"aw\\"\\n.balign {ALIGNMENT}\\n"
        "ant__input: .incbin \\"input.linked\\"\\n.popsection");
"""


class Linker:
    def __init__(self, options: Options, work: Path) -> None:
        self._options = options
        self._work = work
        sources = app_sources(options)
        self.firmware = build.firmware(options, sources)
        self._inputs = build.own_sources(options)
        self._inputs += [str(self.firmware.folder / file.with_suffix(".o")) for file in sources]

    def _link(self, image: Path, more: Sequence[str]) -> str:
        """Returns the warnings."""
        options = self._options
        command = build.link_command(self.firmware, [*self._inputs, *more], options.cflags, image)
        done = subprocess.run(
            command,
            env=build.environment() | {"LC_ALL": "C"},
            stdout=sys.stderr,
            stderr=subprocess.PIPE,
            errors="replace",
        )
        if not done.returncode:
            return done.stderr
        if excess := re.search(r"region `RAM' overflowed by (\d+) bytes", done.stderr):
            cure = "link less" if options.src else "name fewer apps, or give a smaller INPUT"
            raise Failure(
                f"the image does not fit BOARD={options.board}: it is {int(excess[1]):,} bytes "
                f"larger than the RAM in memory.ld; {cure}"
            )
        if "undefined reference to `hal_board_get'" in done.stderr:
            raise Failure(f"PROMPT needs hal_board_get(), which BOARD={options.board} lacks")
        sys.stderr.write(done.stderr)
        raise Failure("the image did not build")

    def draft(self) -> Path:
        """Only to be read: it has the code and the apps' descriptions, whether it fits or not."""
        image = self._work / "draft.elf"
        self._link(image, ["-Wl,--noinhibit-exec,--undefined=harness_layout"])
        return image

    def _built_in(self, boot: Boot, arrays: Path | None, prompt: bool) -> Path:
        text = BUILT_IN.format(
            identity=json.dumps("?" * IDENTITY_SIZE),
            runtime=json.dumps(joined([f"--harts={boot.harts}", *boot.runtime_arguments])),
            program=json.dumps(joined(["--", *boot.program_arguments])),
            room="2 * ANT__LONGEST_TYPED + 1" if prompt else 0,
            input="ant__input" if arrays else "NULL",
            prompt="ant__prompt" if prompt else "NULL",
        )
        if arrays:
            _align(arrays, self._work / "input.linked")
        (self._work / "built_in.c").write_text(text + INPUT * bool(arrays))
        # By itself, since the user's CFLAGS are not for this.
        command = [self.firmware.toolchain + "gcc", *self.firmware.flags("compile"), "-O2"]
        build.run([*command, "-c", "built_in.c"], "the image's options", self._work)
        return self._work / "built_in.o"

    def finish(self, boot: Boot, arrays: Path | None, prompt: bool) -> Elf:
        """Writes antler.elf, .bin and .hex in the work folder."""
        image = self._work / "antler.elf"
        sys.stderr.write(self._link(image, [str(self._built_in(boot, arrays, prompt))]))
        elf = Elf(image)
        elf.sign(image)
        image.with_suffix(".bin").write_bytes(elf.flat)
        image.with_suffix(".hex").write_text(elf.as_hex())
        return elf


def _align(file: Path, aligned: Path) -> None:
    from antler import arrays

    with file.open("rb") as source:
        parts = [source.read(arrays.HEADER.size), *(a.tobytes() for a in arrays.read(file))]
    aligned.write_bytes(b"".join(part + bytes(-len(part) % ALIGNMENT) for part in parts))
