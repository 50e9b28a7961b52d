"""What report.html says about scaling, and which plots it has."""

from pathlib import Path

from antler.sweep import losses, page, plots, views
from sweeps import texts_in_plots


def record(harts, asked=(), **lost):
    """1,000 cycles of work, and as many stalled on memory, on any number of harts."""
    scaling = {"useful": 1000, "serial": 0, "locks": 0, "memory": 1000} | lost
    row = {"source": "a.c:2", "function": "f<int>", "cycles": scaling["locks"]}
    settings = {"APP": "a", "SRC": "a.c", "HARTS": harts, **dict(asked)}
    return {
        "app": "a",
        "harts": harts,
        "cycles": sum(scaling.values()) // harts,
        "region": "all",
        "scaling": scaling,
        "scaling_sources": {"locks": [row]},
        "sweep": {"id": str(settings), "status": 0, "settings": settings},
    }


def test_the_verdict_names_what_grows():
    runs = [record(1), record(4, locks=100), record(5, locks=900, serial=300)]
    assert losses.scaling_verdict(runs[:2]).startswith("It scales well.")
    assert losses.scaling_verdict(runs) == (
        "From 1 to 5 harts the speed-up is 3.1, of an ideal 5. It is fastest on 4 harts. "
        "The main cause is waiting for locks: 75% of the lost cycles, most of all at a.c:2 in "
        "f<int>. Next is serial code: 25%. If that is set-up, REGION=parallel leaves it out."
    )


def test_cycles_without_a_source_line_name_no_function():
    runs = [record(1), record(4, locks=2000)]
    runs[1]["scaling_sources"]["locks"][0] |= {"source": "(the runtime)", "function": ""}
    assert losses.scaling_verdict(runs).endswith("of the lost cycles (the runtime).")
    with plots.style():
        assert "<td>(the runtime)</td>" in page.render(runs)


def test_source_lines_stay_text():
    runs = [record(1), record(4, locks=2000)]
    files = {Path("/x/a.c"): b"\r\n\tlock(<b>);\xff\r\n", Path("/x/data.c"): b"\nother\n"}
    runs[1]["sweep"]["lines"] = losses.source_lines(runs[1], files)
    with plots.style():
        html = page.render(runs)
    assert "<td>50.0%</td><td>a.c:2 in f&lt;int&gt;</td><td><code>lock(&lt;b&gt;);" in html
    assert "<int>" not in html


def test_the_plots_follow_the_setting_that_varies():
    runs = [record(4, {"dram.latency": str(n)}, memory=n) for n in (1000, 200, 3000)]
    with plots.style():
        (line,) = plots.overview(runs).axes[0].lines
        html = page.render(runs)
    assert line.get_xydata().tolist() == [[200, 300], [1000, 500], [3000, 1000]]
    assert "dram.latency" in texts_in_plots(html)[0]
    assert "It is slowest with dram.latency=3000. On 4 harts, 25% of the cycles do" in html

    runs = [record(4, {"ARGS": f"-p 4 -m {mode}"}) for mode in ("slow", "fast")]
    assert views.ticks(runs, views.main_axis(runs)) == ["slow", "fast"]
