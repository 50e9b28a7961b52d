"""The N-body app against NumPy, in double precision."""

import itertools

import numpy as np
import pytest

from antler.formats import bodies
from support import on_every_chip, random_floats, refusal, report

full = pytest.mark.full
SOFTENING = 0.05


def generated(count):
    u = random_floats(7 * count).reshape(count, 7).astype(float)
    return np.column_stack([(0.5 + u[:, 0]) / count, 2 * u[:, 1:4] - 1, u[:, 4:] / 2 - 0.25])


def gaps(state):
    gap = state[None, :, 1:4] - state[:, None, 1:4]
    return gap, np.sqrt((gap**2).sum(axis=2) + SOFTENING**2)


def moved(state, steps, dt=0.01):
    state = state.copy()
    for _ in range(steps):
        gap, distance = gaps(state)
        state[:, 4:] += dt * np.einsum("ij,ijk->ik", state[:, 0] / distance**3, gap)
        state[:, 1:4] += dt * state[:, 4:]
    return state


def energies(state):
    mass = state[:, 0]
    binding = np.triu(np.outer(mass, mass) / gaps(state)[1], 1).sum()
    return mass @ (state[:, 4:] ** 2).sum(axis=1) / 2, binding


def physics(got):
    return {name: got["result"][name] for name in ("energy", "energy_drift", "crc32")}


def test_files_and_drifts(tmp_path):
    start = generated(45)
    header = "vx,vy,vz,id,X,Y,Z,m"
    table = np.column_stack([start[:, 4:], np.arange(45), start[:, 1:4], start[:, 0]])
    np.savetxt(tmp_path / "in.csv", table, delimiter=",", header=header, comments="")
    files = {"cwd": tmp_path, "input": "in.csv", "output": "out.txt"}
    got = report(app="nbody", harts=3, args="steps=20 nblock=7", **files)

    end = moved(start, 20)
    assert np.allclose(np.loadtxt(tmp_path / "out.txt", skiprows=1), end, rtol=0, atol=1e-5)
    (kinetic, binding), energy = energies(start), np.subtract(*energies(end))
    drift = abs(energy - kinetic + binding) / (kinetic + binding)
    assert got["result"]["energy"] == pytest.approx(energy, rel=1e-5)
    assert got["result"]["energy_drift"] == pytest.approx(drift, rel=1e-2)
    assert 0 < got["result"]["momentum_drift"] < 1e-6
    flops_a_cycle = 18 * 45**2 * 20 / got["cycles"]
    assert got["result"]["mflops"] == pytest.approx(400 * flops_a_cycle, rel=0.01)


def test_settings_placements_and_vectors_change_no_bit():
    first, *others = (
        report(app="nbody", args=f"bodies=101 steps=2 {args}", **machine)
        for args, machine in [
            ("placement=local nthread=3 nblock=30", {"harts": 8}),
            ("placement=remote nmulti=2 nunroll=2", {"harts": 5, "clusters": 2, "isolate": 1}),
            ("placement=direct nblock=30", {"harts": 3, "vector": 256}),
        ]
    )
    energy = np.subtract(*energies(moved(generated(101), 2)))
    assert first["result"]["energy"] == pytest.approx(energy, rel=1e-5)
    assert [physics(each) for each in others] == [physics(first)] * len(others)


def test_the_tuner_finds_the_fastest_kernel():
    got = report(app="nbody", harts=2, args="bodies=96 nmulti=1 nunroll=1 tune=1")
    found = got["result"]
    assert (found["best_nmulti"], found["best_nunroll"]) == (4, 4)
    assert found["best_mflops"] >= 1.07 * found["default_mflops"]
    assert found["mflops"] == pytest.approx(found["best_mflops"], rel=0.01)
    assert got["cycles"] <= 56 * 96**2 / 2


@full
def test_every_kernel_and_machine():
    jobs = [
        *((f"nmulti={m} nunroll={u}", {"harts": 3}) for m, u in itertools.product("124", "124")),
        ("placement=direct nthread=1", {"harts": 20}),
        ("placement=local", {"harts": 1}),
        ("placement=remote", {"harts": 9, "io_harts": 2}),
        ("nthread=2 nblock=5", {"harts": 7, "clusters": 2, "timing": "native"}),
        ("nblock=50", {"harts": 1, "scratch": "16K"}),  # the bodies do not fit at once
    ]
    first, *others = (
        physics(report(app="nbody", args=f"bodies=403 {args}", **machine)) for args, machine in jobs
    )
    assert others == [first] * len(others)


@full
@pytest.mark.parametrize(
    ("count", "machine"),
    [
        (1, {"harts": 5}),
        (40, {"harts": 64}),
        (300, {"harts": 16, "scratch": "128K"}),  # too little for some of the trials
        (1100, {"harts": 64}),
    ],
)
def test_tuning_never_loses(count, machine):
    plain, tuned = (
        report(app="nbody", args=f"bodies={count} tune={tune}", **machine) for tune in (0, 1)
    )
    print(plain["cycles"], tuned["cycles"], tuned["result"])
    assert tuned["cycles"] <= plain["cycles"] and physics(tuned) == physics(plain)
    assert tuned["result"]["best_mflops"] >= tuned["result"]["default_mflops"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 0 0 0 0 0\n", "line 1: it has 6 numbers"),
        ("mass x y z vx vy speed\n1 0 0 0 0 0 0\n", "no columns called 'vz'"),
        ("1 0 0 0 0 0 0\n-1 1 0 0 0 0 0\n", "line 2: '-1' is a negative mass"),
        ("1 0 0 0 0 0 0\n1 1.5e11 0 0 0 0 0\n", "line 2: '1.5e11' is beyond"),
        ("1 0 0 0 0 0 0\n1 1 0 0 0 0 0\n1 2 0", "line 3: .* cut off"),
    ],
)
def test_refused_files(tmp_path, text, cause):
    (tmp_path / "bodies.txt").write_text(text)
    with pytest.raises(ValueError, match=cause):
        bodies.read(tmp_path / "bodies.txt")


@full
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"args": "placement=remote", "harts": 4}, "needs another cluster"),
        ({"args": "placement=direct", "harts": 4, "io_harts": 1}, "IO_HARTS"),
        ({"args": "nblock=4096 nthread=1", "harts": 16}, "lower nblock"),
        ({"args": "bodies=2 dt=1e6 steps=50", "harts": 1}, "flies beyond"),
    ],
)
def test_refusals(options, cause):
    assert cause in refusal(app="nbody", **options)


@full
def test_speed():
    cycles = on_every_chip("nbody", bounded=["mflops"])
    print(cycles)
    assert cycles[1] / cycles[256] >= 15 * 16
