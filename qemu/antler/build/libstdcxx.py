"""Builds GCC's C++ library for a board, once."""

import fcntl
import shlex
import shutil
import tempfile
import zlib
from pathlib import Path

from antler import build
from antler.paths import CACHE, DOWNLOADS, ROOT, build_root

GLUE = ROOT / "runtime/libc/cxx"
HEADERS = ROOT / "runtime/libc/include"

# configure links its probes as C programs. Without any input, GCC would take our libraries for one.
DRIVER = """\
#!/bin/sh
case " $* " in
*" -c "* | *" -E "* | *" -S "* | *" -v "* | *" -print-"*) exec {compile} ;;
*) exec {link} ;;
esac
"""


def prefix_of(firmware: build.Firmware) -> Path:
    """Boards share a library if they have the same processor and C library."""
    flags = [flag for flag in firmware.flags("compile") if flag.startswith(("-m", "-f"))]
    digest = zlib.crc32(" ".join([*flags, firmware.newlib.name]).encode())
    for file in sorted([*GLUE.rglob("*.*"), *HEADERS.rglob("*.h")]):
        digest = zlib.crc32(file.read_bytes(), digest)
    processor = firmware.newlib.name.partition("-")[0]
    return build_root() / CACHE / "libstdc++" / f"{processor}-{digest:08x}"


def _write_driver(firmware: build.Firmware, file: Path) -> None:
    compiling, linking = (
        " ".join(
            word if word == '"$@"' else shlex.quote(word)
            for word in firmware.command(['"$@"'], link, file.name)
        )
        for link in (False, True)
    )
    file.write_text(DRIVER.format(compile=compiling, link=linking))
    file.chmod(0o755)


def folder(firmware: build.Firmware) -> Path:
    """It has include/ and lib/."""
    prefix = prefix_of(firmware)
    if (prefix / "ready").exists():
        return prefix
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with (prefix.parent / f".{prefix.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "ready").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            prefix.mkdir()
            with tempfile.TemporaryDirectory(prefix="antler-") as work:
                for driver in ("gcc", "g++"):
                    _write_driver(firmware, Path(work, driver))
                words = [
                    GLUE / "build.sh",
                    firmware.toolchain,
                    prefix,
                    build_root() / DOWNLOADS,
                    work,
                ]
                env = build.environment_for_make()
                build.run(list(map(str, words)), "libstdc++", env=env, pass_fds=[lock.fileno()])
            (prefix / "ready").touch()
    return prefix
