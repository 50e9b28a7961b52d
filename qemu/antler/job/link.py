"""Links an image, with its options and its input built in."""

import hashlib
import json
import re
import subprocess
import sys
from pathlib import Path

from antler import build
from antler.build import parts, program
from antler.config.options import Options
from antler.elf.image import Elf, hex_words
from antler.errors import Failure, suggest
from antler.job import catalogue
from antler.runners.boot import Boot, joined

FILES = ("antler.elf", "antler.bin", "antler.hex")
IDENTITY_SIZE = 16
RUNTIME_WORDS = re.compile(rb"--harts=\d+ [ -~]*--scratch=\d+[ -~]*\0")
ALIGNMENT = 64  # apps/harness/arrays.c

BUILT_IN = """\
#include "runtime/init/layout.h"
#include "runtime/init/standalone/standalone.h"

#define EXPORT(name, value) __asm__(".globl " #name "\\n.set " #name ", %0" : : "i"(value))

void (*ant__console_put)(enum channel channel, char byte) = ant__frame_put;
const char ant__identity[] = {identity};
static char runtime_words[] = {runtime};
static char program_words[sizeof {program} + {room}] = {program};
extern char ant__input[];

char *ant__choose_arguments(char *from_boot) {{
    static const struct built_in built_in = {{
        ant__identity, runtime_words, program_words, {input}, {prompt}}};
    (void)from_boot;
    {sizes}
    return ant__stand_alone(&built_in);
}}
"""
INPUT = f"""\
__asm__(".pushsection .data.ant__input, \\"aw\\"\\n.balign {ALIGNMENT}\\n"
        "ant__input: .incbin \\"input.linked\\"\\n.popsection");
"""


def identity(elf: Elf) -> str:
    """The digest that the image tells when it boots."""
    return elf.read(elf["ant__identity"], IDENTITY_SIZE).decode()


def is_image(file: Path) -> bool:
    """Whether it is one of FILES, from this release or an earlier one."""
    data = file.read_bytes()
    if re.fullmatch(rb"[0-9a-f\n]+", data):
        data = b"".join(bytes.fromhex(word.decode())[::-1] for word in data.split())
    return bool(RUNTIME_WORDS.search(data))


class Linker:
    def __init__(self, options: Options, work: Path) -> None:
        self._options = options
        self._work = work
        self._inputs = program.own_sources(options)
        if options.src:
            self.firmware = build.firmware(options, only=())
        else:
            self._add_apps()

    def _add_apps(self) -> None:
        """Those that APP names, or without it all. One of APP_DIR's replaces a shipped one."""
        options, own_sources, own = self._options, self._inputs, {}
        if own_sources:
            self.firmware, objects = parts.objects(options, ())
            self._inputs = [*own_sources, *map(str, objects)]
            own = catalogue.read(self.draft())
        known = ["all", *own, *parts.shipped_apps()]
        names = options.app.split(",") if options.app else known
        for name in names:
            if name not in known:
                raise Failure(f"there is no app '{name}'; {suggest(name, known)}")
        wanted = {*names, *parts.workloads() * ("all" in names)} - {"all", *own}
        self.firmware, objects = parts.objects(options, wanted)
        self._inputs = [*own_sources, *map(str, objects)]

    def _link(self, image: Path, *more: str) -> subprocess.CompletedProcess[bytes]:
        inputs, flags = [*self._inputs, *more], self._options.cflags
        command = program.link_command(self.firmware, inputs, flags, image)
        return subprocess.run(
            command, env=build.environment(), stdout=sys.stderr, stderr=subprocess.PIPE
        )

    def draft(self, *more: str) -> Elf:
        """Only to be read. It is written even if it does not fit, or lacks a function."""
        image = self._work / "draft.elf"
        done = self._link(image, "-Wl,--noinhibit-exec,--undefined=harness_layout", *more)
        if done.returncode:
            sys.stderr.buffer.write(done.stderr)
            raise Failure("the image did not build")
        return Elf(image)

    def _explain(self, draft: Elf, prompt: bool) -> None:
        """Raises the reason that a link has failed, if the linker's own words would not help."""
        where = f"BOARD={self._options.board}"
        if prompt and "hal_board_get" not in draft.addresses:
            raise Failure(f"PROMPT needs hal_board_get(), which {where} lacks")
        end, ram_end = (draft.addresses.get(name, 0) for name in ("boot_image_end", "boot_ram_end"))
        if end > ram_end:
            cure = "link less" if self._options.src else "name fewer apps, or give a smaller INPUT"
            raise Failure(
                f"the image does not fit {where}: it is {end - ram_end:,} bytes "
                f"larger than the RAM in memory.ld; {cure}"
            )

    def _built_in(
        self, boot: Boot, arrays: Path | None, prompt: bool, sizes: dict[str, str]
    ) -> Path:
        text = BUILT_IN.format(
            identity=json.dumps("?" * IDENTITY_SIZE),
            runtime=json.dumps(joined([f"--harts={boot.harts}", *boot.runtime_arguments])),
            program=json.dumps(joined(["--", *boot.program_arguments])),
            room="2 * ANT__LONGEST_TYPED + 1" if prompt else 0,
            input="ant__input" if arrays else "NULL",
            prompt="ant__prompt" if prompt else "NULL",
            sizes=" ".join(f"EXPORT({name}, {value});" for name, value in sizes.items()),
        )
        if arrays:
            _align(arrays, self._work / "input.linked")
        (self._work / "built_in.c").write_text(text + INPUT * bool(arrays))
        # By itself, since the user's CFLAGS are not for this.
        command = [self.firmware.toolchain + "gcc", *self.firmware.flags("compile"), "-O2"]
        build.run([*command, "-c", "built_in.c"], "the image's options", self._work)
        return self._work / "built_in.o"

    def finish(self, boot: Boot, arrays: Path | None, prompt: bool, sizes: dict[str, str]) -> Elf:
        """Writes FILES in the work folder. Each of `sizes`, a C expression, becomes a symbol."""
        image, flat, words = (self._work / name for name in FILES)
        built_in = str(self._built_in(boot, arrays, prompt, sizes))
        done = self._link(image, built_in)
        if done.returncode:
            self._explain(self.draft(built_in), prompt)
        sys.stderr.buffer.write(done.stderr)
        if done.returncode:
            raise Failure("the image did not build")
        program.finish(done.args)
        elf = Elf(image)
        elf.write(
            elf["ant__identity"], hashlib.sha256(elf.flat).hexdigest()[:IDENTITY_SIZE].encode()
        )
        flat.write_bytes(elf.flat)
        words.write_text(hex_words(elf.flat))
        return elf


def _align(file: Path, aligned: Path) -> None:
    from antler.formats import arrays

    with file.open("rb") as source:
        pieces = [source.read(arrays.HEADER.size), *(a.tobytes() for a in arrays.read(file))]
    aligned.write_bytes(b"".join(each + bytes(-len(each) % ALIGNMENT) for each in pieces))
