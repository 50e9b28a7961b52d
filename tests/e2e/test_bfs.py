"""Breadth-first search against SciPy."""

import numpy as np
import pytest
from scipy import io, sparse
from scipy.sparse import csgraph

from support import draws, on_every_chip, refusal, report, shared


def distances(graph, source=0):
    found = csgraph.dijkstra(abs(graph), indices=source, unweighted=True)
    return np.where(np.isinf(found), -1, found).astype(int)


def result_of(found):
    reached = found[found >= 0]
    return {"reached": len(reached), "depth": reached.max(), "distance_sum": reached.sum()}


def graph_of(starts, targets):
    nodes = len(starts) - 1
    return sparse.csr_matrix((np.ones(len(targets)), targets, starts), (nodes, nodes))


def generated(nodes, degree, seed):
    arcs = int(degree * nodes)
    targets, shifts = np.split(draws(arcs + nodes, seed), [arcs])
    starts = arcs * np.arange(nodes + 1) // nodes
    starts[1:-1] += (shifts % np.maximum(np.diff(starts), 1).astype(np.uint64)).astype(int)[1:]
    return graph_of(starts, (targets % np.uint64(nodes)).astype(int))


@pytest.mark.parametrize(
    ("nodes", "degree", "machine"),
    [
        (3, 1.5, {"harts": 7, "clusters": 3}),
        # Boxes fill up, and the arcs stay in DRAM.
        (2001, 20, {"harts": 7, "clusters": 3, "scratch": "32K"}),
        # So does all else.
        (20001, 2, {"harts": 3, "scratch": "32K", "timing": "native"}),
        pytest.param(9999, 6, {"harts": 512}, marks=pytest.mark.full),
        pytest.param(
            65536, 6, {"harts": 10, "io_harts": 2, "scratch": "512K"}, marks=pytest.mark.full
        ),
    ],
)
def test_sizes_and_machines(nodes, degree, machine):
    got = report(app="bfs", args=f"nodes={nodes} degree={degree} source=1 seed=3", **machine)
    assert got["result"] == result_of(distances(generated(nodes, degree, 3), 1))


def test_a_disconnected_graph_with_loops(tmp_path):
    files = {"input": tmp_path / "in.txt", "output": tmp_path / "out.txt"}
    files["input"].write_text("4\n0 1\n1 3\n4 0\n4 1\n\n1\n\n5\n2 1\n1 1\n0 1\n0 1\n3 1\n")
    assert report(app="bfs", harts=2, **files)["params"]["source"] == 1
    assert files["output"].read_text().split() == ["1", "0", "2", "-1"]
    assert "the nodes are 0 to 3" in refusal(app="bfs", args="source=4", **files)


@pytest.mark.full
@pytest.mark.parametrize("source", [0, 13])
@pytest.mark.parametrize("name", ["graph4096.txt", "LFAT5.mtx", "jagmesh7.mtx", "west0067.mtx"])
def test_published_graphs(tmp_path, name, source):
    file, out = shared(f"data/suites/{name}"), tmp_path / "out.txt"
    if file.suffix == ".mtx":
        graph = io.mmread(file).tocsr()
    else:
        nodes, *rest = map(int, file.read_text().split())
        graph = graph_of([*rest[: 2 * nodes : 2], rest[2 * nodes + 1]], rest[2 * nodes + 2 :: 2])
    got = report(app="bfs", harts=20, input=file, output=out, args=f"source={source}")
    assert got["result"] == result_of(wanted := distances(graph, source))
    assert np.array_equal(np.loadtxt(out), wanted)
    if (name, source) == ("graph4096.txt", 0):
        assert list(got["result"].values()) == [4096, 7, 18368]


@pytest.mark.full
def test_speed():
    cycles = on_every_chip("bfs")
    print(cycles)
    assert cycles[1] / cycles[64] >= 24
    assert cycles[64] <= 400_000
