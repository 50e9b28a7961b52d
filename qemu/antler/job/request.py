"""What a user asks of a run, checked against what the board and its runner can do."""

import dataclasses
from typing import Any

from antler import runners
from antler.config import board, csr_json, table
from antler.config import options as run_options
from antler.config.options import Options, analyses
from antler.config.table import Given
from antler.errors import Failure


def parse(given: Given) -> Options:
    """Options that are fit for a build."""
    options = run_options.parse(given)
    can = runners.capabilities(options.board)
    if can.needs_csr and not options.csr:
        raise Failure(f"BOARD={options.board} needs CSR=, the SoC's csr.json")
    if not can.chip_model and "TIMING" not in board.load(options.board).defaults | given:
        return dataclasses.replace(options, timing="native")
    return options


def _check_board(options: Options) -> None:
    chosen = board.load(options.board)
    can = runners.capabilities(options.board)
    where = f"BOARD={options.board}"
    if options.harts > chosen.most_harts:
        why = f": {chosen.why_most_harts}" if chosen.why_most_harts else ""
        raise Failure(f"HARTS={options.harts}: {where} takes {chosen.most_harts} at most{why}")
    if options.ram and options.ram > chosen.most_ram:
        raise Failure(f"RAM: {where} takes {chosen.most_ram >> 20}M at most")
    if options.timing != "native" and not can.chip_model:
        raise Failure(f"TIMING={options.timing}: {where} has no chip model, and runs only native")
    if options.vector and not (chosen.vector and can.sets_vector_length):
        why = "finds its own vector unit" if chosen.vector else "has no vector unit"
        raise Failure(f"VECTOR={options.vector}: {where} {why}; use BOARD=virt or virt-sbi")
    modelled = ["shuffle"] * (options.shuffle is not None) + analyses(options)
    modelled += ["region"] * (options.region not in (None, "all"))
    modelled += ["fast_forward"] * options.fast_forward
    if modelled and options.timing == "native":
        name = modelled[0].upper()
        raise Failure(f"{name} needs the chip model: TIMING=chip or ideal, on a QEMU board")
    if options.check and not chosen.name.startswith("virt"):
        raise Failure(f"CHECK does not go with {where}; use virt, virt32 or virt-sbi")
    reads_chip = "CHIP" in chosen.defaults  # its runner says what of a chip it can change
    if (
        options.chip != Options.chip
        and not reads_chip
        and (stand_in := board.stand_in(chosen.name))
    ):
        raise Failure(f"CHIP: {where} is not modelled; BOARD={stand_in} is")
    if options.set and options.timing == "native" and (can.chip_model or not reads_chip):
        raise Failure("SET changes the chip model, which needs TIMING=chip, on a QEMU board")
    if options.stdin and not (can.chip_model or can.host_process or can.serial_input):
        raise Failure(f"STDIN: {where} has no standard input; use a QEMU board, or BOARD=host")
    if options.wants_report and not (can.chip_model or can.host_process):
        name = "REPORT" if options.report else "REGION"
        raise Failure(f"{name}: on {where}, only ant_region_begin() gives a program a report")
    if options.csr and not can.needs_csr:
        raise Failure("CSR goes with BOARD=litex-smp or BOARD=rocket")
    its = csr_json.read(options.csr).board if options.csr else chosen.name
    if chosen.name != its and chosen.name in csr_json.BOARDS.values():
        raise Failure(f"CSR={options.csr}: that SoC is for BOARD={its}")
    if options.csr and options.harts > (cores := csr_json.read(options.csr).harts):
        raise Failure(f"HARTS={options.harts}: the SoC of {options.csr} has {cores}")
    if options.sanitize and not can.host_process:
        raise Failure("SANITIZE goes with BOARD=host")


def check(options: Options) -> None:
    """Refuses options that do not go together."""
    if sum(map(bool, (options.app, options.src, options.program))) != 1:
        raise Failure(
            "give either APP or SRC, as in APP=fast, or a PROGRAM; `make list` names the apps"
        )
    for_apps = ("APP_DIR", "CLASS", "INPUT", "OUTPUT", "SPOIL", "SPOIL_SEED")
    for name in for_apps if options.runs_a_program else ():
        if table.values_of(options)[name]:
            raise Failure(f"{name} goes with APP, not with SRC or PROGRAM")
    for name in () if options.runs_a_program else ("STDIN", "REGION", "FAST_FORWARD", "REPORT"):
        if table.values_of(options)[name]:
            raise Failure(f"{name} goes with SRC or PROGRAM, not with APP")
    for name in ("INPUT_HEADER", "INPUT_COLUMNS", "INPUT_LEVELS"):
        if not options.input and getattr(options, name.lower()) not in (None, ()):
            raise Failure(f"{name} goes with INPUT")
    if options.cflags and not (options.src or options.app_dir):
        raise Failure("CFLAGS goes with SRC or APP_DIR")
    on_host = runners.capabilities(options.board).host_process
    if "-nolibc" in options.cflags and (options.app or on_host):
        raise Failure("CFLAGS=-nolibc goes with SRC, on a RISC-V board")
    if options.isolate and options.runs_on_linux:
        raise Failure("ISOLATE does not go with a Linux program, whose memory is all in DRAM")
    if set(options.check) - {"race"} and options.runs_on_linux:
        raise Failure("of a Linux program, CHECK finds only races: its heap is glibc's")
    check_machine(options)


def check_machine(options: Options) -> None:
    if options.io_harts >= options.harts:
        raise Failure(
            f"IO_HARTS={options.io_harts} leaves none of HARTS={options.harts} to compute"
        )
    _check_board(options)
    computing = options.harts - options.io_harts
    if options.clusters and options.clusters > computing:
        raise Failure(
            f"CLUSTERS={options.clusters}: more clusters than the {computing} compute harts"
        )


def for_run(given: Given, *others: Any) -> Options:
    """Options that are fit for a run. `others` are the values of the command's own options."""
    options = parse(given)
    check(options)
    table.check_files(options, *others)
    return options
