"""Sparse matrices and graphs."""

import numpy as np
import pytest
from scipy import io
from scipy.sparse import csr_array, random

from antler.formats import graph, sparse, text

BANNER = "%%MatrixMarket matrix coordinate real general\n"
# Node 0 has the last arc, and nodes 1 and 2 share one.
GRAPH = "3\n2 1\n0 2\n1 1\n\n2\n\n3\n0 7\n1 7\n2 7\n"


@pytest.fixture
def file(tmp_path):
    def holding(content):
        (tmp_path / "in.txt").write_text(content)
        return tmp_path / "in.txt"

    return holding


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric"])
def test_what_scipy_writes(tmp_path, symmetry, dense):
    a = random(9, 9, 0.2, random_state=1).tocsr()
    a = {"general": a[:, :7], "symmetric": a + a.T, "skew-symmetric": a - a.T}[symmetry]
    io.mmwrite(tmp_path / "a.mtx", a.toarray() if dense else a, symmetry=symmetry, precision=17)
    starts, indices, width, values = sparse.read(tmp_path / "a.mtx")
    got = csr_array((values.ravel(), indices.ravel(), starts.ravel()), (9, width.shape[1]))
    assert got.has_sorted_indices and got.nnz == a.nnz
    assert np.array_equal(got.toarray(), a.toarray())


@pytest.mark.parametrize("reader", [sparse, graph])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("2 2 2\n1 1 5\n", "line 2: .* cut off after 1"),
        ("2 2 2\n1 1 5\n2 2", "line 4: .* cut off"),
        ("2 2 1\n3 1 5\n", "line 3: '3' is not a row from 1 to 2"),
        ("2 2 1\n1 0 5\n", "line 3: '0' is not a column"),
        ("300000000 300000000 0\n", "line 2: that is too large"),
    ],
)
def test_wrong_matrices(file, reader, body, cause):
    with pytest.raises(ValueError, match=cause):
        reader.read(file(BANNER + body))


@pytest.mark.parametrize("weight", ["inf", "-Infinity", "NaN", "1e999", "1,5", "NA", "heavy"])
def test_a_weight_is_ignored_whatever_it_is(file, weight):
    body = f"3 3 2\n1 2 {weight}\n2 3 1\n"
    for content in (
        BANNER + body,
        BANNER.replace("real", "complex") + f"3 3 2\n1 2 0 {weight}\n2 3 1 1\n",
        f"3\n0 1\n1 1\n2 0\n0\n2\n1 {weight}\n2 1\n",
    ):
        starts, targets, *_ = graph.read(file(content))
        assert (starts.ravel().tolist(), targets.ravel().tolist()) == ([0, 1, 2, 2], [1, 2])
    with pytest.raises(ValueError, match="line 3: in column 3"):
        sparse.read(file(BANNER + body))


@pytest.mark.parametrize("one", ["1", "1D0"])
def test_only_a_zero_of_an_array_is_no_arc(file, capsys, one):
    content = BANNER.replace("coordinate", "array") + f"2 2\n0\nnan\ninf\n{one}\n"
    assert graph.read(file(content))[1].ravel().tolist() == [1, 0, 1]
    assert "NaN entry is an arc" in capsys.readouterr().err


@pytest.mark.parametrize("block", [1, 7, text.BLOCK])
def test_a_graph_in_blocks_of_any_size(file, monkeypatch, block):
    monkeypatch.setattr(text, "BLOCK", block)
    starts, targets, width, source = graph.read(file("# a comment\n" + GRAPH.rstrip()))
    assert (starts.ravel().tolist(), targets.ravel().tolist()) == ([0, 1, 3, 4], [2, 0, 1, 1])
    assert (width.shape, source.item()) == ((0, 3), 2)


def test_a_graph_without_arcs(file):
    assert graph.read(file("1\n0 0\n0\n0\n"))[1].size == 0


def test_a_graph_that_is_cut_off_anywhere(file):
    for length in range(1, len(GRAPH) - 1):
        with pytest.raises(ValueError, match=r"line \d+: "):
            graph.read(file(GRAPH[:length]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("0\n", "line 1: '0' should be the number of nodes"),
        (GRAPH.replace("0 2", "0 -2"), "line 3: '-2' is not a whole number"),
        (GRAPH.replace("0 2", "2 2"), "line 3: this node's arcs go beyond the 3 arcs that line 8"),
        (GRAPH.replace("\n2\n", "\n3\n"), "line 6: '3' should be the source, from 0 to 2"),
        (GRAPH.replace("1 7", "3 7"), "line 10: '3' is not a node from 0 to 2"),
        (GRAPH + "0 7\n", "line 12: there are more than the 3 arcs"),
        (BANNER + "2 3 0\n", "line 2: .* square"),
    ],
)
def test_wrong_graphs(file, content, cause):
    with pytest.raises(ValueError, match=cause):
        graph.read(file(content))
