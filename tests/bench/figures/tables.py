"""A function for each table of figures. It yields the header, and then the rows."""

from collections.abc import Iterator, Sequence

from bench.figures import linux, opencl
from bench.figures.runs import Report, comparison, find, program, sweep
from rtl import errors, measure
from rtl.cases import HARTS, LATENCIES

Table = Iterator[Sequence[object]]


def figure(value: float) -> str:
    """To three significant digits."""
    value = float(f"{value:.3g}")
    if value >= 1e6:
        return figure(value / 1e6) + " M"
    return f"{value:,.{(value < 100) + (value < 10)}f}"


def listed(values: Sequence[object]) -> str:
    return ",".join(map(str, values))


def share(report: Report, activity: str) -> str:
    return f"{report['hart_cycles'][activity] / (report['cycles'] * report['harts']):.0%}"


def _overhead(timing: str, harts: int) -> dict[str, float]:
    result: dict[str, float] = sweep(app="overhead", timing=timing, harts=harts)[0]["result"]
    return result


def headline() -> Table:
    one, many = sweep(app="fast", harts="1,256")
    ideal, small, large = _overhead("ideal", 1), _overhead("chip", 16), _overhead("chip", 256)
    yield "Work", "Figure"
    speed_up = figure(one["cycles"] / many["cycles"])
    yield "FAST corner detection on 256 harts", f"{speed_up} times as fast as on 1"
    yield "A fork of one task, on 16 harts", f"{figure(small['fork_one'])} cycles"
    yield "A spawn, with the body of Lace's `fib`", f"{figure(ideal['spawn_lace'])} instructions"
    allocation = figure(ideal["alloc_free_list"])
    yield "An allocation and a free, in a used scratch heap", f"{allocation} instructions"
    barriers = f"{figure(small['barrier'])} and {figure(large['barrier'])}"
    yield "A barrier of 16 harts, and of 256", f"{barriers} cycles"


def workloads() -> Table:
    harts = 1, 16, 64, 256
    reports = sweep(app="all", harts=listed(harts))
    yield (
        *("App", "Cycles on 1 hart", "On 16", "On 64", "On 256"),
        *("Speed-up on 64", "On 256", "Instructions on 1", "Watts on 256"),
    )
    for app in sorted({report["app"] for report in reports}):
        one, *_, large = runs = [find(reports, app=app, harts=n) for n in harts]
        yield (
            f"[`{app}`](apps/{app}.md)",
            *(figure(run["cycles"]) for run in runs),
            *(figure(one["cycles"] / run["cycles"]) for run in runs[2:]),
            figure(one["instructions"]),
            f"{large['power_watts']:.1f}",
        )


def lu_stream() -> Table:
    reports = sweep(app="lu", harts="16,32,64,128,256", args="variant=stream")
    yield "Harts", *(report["harts"] for report in reports)
    yield "Cycles", *(figure(report["cycles"]) for report in reports)
    yield "Communication's share", *(share(report, "communication") for report in reports)


def overhead() -> Table:
    columns = ("ideal", 1), ("ideal", 16), ("chip", 16), ("chip", 64), ("chip", 256)
    results = [_overhead(*column) for column in columns]
    yield "Cycles", *(f"`{timing}`, {harts}" for timing, harts in columns)
    for name in sorted(results[-1]):
        yield f"`{name}`", *(figure(each[name]) if name in each else "" for each in results)


def machine() -> Table:
    found = sweep(app="features", harts=64)[0]["result"]
    near, far = found["remote_latency"]
    yield "Property", "Found"
    yield "A load from the own scratch, in cycles", found["scratch_latency"]
    yield "From the cache", found["cache_latency"]
    yield "From another cluster's scratch, 1 and 2 hops away", f"{near} and {far}"
    yield "From another hart's cache", found["other_hart_latency"]
    yield "From DRAM", found["dram_latency"]
    yield "The cache and its line, in bytes", f"{found['cache_bytes']:,} and {found['line_bytes']}"
    yield "A cluster's port, in bytes a cycle", found["port_bytes_per_cycle"]
    yield "DRAM, both ways at once", found["dma_both_bytes_per_cycle"]


