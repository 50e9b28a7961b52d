"""The OpenCL platform, through host programs."""

import csv
import json
import os
import re
import subprocess

import pytest

import sshd
from antler.opencl import clang
from opencl.launcher import EXAMPLES, HERE, nbody, opencl, output, reports
from support import ANTLER, ROOT, STRICT, all_full, cases_in, report

PRINTED = "-3  2.50 text c 10000000000% 1,2.5,-3,1e+10 0xff,0x10"
SMALL = {"harts": 5, "clusters": 2}


def passes(name, **options):
    cases = re.findall(r"^def case_(\w+)", (HERE / name).read_text(), re.M)
    lines = output(HERE / name, **options).splitlines()
    assert [line for line in lines if line.startswith("ok ")] == [f"ok {case}" for case in cases]
    return lines


def line_of(comment):
    lines = (HERE / "faults.cl").read_text().splitlines()
    return f"program.cl:{next(i for i, line in enumerate(lines, 1) if f'/* {comment} */' in line)}"


@pytest.mark.parametrize(
    "options",
    [
        SMALL,
        *all_full(
            {"harts": 1},
            {"harts": 512},
            {"harts": 6, "timing": "native", "io_harts": 1},
            {"harts": 4, "scratch": "64K", "chip": "tiled"},
            {"harts": 4, "chip": "rocket"},
            {"harts": 4, "vector": 256},
            SMALL | {"shuffle": 3, "check": "race,memory"},
        ),
    ],
    ids=str,
)
def test_the_language(options):
    assert PRINTED in passes("kernels.py", **options)


def test_buffers_events_and_builds():
    passes("calls.py", **SMALL)


def test_two_devices():
    passes("devices.py", harts=2, devices=2)


@pytest.mark.parametrize(
    ("count", "options"),
    [
        (4, {}),
        pytest.param(300, {}, marks=pytest.mark.full),
        pytest.param(40, {"check": "race"}, marks=pytest.mark.full),
    ],
    ids=str,
)
def test_random_kernels_with_barriers(count, options):
    assert output(HERE / "random_kernels.py", 0, count, harts=2, **options).count("ok") == count


def test_clinfo():
    said = output("clinfo", "--raw", harts=24, devices=2, set="clock.mhz=1000")
    assert re.search(r"#PLATFORMS +1\n", said) and re.search(r"CL_PLATFORM_NAME +Antler", said)
    assert len(re.findall(r"COMPUTE_UNITS +24\n.*FREQUENCY +1000\n", said)) == 2
    assert "error" not in said
    extensions = re.search(r"CL_DEVICE_EXTENSIONS +(.*)", said)[1].split()
    assert set(extensions) == {f"cl_khr_{name}" for name in clang.EXTENSIONS}


def test_a_trap_names_its_line_and_the_device_goes_on(tmp_path):
    done = opencl(HERE / "faults.py", "trap", harts=2, report=tmp_path / "r.csv")
    assert (done.returncode, done.stdout) == (0, "before the trap\nok trap\n"), done.stderr
    assert f"store to a bad address (0x0)\n    at wild ({line_of('wild')})\n" in done.stderr
    rows = csv.DictReader((tmp_path / "r.csv").read_text().splitlines())
    assert [(row["app"], row["partial"]) for row in rows] == [
        ("add", ""),
        ("wild", "true"),
        ("add", ""),
    ]


@pytest.mark.full
@pytest.mark.parametrize("timing", ["chip", "native"])
def test_other_traps(timing):
    done = opencl(HERE / "faults.py", "other_traps", harts=4, timing=timing)
    assert done.stdout == "ok other_traps\n", done.stderr
    for name in "overflow", "trap_everywhere", "wild_text", *["wild_copy"] * (timing == "chip"):
        assert f"at {name} ({line_of(name)})" in done.stderr  # natively, a copy traps at its wait
    assert "too_private: DRAM has no room for its private memory" in done.stderr


def test_a_host_program_in_c(tmp_path):
    flags = [*STRICT.split(), "-pthread", f"-I{ROOT}", "-lOpenCL"]
    subprocess.run(["cc", HERE / "host.c", "-o", tmp_path / "host", *flags], check=True)
    done = opencl("./host", cwd=tmp_path, harts=2, devices=2)
    assert done.stdout.splitlines() == [f"ok {name}" for name in cases_in(HERE / "host.c")], (
        done.stderr
    )


def test_check_finds_each_fault_at_its_line():
    done = opencl(HERE / "faults.py", "unnoticed", harts=2, check="race,memory")
    _, *findings = done.stderr.split("antler: CHECK: ")
    assert done.returncode == 70 and len(findings) == 3, done.stderr
    faults = {"no_barrier": "a race", "between_groups": "a race", "overrun": "an access outside"}
    for finding, (name, kind) in zip(findings, faults.items(), strict=True):
        assert finding.startswith(kind) and f"at {name} ({line_of(name)})" in finding


def test_an_empty_kernel_takes_at_most_3000_cycles():
    got = reports(HERE / "empty.py", 1, 64, 4096, 64, harts=64)
    assert [(each["global_size"], each["local_size"]) for each in got[:3]] == [
        ([1], [1]),
        ([64], [1]),
        ([4096], [16]),
    ]
    assert max(each["cycles"] for each in got) <= 3000


