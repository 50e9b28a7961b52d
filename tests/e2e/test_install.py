"""The release archive, an installation, and other people's projects built with it."""

import json
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from PIL import Image

from antler.paths import version
from support import ROOT, TIME_LIMIT, random_image

in_git = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")


def do(*command, status=0, **how):
    done = subprocess.run(command, capture_output=True, text=True, timeout=2 * TIME_LIMIT, **how)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def make(source, *words, status=0):
    return do("make", "-s", "-C", source, *words, status=status)


def packed(source, out):
    return Path(make(source, "dist", f"OUT={out}").stdout.strip())


def unpacked(folder):
    do("tar", "-xf", packed(ROOT, folder), cwd=folder)
    return folder / f"antler-{version()}"


def cloned(folder):
    do("git", "clone", "-q", "--depth=1", ROOT.as_uri(), folder / "clone")
    return folder / "clone"


class User:
    """Has PREFIX/bin on the PATH, a folder with a project, and a cache that is not there yet."""

    def __init__(self, prefix, home):
        self.prefix, self.cache, self.folder = prefix, home / "cache", home / "my project"
        shutil.copytree(ROOT / "tests/outside", self.folder)
        (self.folder / "some numbers").write_text("4 9\n1.6e1\n")
        self.env = {"PATH": f"{prefix}/bin:{os.defpath}", "XDG_CACHE_HOME": str(self.cache)}

    def __call__(self, *command, status=0):
        limit = [f"--timeout={TIME_LIMIT}"] * (command[:2] == ("antler", "run"))
        command = (*command[:2], *limit, *command[2:])
        return do(*command, status=status, cwd=self.folder, env=self.env).stdout

    def verifies(self, *options):
        return json.loads(self("antler", "run", "--format=json", *options))["verified"]

    def sums(self, program, harts):
        said = self("antler", "run", program, f"--harts={harts}", "--", "some numbers", status=3)
        return said == f"9 on {harts} threads\n"


def contents(prefix):
    return {file: file.lstat().st_mtime_ns for file in prefix.rglob("*")}


def test_a_make_project_builds_with_an_installation(tmp_path):
    make(ROOT, "install", f"DESTDIR={tmp_path}/stage", "PREFIX=/opt/my tools")
    user = User((tmp_path / "stage/opt/my tools").rename(tmp_path / "moved tools"), tmp_path)
    user("make", "CC=antler-gcc", "AR=antler-ar")
    assert user.sums("main", 4)
    assert user.verifies("--app=fast", "--class=test", "--harts=4")
    assert (user.folder / "sum.d").read_text() == "sum.o: sum.c sum.h\n"
    assert f"{ROOT}/" not in user("antler-cc", "-M", "sum.c")
    assert not user.cache.exists()
    shutil.rmtree(user.prefix)  # it is large


@pytest.mark.full
@pytest.mark.parametrize("fetch", [unpacked, pytest.param(cloned, marks=in_git)])
def test_an_installation_outlives_its_sources(fetch, tmp_path):
    source, prefix = fetch(tmp_path), tmp_path / "my tools"
    (source / ".cache").symlink_to(ROOT / ".cache")  # what `make setup` would download and build
    make(source, "install", f"PREFIX={prefix}")
    shutil.rmtree(source)
    before = contents(prefix)
    outside = {f for f in before if f.is_symlink() and not f.resolve().is_relative_to(prefix)}
    assert all(file.name.startswith("python") for file in outside)

    user = User(prefix, tmp_path)
    assert user.verifies("--app", "fast", "--harts", "64")
    assert not user.cache.exists()
    user("make", "CC=antler-cc")
    assert user.sums("main", 64)
    user("cmake", "-B", "out", "--toolchain", prefix / "share/antler/toolchain.cmake")
    user("cmake", "--build", "out")
    assert user.sums("out/main", 64)
    user("ctest", "--test-dir", "out", "--no-tests=error", f"--timeout={TIME_LIMIT}")

    # These import the Python packages.
    Image.fromarray(random_image(64, 48)).save(user.folder / "photo.png")
    assert user.verifies("--app=fast", "--harts=2", "--input=photo.png", "--output=corners.png")
    user("antler", "sweep", "--app=lu", "--class=test", "--harts=1,2", f"--timeout={TIME_LIMIT}")
    assert (user.folder / "results/report.html").exists()

    if fetch is unpacked:  # what did not come built is built in the user's cache
        assert "verified" in user("antler", "run", "--app=fn", "--class=test", "--board=host")
        user("antler", "image", "--app=fn", "--class=test", "--board=virt")
        user("antler-cc", "-nolibc", ROOT / "tests/programs/bare.c")
    assert contents(prefix) == before
    shutil.rmtree(prefix)


def test_install_replaces_nothing_but_an_installation(tmp_path):
    (tmp_path / "lib/antler").mkdir(parents=True)
    for prefix, why in [
        (tmp_path, "is not an installation"),
        (ROOT / "docs", "among Antler's sources"),
        (tmp_path / "a:b", "colon"),
    ]:
        assert why in make(ROOT, "install", f"PREFIX={prefix}", status=2).stderr
    assert list(tmp_path.rglob("*")) == [tmp_path / "lib", tmp_path / "lib/antler"]


@in_git
def test_the_archive_has_all_sources_and_repeats(tmp_path):
    source = unpacked(tmp_path)
    again = packed(source, tmp_path / "again")
    assert again.read_bytes() == (tmp_path / again.name).read_bytes()
    with tarfile.open(again) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    tracked = do("git", "ls-files", cwd=ROOT).stdout.splitlines()
    assert names == {name for name in tracked if (ROOT / name).exists()}
