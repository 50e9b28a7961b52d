"""The manual, against the product."""

import json
import re
import subprocess

import pytest

from antler import job
from antler.commands import COMMANDS
from antler.config import options
from bench import figures
from support import ROOT, TIME_LIMIT

APPS_PAGE = ROOT / "docs/apps.md"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
QUICK_TABLES = "headline", "machine", "rtl_summary", "rtl_rocket", "rtl_vexriscv"
NUMBER = re.compile(r"(\d+(?:\.\d+)?)")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_page_has_one():
    broken, reached = [], {PAGES[0]}
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = (page.parent / name).resolve() if name else page
            reached.add(target)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert not broken, broken
    assert set(PAGES) - reached == set()


def test_every_command_and_option_is_listed():
    listed = re.findall(r"`(?:make )?(\w+)", (ROOT / "docs/commands.md").read_text())
    assert {*COMMANDS, *options.FIELDS} - set(listed) == set()


@pytest.mark.full
def test_the_tutorial(tmp_path):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    (tmp_path / "Makefile").write_text(f"include {ROOT}/Makefile\n")
    steps = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)
    script = ["sh", "-ec", "".join(steps).replace("make setup", "make")]
    done = subprocess.run(script, cwd=tmp_path, capture_output=True, text=True, timeout=TIME_LIMIT)
    assert done.returncode == 0, done.stderr
    verdicts = re.findall(r"verified +(true|false)", done.stdout)
    assert verdicts == ["true", "true", "false", "true", "true"]
    assert "5 to run, 5 already finished" in done.stderr
    runs = map(json.loads, (tmp_path / "cubes/results.jsonl").read_text().splitlines())
    default, wide = (run["cycles"] for run in runs if run["harts"] == 256)
    assert wide < 62_500 < default and (tmp_path / "cubes/speedup.png").exists()
    assert "for locks" in done.stderr and "mandelbrot.c:29 in draw" in done.stderr


def test_every_workload_is_listed_with_its_parameters():
    rows = re.findall(r"^\| \[`(\w+)`.*?\|.*?\|.*?\|(.*?)\|", APPS_PAGE.read_text(), re.M)
    with job.built(options.Options()) as built:
        workloads = [app for app in built.apps().values() if not app.microbenchmark]
    assert {name: set(re.findall(r"\w+", listed)) for name, listed in rows} == {
        app.app: {entry["parameter"] for entry in app.parameters} - {"seed"} for app in workloads
    }


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        pytest.param(name, text, id=name, marks=() if name in QUICK_TABLES else pytest.mark.full)
        for _, name, text in figures.printed()
    ],
)
def test_a_table_of_figures_is_up_to_date(name, printed):
    """Within 2% or a last digit, for a change to the image moves the races a little."""
    if not subprocess.getoutput("riscv64-unknown-elf-gcc -dumpversion").startswith("12."):
        pytest.skip("the figures are GCC 12's")
    old, new = (NUMBER.split(text.replace(",", "")) for text in (printed, figures.measured(name)))
    assert old[::2] == new[::2], "run 'make figures'"
    for before, now in zip(old[1::2], new[1::2], strict=True):
        digit = 10 ** -len(before.partition(".")[2])
        assert float(now) == pytest.approx(float(before), rel=0.02, abs=digit), "run 'make figures'"