@pytest.mark.full
def test_the_profile_and_the_timeline(tmp_path):
    options = {"harts": 2, "devices": 2, "profile": 1, "trace": tmp_path / "t.json"}
    got = reports(HERE / "devices.py", "a_buffer_moves_by_way_of_the_host", **options)
    assert [each["device"] for each in got] == [0, 1]
    assert all(each["profile"]["functions"][0]["function"] == "add" for each in got)
    events = json.loads((tmp_path / "t.json").read_text())["traceEvents"]
    first, second = (each for each in events if each.get("cat") == "region")
    assert first["pid"] != second["pid"] and first["args"]["cycles"] == got[0]["cycles"]
    assert second["ts"] - first["ts"] - first["dur"] == pytest.approx(2 * 22.8, abs=0.002)


def test_a_remote_device_gives_the_same_reports(tmp_path):
    (tmp_path / "slow.toml").write_text("dram.latency = 500")
    options = {"harts": 3, "chip": "slow.toml", "cwd": tmp_path}
    program = HERE / "devices.py", "devices_write_parts_of_one_buffer_at_once"
    with sshd.serving(tmp_path) as server:
        sshd.script(
            tmp_path / "home/bin/antler",
            f'echo $2 >>{tmp_path}/calls; echo hello; exec {ANTLER} "$@"',
        )
        far = reports(*program, devices=2, hosts=":,far", env=server, **options)
        refused = opencl("true", hosts="stranger", env=server)
    assert (tmp_path / "calls").read_text().split() == ["prepare", "serve"]
    assert far == reports(*program, devices=2, **options) and far[0]["chip"] == "slow"
    assert refused.returncode == 2 and "HOSTS: stranger is not ready" in refused.stderr


@pytest.mark.full
def test_a_device_is_lost_with_its_connection(tmp_path):
    with sshd.serving(tmp_path) as server:
        output(
            HERE / "devices.py", "a_device_is_lost", harts=2, devices=2, hosts=":,far", env=server
        )


@pytest.mark.full
def test_timeout_stops_an_endless_kernel():
    done = opencl(HERE / "faults.py", "endless", harts=2, timeout=20, timing="native")
    assert done.returncode == 124 and "while endless was running" in done.stderr


def test_the_host_programs_status_and_words_are_its_own():
    done = opencl("sh", "-c", 'echo "$0" $PYTHONPATH; exit 3', "-p {harts}", harts=7)
    assert (done.returncode, done.stdout, done.stderr) == (3, f"-p 7 {HERE.parent}\n", "")


@pytest.mark.parametrize(
    ("program", "options", "said"),
    [
        ("./nowhere", {}, "the host program ./nowhere is not there"),
        ("true", {"app": "fast"}, "APP does not go with opencl"),
        ("true", {"board": "virt32"}, "OpenCL runs on virt"),
        ("true", {"devices": 65}, "DEVICES=65"),
        ("true", {"ram": "64M"}, "RAM: an OpenCL device of this shape needs"),
        ("true", {"profile": 1}, "the program ran no kernel"),
    ],
)
def test_refusals(program, options, said):
    done = opencl(program, **options)
    assert done.returncode == 2 and said in done.stderr, done.stderr


@pytest.mark.full
def test_make_is_a_front_for_it():
    done = subprocess.run(
        ["make", "-s", "opencl", "ARGS=clinfo -l", "HARTS=3"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert "Antler default, 3 harts" in done.stdout, done.stderr


@pytest.mark.full
def test_an_installation_registers_the_platform(tmp_path):
    subprocess.run([ANTLER, "install", f"--prefix={tmp_path}"], check=True)
    env = {"PATH": os.defpath, "XDG_CACHE_HOME": str(tmp_path / "cache"), "PYOPENCL_NO_CACHE": "1"}
    env["OCL_ICD_VENDORS"] = str(tmp_path / "etc/OpenCL/vendors")
    program = [ROOT / ".cache/venv/bin/python", EXAMPLES / "sgemm.py", "64"]
    done = subprocess.run(program, env=env, capture_output=True, text=True, timeout=600)
    assert "GFLOPS" in done.stdout, done.stderr

    subprocess.run([ANTLER, "install", f"--destdir={tmp_path}/stage"], check=True)
    registered = (tmp_path / "stage/etc/OpenCL/vendors/antler.icd").read_text()
    assert (
        registered.startswith("/usr/local/") and (tmp_path / f"stage{registered.strip()}").exists()
    )


@pytest.mark.full
def test_the_examples_are_within_1_3_times_the_apps_cycles():
    (product,) = reports(EXAMPLES / "sgemm.py", 512)
    assert product["cycles"] <= 1.3 * report(app="sgemm")["cycles"]
    assert reports(EXAMPLES / "nbody.py", 4096)[-1]["cycles"] <= 1.3 * report(app="nbody")["cycles"]


@pytest.mark.full
def test_four_chips_are_3_6_times_as_fast_as_one():
    assert nbody(8192)["nanoseconds"] >= 3.6 * nbody(8192, devices=4)["nanoseconds"]
