"""PQR files, and grids of potentials."""

import numpy as np
import pytest

from antler.formats import potential, pqr

FIRST = "ATOM      1  N   PRO     1      -1.000   2.000   3.000 -0.0700 1.8500\n"


def atoms_in(tmp_path, content, name="in.pqr"):
    (tmp_path / name).write_text(content)
    return pqr.read(tmp_path / name)[0].tolist()


@pytest.mark.parametrize(
    "line",
    [
        "ATOM 2 CA PRO 1 4.0 -100.5 -6.25 0.5 2.0",
        "ATOM      2  CA  PRO A  12B      4.000-100.500  -6.250  0.5000 2.0000",
        "HETATM10000  O   HOH W1000       4.000 -100.500 -625e-2 +0.5 0",
        "ATOM 2 CA PRO 1 1 4.0 -100.5 -6.25 0.5 2.0 C",
    ],
)
def test_spellings(tmp_path, line):
    uncharged = "ATOM 3 C PRO 1 9999.0 0.0 0.0 0.0 2.0"
    content = f"REMARK 1 ATOM\n{FIRST}TER\n{line}\n{uncharged}\nEND"
    assert atoms_in(tmp_path, content) == [[-1, 2, 3, -0.07], [4, -100.5, -6.25, 0.5]]


@pytest.mark.parametrize("chain", ["", "A", "7"])
def test_a_line_that_is_cut_off_before_its_radius(tmp_path, chain):
    line = f"ATOM 2 CA PRO {chain} 12 4.0 5.0 6.0 0.5 "
    for length in range(1, len(line) + 1):
        with pytest.raises(ValueError, match="line 2: "):
            atoms_in(tmp_path, f"{line}2.0\n{line[:length]}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FIRST + FIRST.replace("2.000", "nan"), "line 2: for y, 'nan' is not a finite number"),
        (FIRST + FIRST.replace("2.000", "2e9"), "line 2: for y, '2e9' is beyond"),
        (FIRST * 2 + FIRST.replace("3.000", "2e3"), "line 3: this atom is 1997 angstroms"),
        (FIRST.replace("1.85", "-1.85"), "line 1: the radius"),
        (FIRST + FIRST.replace("ATOM", "ATM"), "line 2: 'ATM' is not a record"),
        (f"MODEL 1\n{FIRST}ENDMDL\nMODEL 2\n{FIRST}", "line 4: a second model"),
        (FIRST.replace("-0.07", "0.00"), "no charged atom"),
        ("REMARK\n", "no ATOM"),
    ],
)
def test_wrong_files(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        atoms_in(tmp_path, content)


def test_a_pdb_file_is_not_taken_for_pqr(tmp_path):
    with pytest.raises(ValueError, match=r"line 1: .* not PQR"):
        atoms_in(tmp_path, "ATOM 1 N PRO A 1 -1.000 2.000 3.000 1.00 20.00 N\n", "in.pdb")


def test_opendx_has_z_changing_fastest(tmp_path):
    grid = np.arange(40.0).reshape(2, 4, 5)
    frame = np.array([[-1.5, 0, 2], grid.shape])
    potential.write(tmp_path / "out.dx", [grid.T.reshape(-1, 2), frame])
    head, rest = (tmp_path / "out.dx").read_text().split("items 40 data follows")
    assert "gridpositions counts 2 4 5\norigin -1.5 0 2\ndelta 0.5 0 0\n" in head
    assert list(map(float, rest.split("attribute")[0].split())) == list(range(40))


@pytest.mark.parametrize("radius", ["nan", "inf", "1e9"])
def test_the_radius_is_not_used(tmp_path, radius):
    (tmp_path / "a.pqr").write_text(f"ATOM 1 N ALA 1 1.0 2.0 3.0 -0.5 {radius}\n")
    assert pqr.read(tmp_path / "a.pqr")[0].tolist() == [[1, 2, 3, -0.5]]
