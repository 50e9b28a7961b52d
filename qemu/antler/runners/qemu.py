"""Boots an image on QEMU, with the chip model or without."""

import contextlib
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from antler import host, tools
from antler.boot import Boot
from antler.console import END, FIRMWARE, Console
from antler.errors import SOFTWARE, Failure
from antler.feeder import Feeder
from antler.options import Options, path
from antler.runners import follow


def check_tools(options: Options) -> None:
    tools.find(options.qemu, "QEMU")
    if options.sbi and not path(options.sbi).is_file():
        raise Failure(f"{options.sbi} is not there: run `make setup`, or name another with SBI=")


def _escaped(value: object) -> str:
    return str(value).replace(",", ",,")


def command_line(boot: Boot, model_arguments: Sequence[str] = ()) -> list[str]:
    megabytes = -(-boot.ram >> 20)
    bios = path(boot.options.sbi).absolute() if boot.options.sbi else "none"
    command = [tools.find(boot.options.qemu), "-nodefaults", "-display", "none"]
    command += ["-machine", "virt,memory-backend=ram", "-smp", str(boot.harts)]
    command += ["-m", f"{megabytes}M"]
    command += ["-object", f"memory-backend-ram,id=ram,size={megabytes}M,reserve=off"]
    # Flushing translated code would wait for harts that the model holds, so leave it ample room.
    command += ["-accel", "tcg,thread=multi,tb-size=2047"]
    # A file is never full, as a pipe may be: the UART takes the same cycles whatever the host does.
    command += ["-chardev", f"file,id=uart,append=on,path={_escaped(boot.work / 'uart')}"]
    command += ["-serial", "chardev:uart", "-semihosting-config", "enable=on,target=native"]
    command += ["-bios", str(bios), "-kernel", str(boot.image)]
    command += ["-append", boot.arguments(extra=["--ram-is-zero=1"] * boot.ram_is_zero)]
    if boot.options.vector:
        command += ["-cpu", f"rv64,v=true,vext_spec=v1.0,vlen={boot.options.vector}"]
    if boot.model:
        settings = [f"file={boot.model}", f"log={boot.work / 'model.log'}"]
        settings += [*boot.model_arguments, *model_arguments]
        command += ["-plugin", ",".join(map(_escaped, settings))]
    return [*command, *boot.qemu_arguments]


def model_log(work: Path, kind: str) -> list[int]:
    """The numbers on that kind of line; qemu/model/machine.h describes them."""
    lines = (work / "model.log").read_text().split("\n")[:-1]
    return [int(line.split()[1]) for line in lines if line.startswith(kind)]


def _progress(work: Path) -> str:
    clocks = model_log(work, "clock")
    return f", {clocks[-1] / 1e6:,.0f} M cycles since boot" if clocks else ""


def _launch(
    boot: Boot, stack: contextlib.ExitStack, monitor: int, release: int, stdin: int
) -> subprocess.Popen[bytes]:
    command = command_line(boot, ["debugged=on" if boot.debugging else f"release={release}"])
    command += ["-chardev", f"socket,id=monitor,fd={monitor}", "-mon", "monitor,mode=control"]
    inherited = [monitor, release]
    if boot.debugging and boot.debugging.listener is not None:
        inherited.append(boot.debugging.listener)
        command += ["-chardev", f"socket,id=gdb,fd={inherited[-1]},server=on,wait=off,nodelay=on"]
        command += ["-gdb", "chardev:gdb", "-S"]
    cpu = stack.enter_context(host.least_used_cpu()) if boot.model else None
    qemu = subprocess.Popen(
        command,
        cwd=boot.cwd,
        stdin=stdin,
        stdout=sys.stderr,
        pass_fds=inherited,
        start_new_session=True,  # Ctrl-C is ours to handle
        preexec_fn=lambda: host.prepare_child(cpu),
    )
    stack.enter_context(qemu)
    stack.callback(qemu.kill)
    return qemu


def run(boot: Boot, console: Console) -> int:
    (boot.work / "uart").write_bytes(b"")
    (boot.work / "model.log").write_bytes(b"")
    with contextlib.ExitStack() as stack:
        monitor, its_monitor, release, its_release = (
            stack.enter_context(end) for _ in range(2) for end in socket.socketpair()
        )
        takes_input = boot.options.runs_a_program and not boot.debugging  # else it may be gdb's
        feeder = stack.enter_context(Feeder()) if takes_input else None
        stdin = feeder.far_end.fileno() if feeder else subprocess.DEVNULL
        qemu = _launch(boot, stack, its_monitor.fileno(), its_release.fileno(), stdin)

        def whereabouts() -> str:
            from antler.runners import qemu_monitor

            if feeder and feeder.is_waiting:  # and QEMU cannot answer meanwhile
                return "the program was waiting for standard input"
            return qemu_monitor.whereabouts(monitor, release, boot)

        if boot.debugging:
            from antler import debugger

            status = debugger.accompany(qemu, boot, lambda: follow(qemu, boot, console, str))
        else:
            status = follow(qemu, boot, console, whereabouts, lambda: _progress(boot.work))
    if not console.has_spoken:
        sys.stderr.buffer.write(console.kept[FIRMWARE])
    if not status and not console.kept[END]:  # QEMU leaves with 0 when it is told to
        raise Failure(f"{'gdb' if boot.debugging else 'QEMU'} ended before the run did", SOFTWARE)
    return status
