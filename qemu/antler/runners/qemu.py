"""Boots an image on QEMU, with the chip model or without."""

import contextlib
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from antler import host, tools
from antler.config.chip_rules import Values
from antler.config.options import Options
from antler.config.values import path
from antler.errors import INTERRUPTED, REFUSED, SOFTWARE, Failure
from antler.runners import gdb
from antler.runners.boot import Boot
from antler.runners.capabilities import Capabilities
from antler.runners.console import END, FIRMWARE, Console
from antler.runners.machine import follow
from antler.runners.stdin_proxy import StdinProxy
from antler.runners.syscall_proxy import Files, SyscallProxy

MIB = 1 << 20
MAX_CODE_CACHE = 2047 * MIB
LIBRARIES = 384 * MIB  # address space, apart from RAM, the code cache and the threads' stacks
DIRECTORY_ENTRY = 16  # bytes; see qemu/model/memory/directory.h


def _code_cache(harts: int) -> int:
    """Ample, since to flush it QEMU would wait for harts that the model holds.

    Each hart takes a region of 2 MiB at once, and more as it needs them.
    """
    return min((128 + 3 * harts) * MIB, MAX_CODE_CACHE) if host.address_space() else MAX_CODE_CACHE


def _ram_within(harts: int, address_space: int, chip: Values) -> int:
    """The model's directories have an entry and a bitmap for each line of RAM."""
    rest = address_space - LIBRARIES - _code_cache(harts) - harts * (host.thread_stack() + 2 * MIB)
    bitmap = max(8, (1 << (harts - 1).bit_length()) // 8)
    directories = (DIRECTORY_ENTRY + bitmap) * (2 if chip["l2.size"] else 1)
    return int(rest // (chip["cache.line"] + directories) * chip["cache.line"])


CAPABILITIES = Capabilities(
    chip_model=True, sets_vector_length=True, gdb_stub=True, ram_within=_ram_within
)


def check_tools(options: Options) -> None:
    tools.find(options.qemu, "QEMU")
    if options.sbi and not path(options.sbi).is_file():
        raise Failure(f"{options.sbi} is not there: run `make setup`, or name another with SBI=")


def escaped(value: object) -> str:
    return str(value).replace(",", ",,")


def _uart(boot: Boot, serial: int | None) -> str:
    """Its output is a file, which is never full as a pipe may be: it takes the same cycles whatever
    the host does. Under the model, input comes by way of that."""
    uart = boot.work / "uart"
    if serial is None or boot.model:
        return f"file,id=uart,append=on,path={escaped(uart)}"
    for suffix, target in (".in", f"/proc/self/fd/{serial}"), (".out", uart):
        uart.with_suffix(suffix).unlink(missing_ok=True)
        uart.with_suffix(suffix).symlink_to(target)
    return f"pipe,id=uart,path={escaped(uart)}"


def command_line(
    boot: Boot, model_arguments: Sequence[str] = (), serial: int | None = None
) -> list[str]:
    megabytes = -(-boot.ram >> 20)
    bios = path(boot.options.sbi).absolute() if boot.options.sbi else "none"
    command = [tools.find(boot.options.qemu), "-nodefaults", "-display", "none"]
    command += ["-machine", "virt,memory-backend=ram", "-smp", str(boot.harts)]
    command += ["-m", f"{megabytes}M"]
    backend = f"file,mem-path={escaped(boot.ram_file)},share=on" if boot.ram_file else "ram"
    command += ["-object", f"memory-backend-{backend},id=ram,size={megabytes}M,reserve=off"]
    command += ["-accel", f"tcg,thread=multi,tb-size={_code_cache(boot.harts) // MIB}"]
    command += ["-chardev", _uart(boot, serial)]
    command += ["-serial", "chardev:uart", "-semihosting-config", "enable=on,target=native"]
    command += ["-bios", str(bios), "-kernel", str(boot.image)]
    command += [
        "-append",
        boot.arguments(extra=["--proxy=1", *["--ram-is-zero=1"] * boot.ram_is_zero]),
    ]
    if boot.options.vector:
        command += ["-cpu", f"rv64,v=true,vext_spec=v1.0,vlen={boot.options.vector}"]
    if boot.model:
        settings = [f"file={boot.model}", f"log={boot.work / 'model.log'}"]
        settings += [*boot.model_arguments, *model_arguments]
        settings += ["supervisor=on"] * bool(boot.options.sbi)
        settings += [f"serial={serial}"] * (serial is not None)
        command += ["-plugin", ",".join(map(escaped, settings))]
    return [*command, *boot.qemu_arguments]


def _progress(work: Path) -> str:
    """From the model's log, which qemu/model/plugin/machine.h describes."""
    lines = (work / "model.log").read_text().split("\n")[:-1]
    return f", {int(lines[-1].split()[1]) / 1e6:,.0f} M cycles since boot" if lines else ""


def _files(boot: Boot) -> Files:
    if not boot.linux_program:
        return Files(boot.cwd)
    from antler.runners.linux_process import LinuxFiles  # pyelftools is slow to load

    return LinuxFiles(boot, boot.linux_program)


def _launch(
    boot: Boot,
    stack: contextlib.ExitStack,
    monitor: int,
    own_monitor: int,
    release: int,
    stdin: StdinProxy | None,
    stdout: int,
) -> subprocess.Popen[bytes]:
    """The firmware reaches the two proxies through QEMU's standard input and output. Under a
    debugger the model gets our end of the monitor, to stop at a finding."""
    model_end, qtest = (stack.enter_context(end).fileno() for end in socket.socketpair())
    stopping = (
        ["debugged=on", f"monitor={own_monitor}"] if boot.debugging else [f"release={release}"]
    )
    typed = ["typed=on"] * bool(stdin and stdin.is_typed)
    serial = stdin.for_uart if stdin else None
    command = command_line(boot, [*stopping, f"qtest={model_end}", *typed], serial)
    command += ["-chardev", f"socket,id=model,fd={qtest}"]  # see qemu/model/plugin/qtest.h
    command += ["-object", "qtest,id=interrupts,chardev=model,log=none"]
    command += ["-chardev", f"socket,id=monitor,fd={monitor}", "-qmp", "chardev:monitor"]
    inherited = [monitor, release, model_end, qtest, *([] if serial is None else [serial])]
    if boot.debugging and boot.debugging.listener is not None:
        inherited += [own_monitor, boot.debugging.listener]
        command += gdb.stub(inherited[-1])
    cpu = stack.enter_context(host.least_used_cpu()) if boot.model else None
    with host.signals_blocked():
        qemu = subprocess.Popen(
            command,
            cwd=boot.cwd,
            stdin=stdin.far_end.fileno() if stdin else subprocess.DEVNULL,
            stdout=stdout,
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
        file = boot.options.stdin
        takes_input = boot.options.runs_a_program and (file or not boot.debugging)  # or it is gdb's
        proxy = stack.enter_context(StdinProxy(file)) if takes_input else None
        syscalls = stack.enter_context(SyscallProxy(_files(boot)))
        stdout = syscalls.far_end.fileno()
        ends = its_monitor.fileno(), monitor.fileno(), its_release.fileno()
        qemu = _launch(boot, stack, *ends, proxy, stdout)
        syscalls.run_beside(qemu.pid)
        for end in (its_monitor, its_release):  # so that ours end with QEMU
            end.close()

        def awaited() -> str:
            """QEMU cannot answer while the program waits for the host."""
            return (
                "standard input" if proxy and proxy.is_waiting else "a file" * syscalls.is_waiting
            )

        def keep_analyses() -> None:
            from antler.runners import qemu_monitor

            if not any(word.startswith("analyses=") for word in boot.model_arguments):
                return
            with contextlib.suppress(OSError, ValueError):  # QEMU has gone, or is stuck
                if awaited():
                    qemu_monitor.cut_short(release)
                else:
                    qemu_monitor.interrupt(monitor, release, boot)

        def locate_harts() -> str:
            from antler.runners import qemu_monitor

            if what := awaited():
                keep_analyses()
                return f"the program was waiting for {what}"
            return qemu_monitor.locate_harts(monitor, release, boot)

        if boot.debugging:
            status = gdb.accompany(qemu, boot.debugging, lambda: follow(qemu, boot, console, str))
        else:
            try:
                status = follow(qemu, boot, console, locate_harts, lambda: _progress(boot.work))
            except SystemExit as ending:
                if ending.code == INTERRUPTED:
                    keep_analyses()
                raise
    if not console.has_spoken:
        sys.stderr.buffer.write(console.kept[FIRMWARE])
    if status in (0, 1) and not console.kept[END]:  # QEMU's own: it was told to quit, or it failed
        if status and not console.has_spoken:
            raise Failure("QEMU could not start the machine", REFUSED)
        raise Failure(f"{'gdb' if boot.debugging else 'QEMU'} ended before the run did", SOFTWARE)
    return status
