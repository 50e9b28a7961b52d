"""GCC's own tests of libstdc++ and of OpenMP in C++, from its source package.

A test counts if it runs, and passes with the host's g++. Only DejaGnu's directives for options,
sources and the environment are followed: no test is left out for what it requires of a system.
"""

import concurrent.futures
import dataclasses
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from antler.paths import DOWNLOADS
from support import ANTLER, ROOT, command

pytestmark = pytest.mark.full

CHAPTERS = ["21_strings", "23_containers", "25_algorithms", "27_io", "29_atomics", "30_threads"]
SAMPLE, SEED, SECONDS, HARTS = 500, 17, 120, 4
SUPPORT = ["testsuite_hooks.cc", "testsuite_allocator.cc", "testsuite_character.cc"]
DIRECTIVE = r'\{ dg-%s "([^"]*)"\s*(?:\{ target (.*))?\}'
HOLDS_HERE = re.compile(r"\{? ?(pthread|tls|c\+\+|\*-\*-linux|.* \*-\*-linux)")

# Each failure must have one of these causes, which is looked for in the messages.
CAUSES = {
    "it needs processes or pipes": r"undefined reference to `(_fork|_wait|mkfifo|pipe|alarm)'",
    "mkstemp() gives a free name twice": r"File exists \[filesystem-test\.000001",
}


@dataclasses.dataclass(frozen=True)
class Suite:
    work: Path
    flags: list[str]
    host_flags: list[str]
    target_flags: list[str]
    data: Path | None = None


def directives(name, text):
    found = re.findall(DIRECTIVE % name, text)
    return [
        word
        for words, where in found
        if not where or HOLDS_HERE.match(where)
        for word in words.split()
    ]


def attempt(folder, *commands, env=None):
    """The messages of the first command that fails, or None."""
    for words in commands:
        try:
            done = subprocess.run(
                words,
                cwd=folder,
                env=env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=2 * SECONDS,
            )
        except subprocess.TimeoutExpired:
            return "it ran out of time"
        if done.returncode:
            return f"status {done.returncode}: {done.stderr.decode(errors='replace')[-3000:]}"
    return None


def outcome(suite, test):
    """None if it does not count; else its failure's messages, which are empty if it passed."""
    text = test.read_text(errors="replace")
    if re.search(r"dg-do\s+(compile|link|preprocess|assemble)|dg-error", text):
        return None
    flags = [*suite.flags, *directives("(?:additional-)?options", text), "-w", test]
    flags += [test.with_name(name) for name in directives("additional-sources", text)]
    if not any(str(flag).startswith("-std=") for flag in flags) and re.search(
        r"target c\+\+2[0a]", text
    ):
        flags.append("-std=gnu++20")
    env = dict(re.findall(r'dg-set-target-env-var (\w+) "(.*?)"', text))
    stdin = next((each for each in [test.with_suffix(".in")] if each.exists()), None)
    folder = suite.work / "-".join(test.parts[-4:])

    def prepared():
        shutil.rmtree(folder, ignore_errors=True)
        return shutil.copytree(suite.data, folder) if suite.data else folder.mkdir() or folder

    try:
        host = ["g++", "-O0", *flags, *suite.host_flags]
        host_env = os.environ | {"OMP_NUM_THREADS": str(HARTS), "GOMP_SPINCOUNT": "0"} | env
        if stdin or attempt(prepared(), host, ["timeout", "20", "./a.out"], env=host_env):
            return None
        target = [f"{ANTLER}-g++", "-O2", *flags, *suite.target_flags]
        words = " ".join(f"'{name}={value}'" for name, value in env.items())
        run = command(program="a.out", harts=HARTS, env=words, timeout=SECONDS)
        return attempt(prepared(), target, run) or ""
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def failures(suite, tests, count):
    """Of the first `count` tests that count. Prints what has failed, and why."""
    results = {}
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for test, result in zip(
            tests, pool.map(lambda each: outcome(suite, each), tests), strict=True
        ):
            if result is not None:
                results[test] = result
            if result:
                cause = next((c for c, sign in CAUSES.items() if re.search(sign, result)), None)
                print(f"{str(test).partition('testsuite/')[2]}: {cause or result}", flush=True)
            if len(results) == count:
                pool.shutdown(cancel_futures=True)
                break
    failed = [messages for messages in results.values() if messages]
    print(f"{len(results) - len(failed)} of {len(results)} passed")
    assert all(any(re.search(sign, each) for sign in CAUSES.values()) for each in failed)
    return len(failed), len(results)


def unpacked(library, folder):
    fetch = [ROOT / "runtime/libc/cxx/fetch.sh", "riscv64-unknown-elf-", ROOT / DOWNLOADS]
    tarball = subprocess.check_output(fetch, text=True).strip()
    words = ["--strip-components=2", "--wildcards", f"*/{library}/testsuite"]
    subprocess.run(["tar", "-xf", tarball, *words], cwd=folder, check=True)
    return folder / "testsuite"


def test_libstdcxx(tmp_path):
    suite = unpacked("libstdc++-v3", tmp_path)
    flags = [f"-I{suite}/util", "-pthread", '-DLOCALEDIR="."']
    objects = {}
    for name, compiler in (("host", "g++"), ("target", f"{ANTLER}-g++")):
        (folder := tmp_path / name).mkdir()
        sources = [suite / "util" / each for each in SUPPORT]
        subprocess.run([compiler, "-O1", "-w", "-c", *flags, *sources], cwd=folder, check=True)
        subprocess.run(
            [f"{ANTLER}-ar" if name == "target" else "ar", "rc", "support.a", *folder.glob("*.o")],
            cwd=folder,
            check=True,
        )
        objects[name] = [folder / "support.a", "-latomic"]
    tests = sorted(test for chapter in CHAPTERS for test in (suite / chapter).rglob("*.cc"))
    random.Random(SEED).shuffle(tests)
    failed, counted = failures(
        Suite(tmp_path, flags, objects["host"], objects["target"], suite / "data"), tests, SAMPLE
    )
    assert counted == SAMPLE and failed <= 0.03 * SAMPLE


def test_libgomp(tmp_path):
    suite = unpacked("libgomp", tmp_path)
    tests = sorted([*suite.glob("libgomp.c++/**/*.C")])
    failed, counted = failures(
        Suite(tmp_path, ["-fopenmp", f"-I{suite}"], [], []), tests, len(tests)
    )
    assert counted > 200 and failed <= 0.03 * counted
