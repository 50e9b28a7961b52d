"""A host program: random kernels with barriers, against the same code in Python.

Usage: random_kernels.py FIRST_SEED COUNT. Variables u0 and u1 are the same in all items of a group.
"""

import random
import sys

import numpy as np

from opencl.hosting import build, equal, launch

ITEMS, GROUPS = 6, 2
UNIFORM, VARYING = ("u0", "u1"), ("v0", "v1", "v2")


class Generator:
    """Each method returns the same code in OpenCL C and in Python, as lines."""

    def __init__(self, seed):
        self.random, self.loops, self.in_loop = random.Random(seed), 0, False

    def expression(self, uniform, depth=2):
        choose = self.random.choice
        if not depth or self.random.random() < 0.2:
            names = [*UNIFORM, "group", "n"] + [*VARYING, "item", "own[v0 % 4]"] * (not uniform)
            return choose([*names, str(self.random.randrange(9))])
        left, right = (self.expression(uniform, depth - 1) for _ in range(2))
        return f"(({left} {choose('+*^|')} {right}) & 1023)"

    def nested(self, head, python_head, together, depth):
        c, python = self.block(together, depth - 1)
        return [head + " {", *c, "}"], [python_head + ":", *("    " + line for line in python)]

    def exchange(self):
        put = f"shared[item] = {self.expression(False)}"
        uniform = self.random.random() < 0.3
        target = self.random.choice(UNIFORM if uniform else VARYING)
        take = f"{target} = shared[{self.expression(uniform, 1)} % {ITEMS}]"
        wait = "barrier(CLK_LOCAL_MEM_FENCE);"
        return [put + ";", wait, take + ";", wait], [put, "yield", take, "yield"]

    def statement(self, together, depth):
        """`together` says that all items of the group come here."""
        kinds = ["assign"] * 2 + ["exchange"] * 2 * together + ["if", "for"] * 2 * (depth > 0)
        kind = self.random.choice(kinds + ["break"] * (depth < 3) * self.in_loop)
        uniform = together and self.random.random() < 0.6
        value = self.expression(uniform)
        if kind == "exchange":
            return self.exchange()
        if kind == "assign":
            target = self.random.choice(UNIFORM if uniform else (*VARYING, "own[v1 % 4]"))
            return [f"{target} = {value};"], [f"{target} = {value}"]
        if kind == "break":
            value = self.expression(together)
            return [f"if ({value} % 3 == 0) break;"], [f"if {value} % 3 == 0: break"]
        before = self.in_loop
        if kind == "if":
            self.in_loop = before and uniform == together  # or some items would leave it alone
            code = self.nested(f"if ({value} % 2)", f"if {value} % 2", uniform, depth)
        else:
            self.loops += 1
            self.in_loop, i = True, f"i{self.loops}"
            head = f"for (int {i} = {value} % 4; {i}; {i}--)"
            code = self.nested(head, f"for _ in range({value} % 4)", uniform, depth)
        self.in_loop = before
        return code

    def block(self, together, depth):
        statements = [self.statement(together, depth) for _ in range(self.random.randint(2, 4))]
        return tuple([line for each in statements for line in each[i]] for i in range(2))


RESULT = "u0 + 3 * u1 + 5 * v0 + 7 * v1 + 11 * v2 + own[v2 % 4]"
KERNEL = f"""kernel void k{{seed}}(global int *out, int n) {{{{
local int shared[{ITEMS}];
int item = get_local_id(0), group = get_group_id(0), own[4] = {{{{1, 2, 3, 4}}}};
int u0 = n, u1 = group, v0 = item, v1 = 2 * item, v2 = 0;
{{body}}
out[get_global_id(0)] = {RESULT};
}}}}
"""
ITEM = f"""def work_item(out, shared, item, group, n):
    own, u0, u1, v0, v1, v2 = [1, 2, 3, 4], n, group, item, 2 * item, 0
    {{body}}
    out[item] = {RESULT}
    yield
"""


def interpreted(python, group, n):
    namespace, out, shared = {}, [0] * ITEMS, [0] * ITEMS
    exec(ITEM.format(body="\n    ".join(python)), namespace)
    items = [namespace["work_item"](out, shared, item, group, n) for item in range(ITEMS)]
    list(zip(*items, strict=True))
    return out


def main(first, count):
    bodies = {seed: Generator(seed).block(True, 3) for seed in range(first, first + count)}
    program = build(
        "".join(KERNEL.format(seed=s, body="\n".join(c)) for s, (c, _) in bodies.items()), "-w"
    )
    for seed, (_, python) in bodies.items():
        for n in 3, 6:
            out = np.zeros((GROUPS, ITEMS), np.int32)
            (got,) = launch(program, f"k{seed}", ((out.size,), (ITEMS,)), out, np.int32(n))
            equal(got, [interpreted(python, group, n) for group in range(GROUPS)])
        print(f"ok {seed}", flush=True)


main(*map(int, sys.argv[1:]))