def vectors() -> Table:
    apps, lengths = ("fast", "gf", "km", "sgemm", "stencil", "nbody"), (128, 256, 512, 1024)
    scalar = sweep(app=listed(apps), harts=16)
    vector = sweep(app=listed(apps), harts=16, vector=listed(lengths))
    yield "App", "Cycles without", *lengths
    for app in apps:
        cycles = find(scalar, app=app)["cycles"]
        shares = (find(vector, app=app, vector=bits)["cycles"] / cycles for bits in lengths)
        yield f"`{app}`", figure(cycles), *(f"{each:.1%}" for each in shares)


def parboil() -> Table:
    changes = (
        ("sgemm", "strided", "contiguous"),
        ("sgemm", "strided", "tiled"),
        ("histogram", "critical", "privatised"),
        ("cutcp", "naive", "binned"),
        ("stencil", "outer", "tiled"),
    )
    variants = listed(list(dict.fromkeys(name for _, *pair in changes for name in pair)))
    arguments = f"variant={variants} width=60 height=60 depth=15"
    reports = sweep(app="sgemm,histogram,cutcp,stencil", harts=64, args=arguments)
    yield "App", "Before", "Cycles", "Communication", "Idle", "After", "Cycles", "Gain"
    for app, *pair in changes:
        before, after = (find(reports, app=app, variant=name) for name in pair)
        yield (
            f"[`{app}`]({app}.md)",
            *(f"`{pair[0]}`", figure(before["cycles"])),
            *(share(before, "communication"), share(before, "idle")),
            *(f"`{pair[1]}`", figure(after["cycles"])),
            figure(before["cycles"] / after["cycles"]),
        )


def _mflops(reports: list[Report], **wanted: object) -> str:
    return f"{find(reports, **wanted)['result']['mflops']:,.0f}"


def nbody_placement() -> Table:
    places, sizes = ("direct", "local", "remote"), (16, 32, 64, 128, 256, 512, 1024)
    arguments = f"placement={listed(places)} bodies={listed(sizes)}"
    reports = sweep(app="nbody", harts=32, args=arguments)
    yield "`bodies`", *sizes
    for place in places:
        yield f"`{place}`", *(_mflops(reports, placement=place, bodies=n) for n in sizes)


def nbody_scaling() -> Table:
    harts, sizes = (16, 32, 48, 64), (32, 128, 512, 2048)
    reports = sweep(app="nbody", harts=listed(harts), args=f"bodies={listed(sizes)}")
    yield "`bodies`", *(f"{n} harts" for n in harts)
    for size in sizes:
        yield size, *(_mflops(reports, harts=n, bodies=size) for n in harts)


def opencl_costs() -> Table:
    apps = {each["app"]: each["cycles"] for each in sweep(app="nbody,sgemm", harts=64)}
    yield "Kernel", "Cycles", "The app's", "Ratio"
    for items in 64, 65536:
        empty = opencl.cycles("tests/opencl/empty.py", items)
        yield f"An empty one, of {items:,} work-items", figure(empty), "", ""
    for label, app, words in (
        ("A step of 4,096 bodies, tuned", "nbody", [4096]),
        ("A product of side 512: tiles of 64, and 4 x 4 sums an item", "sgemm", [512, 64, 4]),
        ("The same with tiles of 32, and one sum an item", "sgemm", [512, 32, 1]),
        ("The same with tiles of 16", "sgemm", [512, 16, 1]),
    ):
        cycles = opencl.cycles(f"docs/examples/opencl/{app}.py", *words)
        yield label, figure(cycles), figure(apps[app]), figure(cycles / apps[app])


def opencl_experiment() -> Table:
    rows: dict[str, list[Report]] = {}
    for run in opencl.experiment():
        rows.setdefault(f"{run['devices']}, {run['placement']}", []).append(run)
    yield "Chips", *(f"{run['bodies']:,}" for run in rows["1, direct"])
    for label, runs in rows.items():
        yield label, *(f"{run['mflops']:,}" for run in runs)


