"""The cut-off potential against NumPy, and against a published figure."""

import numpy as np
import pytest

from support import draws, on_every_chip, report, shared


def potential(atoms):
    """Indexed by x, y and z."""
    atoms = atoms[atoms[:, 3] != 0]
    low, extent = atoms[:, :3].min(axis=0), np.ptp(atoms[:, :3], axis=0)
    axes = (a - 0.5 + 0.5 * np.arange((e + 1) // 0.5 + 1) for a, e in zip(low, extent, strict=True))
    x, y, z = np.ix_(*axes)
    grid = 0
    for ax, ay, az, charge in atoms:
        r2 = (x - ax) ** 2 + ((y - ay) ** 2 + (z - az) ** 2)
        r2[r2 < 1] = np.nan
        grid += charge / np.sqrt(r2) * np.maximum(1 - r2 / 144, 0) ** 2
    return np.nan_to_num(grid)


def result_of(grid):
    return {"grid": list(grid.shape), "abs_sum": pytest.approx(np.abs(grid).sum(), rel=1e-9)}


@pytest.mark.parametrize(
    ("count", "variant", "machine"),
    [
        (70, "binned", {"harts": 7, "clusters": 3, "scratch": "128K", "isolate": 1}),
        (9, "naive", {"harts": 5, "timing": "native"}),
        pytest.param(1, "binned", {"harts": 512}, marks=pytest.mark.full),
    ],
)
def test_generated_atoms(count, variant, machine):
    unit = (draws(4 * count, 3) >> np.uint64(11)).reshape(-1, 4) / 2**53
    atoms = unit * [*[np.cbrt(count / 0.1)] * 3, 2] - [0, 0, 0, 1]
    got = report(app="cutcp", args=f"atoms={count} variant={variant} seed=3", **machine)
    assert got["result"] == result_of(potential(atoms))


def test_files_with_ties_and_atoms_far_apart(tmp_path):
    """Points lie at exactly 1 and 12 from the atoms on the lattice, and some are out of reach."""
    atoms = np.array([[0, 0, 0, 1], [-26, 2, 15.5, -0.5], [-3.141, 14.2, 27, 0.3], [99, 0, 0, 0]])
    lines = ("ATOM 1 C ALA A 1 {:.3f} {:.3f} {:.3f} {:.4f} 1.5\n".format(*atom) for atom in atoms)
    (tmp_path / "in.pqr").write_text("".join(lines))
    got = report(app="cutcp", harts=3, input=tmp_path / "in.pqr", output=tmp_path / "out.npy")
    assert got["result"] == result_of(wanted := potential(atoms))
    assert np.allclose(np.load(tmp_path / "out.npy"), wanted, rtol=0, atol=2e-10)


@pytest.mark.full
def test_a_protein():
    got = report(app="cutcp", input=shared("data/suites/1ajj.pqr"))
    assert got["result"] == {"grid": [46, 51, 58], "abs_sum": pytest.approx(14244.57, abs=0.005)}


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("cutcp")
    naive = report(app="cutcp", args="variant=naive")
    print(cycles, naive)
    assert cycles[1] / cycles[64] >= 60
    assert naive["cycles"] / cycles[64] >= 4
