"""DES against the standard's known answers, and against OpenSSL."""

import subprocess
import zlib
from pathlib import Path

import pytest

from support import all_full, draws, on_every_chip, refusal, report, run

KEY = "0123456789abcdef"

# From NIST SP 800-17: the first answers of the variable plaintext, variable key and substitution
# table tests.
KNOWN_ANSWERS = [
    ("0101010101010101", "8000000000000000", "95f8a5e5dd31d900"),
    ("8001010101010101", "0000000000000000", "95a8d72813daa94d"),
    ("7CA110454A1A6E57", "01a1d6d039776742", "690f5b0d9a26939b"),
    ("0131D9619DC1376E", "5cd54ca83def57da", "7a389d10354bd271"),
    ("07A1133E4A0B2686", "0248d43806f67172", "868ebb51cab4599a"),
    ("3849674C2602319E", "51454b582ddf440a", "7178876e01f19b2a"),
    ("04B915BA43FEB5B6", "42fd443059577fa2", "af37fb421f8c4095"),
    ("0113B970FD34F2CE", "059b5e0851cf143a", "86a560f10ec6d85b"),
]


def openssl(text: bytes, key: str = KEY, *options: str) -> bytes:
    command = ["openssl", "enc", "-des-ecb", "-provider", "legacy", "-provider", "default"]
    done = subprocess.run([*command, "-K", key, *options], input=text, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def random_bytes(size: int, seed: int = 1) -> bytes:
    return draws(size // 8 + 1, seed).astype("<u8").tobytes()[:size]


def des(folder: Path, text: bytes, args: str, **machine: object) -> bytes:
    (folder / "in").write_bytes(text)
    files = {"input": folder / "in", "output": folder / "out"}
    report(app="des", args=args, **files, **{"harts": 2} | machine)
    return (folder / "out").read_bytes()


@pytest.mark.parametrize("index", [2, *all_full(0, 1, *range(3, len(KNOWN_ANSWERS)))])
def test_known_answers(tmp_path: Path, index: int) -> None:
    key, plain, cipher = KNOWN_ANSWERS[index]
    assert des(tmp_path, bytes.fromhex(plain), f"key={key} padding=none").hex() == cipher


@pytest.mark.parametrize(
    ("size", "sboxes", "machine"),
    [
        (5003, 2, {"harts": 5, "clusters": 2, "isolate": 1}),
        pytest.param(0, 1, {}, marks=pytest.mark.full),
        *(pytest.param(size, 2, {}, marks=pytest.mark.full) for size in (1, 7, 8, 9, 512)),
        pytest.param(70001, 1, {"harts": 21, "io_harts": 4}, marks=pytest.mark.full),
        pytest.param(9999, 2, {"board": "virt32", "timing": "native"}, marks=pytest.mark.full),
    ],
)
def test_a_file_both_ways(tmp_path: Path, size: int, sboxes: int, machine: dict) -> None:
    plain, key = random_bytes(size, 2), random_bytes(8, size).hex()
    cipher, args = openssl(plain, key), f"key={key} sboxes={sboxes}"
    assert des(tmp_path, plain, args, **machine) == cipher
    assert des(tmp_path, cipher, f"{args} direction=decrypt", **machine) == plain


def test_an_empty_file_is_a_block_of_padding(tmp_path: Path) -> None:
    assert des(tmp_path, b"", "sboxes=1") == openssl(b"")


@pytest.mark.full
@pytest.mark.parametrize(("direction", "options"), [("encrypt", []), ("decrypt", ["-d", "-nopad"])])
def test_generated_input(direction: str, options: list[str]) -> None:
    got = report(app="des", harts=3, class_="test", args=f"direction={direction}")
    wanted = openssl(random_bytes(1024), KEY, *options)
    assert got["result"] == {"output_bytes": len(wanted), "crc32": f"{zlib.crc32(wanted):08x}"}
    assert got["params"]["key"] == KEY


@pytest.mark.parametrize(
    ("plain", "args", "cause"),
    [
        (b"12345\3\2\3", "direction=decrypt", "does not end in padding"),
        *(
            pytest.param(*case, marks=pytest.mark.full)
            for case in (
                (b"1234567\0", "direction=decrypt", "does not end in padding"),
                (b"\x09" * 16, "direction=decrypt", "does not end in padding"),
                (b"", "direction=decrypt", "the input is empty"),
                (b"", "key=0123456789abcde", "must be 16 hexadecimal digits"),
                (b"", "key=0x23456789abcdef", "must be 16 hexadecimal digits"),
                (b"", "key=0123456789abcdef0", "must be 16 hexadecimal digits"),
            )
        ),
    ],
)
def test_a_refusal_keeps_the_old_output(
    tmp_path: Path, plain: bytes, args: str, cause: str
) -> None:
    (tmp_path / "in").write_bytes(openssl(plain, KEY, "-nopad"))
    (tmp_path / "out").write_text("old")
    files = {"input": tmp_path / "in", "output": tmp_path / "out"}
    assert cause in refusal(app="des", harts=1, args=args, **files)
    assert (tmp_path / "out").read_text() == "old"


@pytest.mark.full
@pytest.mark.parametrize("setting", ["direction=decrypt", "padding=none"])
def test_a_part_of_a_block_is_refused(setting: str) -> None:
    assert f"{setting} needs whole blocks" in refusal(app="des", args=f"bytes=9 {setting}")


@pytest.mark.full
def test_the_tables_shrink_to_fit_scratch_unless_they_are_given() -> None:
    job = {"app": "des", "harts": 1, "scratch": "256K"}
    assert report(args="bytes=64", **job)["params"]["sboxes"] == 1
    assert "raise SCRATCH" in refusal(args="bytes=64 sboxes=2", **job)


@pytest.mark.full
def test_the_check_sees_damage_after_decryption(tmp_path: Path) -> None:
    (tmp_path / "in").write_bytes(openssl(b"ten letter"))
    done = run(app="des", harts=1, input=tmp_path / "in", args="direction=decrypt", spoil_seed=2)
    assert done.returncode == 1 and "damages row 9," in done.stderr


@pytest.mark.full
def test_speed() -> None:
    cycles = on_every_chip("des")
    print("des", cycles)
    assert cycles[1] / cycles[64] >= 56 and cycles[1] < 55 * 2**20
