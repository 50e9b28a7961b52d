"""No workload's check shares code or tables with its kernel, by the objects and their includes."""

import re
import subprocess

import pytest

from antler import build
from antler.config import options
from support import ROOT, WORKLOADS

# Both may use these. They hold arithmetic on sizes and indices, and nothing of any algorithm.
NEUTRAL_HEADERS = {"share.h", "image.h", "video.h", "sparse.h", "scratch.h"}
NEUTRAL_OBJECTS = {"scratch.o"}
# These are neither the kernel nor the check.
OTHER_OBJECTS = {"app.o", "determinant.o"}

CODE = re.compile(r"^static\b|^\s*#\s*define \w+\(", re.M)


@pytest.fixture(scope="module")
def built():
    return build.firmware(options.parse({})).folder / "apps"


@pytest.fixture(scope="module")
def uses(built):
    """For each object, those that define the symbols it needs. The harness is left out."""
    objects = [each for each in built.glob("*/**/*.o") if each.parent.name != "harness"]
    current = [each for each in objects if source_exists(each, built)]
    listed = subprocess.run(["nm", "-APg", *current], capture_output=True, text=True, check=True)
    symbols = re.findall(r"^(.*): (\S+) (\w)", listed.stdout, re.M)
    owners = {name: file for file, name, kind in symbols if kind != "U"}
    found = {each: set() for each in current}
    for file, name, kind in symbols:
        if kind == "U" and name in owners:
            found[built / file].add(built / owners[name])
    return found


def source_exists(object_, built):
    source = ROOT / "apps" / object_.relative_to(built)
    return source.with_suffix(".c").exists() or source.with_suffix(".S").exists()


def closure(roots, uses):
    found = set(roots)
    while more := set().union(*(uses[each] for each in found)) - found:
        found |= more
    return {each for each in found if each.name not in NEUTRAL_OBJECTS}


def headers(objects):
    listed = " ".join(each.with_suffix(".d").read_text() for each in objects)
    return {ROOT / name for name in re.findall(r"\bapps/(?!include/)[\w/]+\.h\b", listed)}


@pytest.mark.parametrize("app", sorted(WORKLOADS))
def test_kernel_and_check_share_nothing(app, uses):
    own = {each for each in uses if each.parent.name == app}
    check = closure({each for each in own if each.name == "check.o"}, uses)
    kernel = closure({each for each in own if each.name not in {"check.o", *OTHER_OBJECTS}}, uses)
    assert check and kernel
    assert check & kernel == set()

    shared = headers(check) & headers(kernel)
    assert any(each.parent.name == app for each in shared)
    with_code = {each.name for each in shared if CODE.search(each.read_text())}
    assert with_code - NEUTRAL_HEADERS == set()
