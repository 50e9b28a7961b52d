"""The command's modules import only downward, and never in a circle."""

import ast
import graphlib
import re

import antler
from antler import runners
from support import ROOT

TOP = ROOT / "qemu"
FILES = {
    ".".join(file.relative_to(TOP).with_suffix("").parts).removesuffix(".__init__"): file
    for file in (TOP / "antler").rglob("*.py")
}


def nodes(module):
    return ast.walk(ast.parse(FILES[module].read_text()))


def imports(module):
    """Those inside functions too."""
    found = set()
    for node in nodes(module):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            members = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in FILES else node.module for name in members}
    if module == "antler.runners":  # which loads them by name
        found |= {f"{module}.{name}" for name in runners.NAMES}
    return found & FILES.keys() - {module}


def test_no_import_goes_in_a_circle():
    graphlib.TopologicalSorter({module: imports(module) for module in FILES}).prepare()


def test_no_import_goes_upward():
    """By the list of layers in the package's own description."""
    layers = re.findall(r"^(\w+(?:, \w+)*)  ", antler.__doc__, re.M)
    rank = {name: i for i, layer in enumerate(layers) for name in layer.split(", ")}
    rank |= {"gdb_commands": 1, "gdb_variables": 1, "__main__": len(layers)}
    upward = [
        (module, other)
        for module in FILES.keys() - {"antler"}
        for other in imports(module)
        if rank[other.split(".")[1]] > rank[module.split(".")[1]]
    ]
    assert not upward


def test_only_the_runners_know_their_names():
    compared = [
        (module, node.lineno)
        for module in FILES
        for node in nodes(module)
        if isinstance(node, ast.Compare)
        and any(getattr(part, "value", None) in runners.NAMES for part in ast.walk(node))
    ]
    assert not compared
