import pytest

from support import ROOT, TIME_LIMIT
from sweeps import antler


@pytest.fixture(scope="session")
def whole(tmp_path_factory):
    """A sweep that nothing disturbed."""
    out = tmp_path_factory.mktemp("whole") / "new" / "folder"
    words = ["APP=fast", "CLASS=test", "HARTS=1,2,3,4", f"OUT={out}", f"TIMEOUT={TIME_LIMIT}"]
    done = antler(["make", "-sC", ROOT, "sweep", *words])
    assert done.returncode == 0, done.stderr
    assert "[4/4] fast HARTS=" in done.stderr
    assert len(done.stdout.splitlines()) == 5
    return out
