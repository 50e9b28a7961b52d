"""The host machine: its memory, its CPUs, and children that do not outlive us."""

import contextlib
import ctypes
import itertools
import os
import resource
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

HERE = ":"  # this machine in a list of hosts, as GNU parallel writes it

PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)

ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def memory() -> int:
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with contextlib.suppress(OSError, ValueError):
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def address_space() -> int | None:
    """The most that a process may map, touched or not, if `ulimit -v` or `-d` limits that."""
    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return min((limit for limit in limits if limit != resource.RLIM_INFINITY), default=None)


def thread_stack() -> int:
    """What glibc maps for each thread, at most."""
    return max(resource.getrlimit(resource.RLIMIT_STACK)[0], 8 << 20)


@contextlib.contextmanager
def least_used_cpu() -> Iterator[int]:
    """A CPU that the fewest other runs have claimed.

    A claim is a name in the abstract socket namespace, which nobody connects to: it needs no file,
    and ends with the process.
    """
    cpus = sorted(os.sched_getaffinity(0))
    with socket.socket(socket.AF_UNIX) as claim:
        for share, cpu in itertools.product(range(1024), cpus):
            try:
                claim.bind(f"\0antler-cpu-{cpu}-{share}")
            except OSError:
                continue
            break
        yield cpu


def end_with_parent(by: signal.Signals) -> None:
    _libc.prctl(PR_SET_PDEATHSIG, int(by))


@contextlib.contextmanager
def signals_blocked() -> Iterator[None]:
    """For starting a child and noting it, or Ctrl-C in between would leave the child running."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, ENDINGS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def start_thread(function: Callable[[], None]) -> threading.Thread:
    """A daemon that takes no signal. If it did, signals_blocked() would hold none back."""
    thread = threading.Thread(target=function, daemon=True)
    with signals_blocked():
        thread.start()
    return thread


def prepare_child(cpu: int | None) -> None:
    """Runs in the child, before it becomes QEMU."""
    end_with_parent(signal.SIGKILL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDINGS)
    if address_space():
        os.environ["MALLOC_ARENA_MAX"] = "1"  # glibc would reserve 64 MiB for each thread
    if cpu is not None:
        # The model's threads take turns. On one CPU, and with the woken one not pre-empting its
        # waker, a turn costs one context switch.
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, {cpu})
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
