"""A build that is killed leaves nothing that the next one takes for finished."""

import contextlib
import os
import random
import re
import shutil
import signal
import subprocess
import time

import pytest

import sshd
from antler import build, tools
from antler.config import options
from antler.paths import SOURCES
from support import ROOT, TIME_LIMIT

FAST = ["run", "--app=fast", "--class=test", "--harts=2", f"--timeout={TIME_LIMIT}"]
OBJECT = "apps/cap/fast/app.o"
WITHOUT_APT = "awk cat cmp cp dirname echo flock id mkdir rm sort touch tr xargs"


class Checkout:
    """A built copy. Its assembler and linker do `meanwhile` with half a file written."""

    def __init__(self, folder):
        self.root = folder / "copy"
        firmware = build.firmware(options.parse({})).folder.relative_to(ROOT)
        model = build.model(tools.find(options.Options.qemu)).relative_to(ROOT)
        for name in (*SOURCES, firmware, model.parent):
            drafts = shutil.ignore_patterns("*.new", "__pycache__")
            shutil.copytree(ROOT / name, self.root / name, ignore=drafts)
        (self.root / ".cache").symlink_to(ROOT / ".cache")
        self.out, self.model = self.root / firmware, self.root / model
        settings, was = self.out / "settings", (self.out / "settings").stat()
        settings.write_text(settings.read_text().replace(f'"{ROOT}"', f'"{self.root}"'))
        os.utime(settings, ns=(was.st_atime_ns, was.st_mtime_ns))

    def start(self, **meanwhile):
        """`antler run`, as a group of processes. $ANTLER is its id."""
        slow = self.root / "slow"
        shutil.rmtree(slow, ignore_errors=True)
        slow.mkdir()
        for tool, action in meanwhile.items():
            sshd.script(
                slow / tool.rstrip("_"),
                f"""tool=riscv64-unknown-elf-${{0##*/}} ANTLER=$(cut -d' ' -f5 /proc/$$/stat)
                for word; do [ "$last" = -o ] && out=$word; last=$word; done
                case $* in *model-*|*x86*|*--64*|*aarch64*|*-EL*) tool=${{0##*/}} ;; esac
                $tool "$@" || exit
                cp "$out" {slow}/$$ && truncate -s 100 "$out" && {action}
                cat {slow}/$$ >"$out" """,
            )
        env = {"PATH": os.defpath, "COMPILER_PATH": str(slow)}  # with no compiler cache
        how = {"stdout": subprocess.PIPE, "start_new_session": True, "env": env}
        return subprocess.Popen([self.root / "qemu/bin/antler", *FAST], **how)

    def verifies(self):
        words, env = [self.root / "qemu/bin/antler", *FAST], {"PATH": os.defpath}
        return (
            b"verified      true" in subprocess.run(words, stdout=subprocess.PIPE, env=env).stdout
        )


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    made = Checkout(tmp_path_factory.mktemp("killed"))
    yield made
    shutil.rmtree(made.root)


@pytest.mark.parametrize(
    "meanwhile",
    [
        {"as_": "kill -KILL 0"},
        pytest.param({"ld": "kill -KILL 0"}, marks=pytest.mark.full),
        {"as_": "kill -KILL $ANTLER && sleep 2"},
    ],
    ids=["all, in the assembler", "all, in the linker", "only antler"],
)
def test_a_kill_with_half_a_file_written(checkout, meanwhile):
    (checkout.out / OBJECT).unlink()
    with checkout.start(**meanwhile) as antler:
        assert antler.wait(TIME_LIMIT) == -signal.SIGKILL
    assert checkout.verifies()


@pytest.mark.full
def test_fifty_kills_at_random_moments(checkout):
    """Each build has only a few products to make, and takes its time over each."""
    chance, out = random.Random(12), checkout.out
    objects = sorted([*out.glob("apps/*/*/*.o"), *out.glob("runtime/*/*.o")])
    others = [out / name for name in ("objects", "fullbody", "apps.o", "libantler.a", "antler.elf")]
    kills, seconds = 0, 2.0
    while kills < 50:
        stale = [*chance.sample(objects, 2), chance.choice(others)]
        for file in stale + [checkout.model] * (kills == 25):
            file.unlink(missing_ok=True)
        (out / "antler.elf").unlink(missing_ok=True)
        with checkout.start(as_="sleep 0.3", ld="sleep 0.3") as antler:
            time.sleep(chance.uniform(0.1, seconds))
            in_time = not (out / "antler.elf").exists()
            with contextlib.suppress(ProcessLookupError):
                chance.choice([os.killpg, os.killpg, os.kill])(antler.pid, signal.SIGKILL)
        kills += in_time
        seconds *= 1.1 if in_time else 0.6  # so that the moments cover the build on any machine
        assert checkout.verifies(), f"after kill {kills}"


def test_setup_without_apt_lists_packages_and_recovers_from_a_killed_pip(tmp_path):
    for name in ("setup.sh", "pyproject.toml"):
        (tmp_path / "qemu").mkdir(exist_ok=True)
        shutil.copy(ROOT / "qemu" / name, tmp_path / "qemu")
    (tmp_path / "bin").mkdir()
    for name in WITHOUT_APT.split():
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    pip = "[ -e killed ] || { touch killed .cache/venv/half; kill -KILL $PPID; }"
    made = sshd.script(tmp_path / "pip", pip)
    sshd.script(tmp_path / "bin/python3", f'mkdir -p "$3/bin" && cp {made} "$3/bin"')
    for status in (-signal.SIGKILL, 0):
        env = {"PATH": str(tmp_path / "bin")}
        done = subprocess.run([tmp_path / "qemu/setup.sh"], env=env, capture_output=True, text=True)
        assert done.returncode == status
        assert re.search(r"untested:\n.*dnf .*qemu-system-riscv.*\n.*brew .*-elf-gcc", done.stderr)
    assert {file.name for file in (tmp_path / ".cache/venv").iterdir()} == {"bin", "installed"}