def opencl_chips() -> Table:
    one, four = (opencl.nanoseconds(8192, devices) for devices in (1, 4))
    yield "Milliseconds on 1 chip", "On 4", "Speed-up"
    yield figure(one / 1e6), figure(four / 1e6), figure(one / four)


def _cost(work: str, size: int, **machine: object) -> str:
    _, count, cycles = program("tests/openmp/costs.c", args=f"{work} {size}", **machine).split()
    return figure(int(cycles) / int(count))


def openmp_cycles() -> Table:
    harts = 16, 64, 256
    yield "Modelled cycles, by harts", *harts
    for name, work in (
        ("An empty region", "region"),
        ("A barrier", "barrier"),
        ("A region that reduces one `double`", "reduction_of_one"),
        ("A region that reduces two", "reduction"),
    ):
        yield name, *(_cost(work, 500 if work == "barrier" else 20, harts=n) for n in harts)


def malloc() -> Table:
    pairs, harts = 16384, (1, 16, 64, 256)
    cycles = [int(program("tests/programs/malloc_costs.c", harts=n)) for n in harts]
    yield "Harts", *harts
    yield f"Cycles for {pairs:,} pairs", *map(figure, cycles)
    yield "Speed-up", *(figure(cycles[0] / each) for each in cycles)


def cxx() -> Table:
    first, later = map(int, program("tests/programs/throws.cpp", harts=1).split())
    (hello,) = sweep(src="docs/examples/hello.cpp", harts=1)
    yield "Work", "Cycles"
    yield "A program's first throw", figure(first)
    yield "Its tenth", figure(later)
    yield "The whole of [hello.cpp](examples/hello.cpp), with `std::cout`", figure(hello["cycles"])


def _against_rtl(board: str, latencies: Sequence[int | None]) -> Table:
    found = measure.stored(board)
    speed_ups = dict(errors.speed_up_errors(found))
    yield (
        "Program",
        *(
            heading
            for latency in latencies
            for heading in (
                *(f"RTL, 1 hart{f', latency {latency}' if latency else ''}", "Error"),
                *(f"{HARTS[-1]} harts", "Error", "Of the speed-up"),
            )
        ),
    )
    for name in dict.fromkeys(each.name for each in found):
        row = [f"`{name}`"]
        for each in (each for each in found if each.name == name):
            row += [f"{each.rtl:,}", f"{each.error:+.1%}"]
            row += [f"{speed_ups[each]:+.1%}"] if each in speed_ups else []
        yield row


def rtl_rocket() -> Table:
    return _against_rtl("rocket", LATENCIES)


def rtl_vexriscv() -> Table:
    return _against_rtl("vexriscv", [None])


def rtl_summary() -> Table:
    yield "Cores", "Figures", "Mean error", "Within 10%", "Largest", "Speed-ups within 5%"
    for board, cores in ("rocket", "Rocket"), ("vexriscv", "VexRiscv"):
        found = measure.stored(board)
        sizes = [abs(each.error) for each in found]
        speed_ups = [abs(error) <= 0.05 for _, error in errors.speed_up_errors(found)]
        yield (
            *(cores, len(found), f"{errors.mean_error(found):.1%}"),
            *(sum(size <= 0.1 for size in sizes), f"{max(sizes):.1%}"),
            f"{sum(speed_ups)} of {len(speed_ups)}",
        )


def linux_comparison() -> Table:
    works = linux.CONSTRUCTS | {str(n): f"A loop of {n:,} cycles a hart" for n in linux.GRAINS}
    yield "Cycles", "Harts", "Antler", "glibc and libgomp", "Its best policy", "Ratio"
    for work, label in works.items():
        for harts in linux.HARTS:
            ours, (theirs, policy) = comparison(harts)[work], linux.best_of_libgomp(harts, work)
            yield (
                *(label * (harts == linux.HARTS[0]), harts, figure(ours), figure(theirs)),
                *(policy or "default", figure(theirs / ours)),
            )
