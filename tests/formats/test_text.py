"""However a text file is saved, every reader sees the same."""

import gzip
import os

import pytest

from antler import formats
from antler.config import chip
from antler.errors import Failure
from antler.formats import text

FILES = {
    "integers": "clé\n5\n3\n",
    "points": "x,y,name\n1.5,-2,Zoë\n3,4,Bo\n",
    "matrix": "%%MatrixMarket matrix array real general\n% é\n1 2\n-1.5\n2\n",
    "tsplib": "COMMENT: é\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: ATT\nNODE_COORD_SECTION\n1 0 0\n2 9 9\n",
}
SAVINGS = {
    "crlf": lambda s: s.replace("\n", "\r\n").encode(),
    "cr": lambda s: s.replace("\n", "\r").encode(),
    "blank lines": lambda s: ("\n" + s.replace("\n", "\n \n\n")).encode(),
    "no last line end": lambda s: s.rstrip().encode(),
    "typeset": lambda s: s.replace("-", "\u2212").replace(" ", "\xa0").encode(),
    "gzip": lambda s: gzip.compress(s.encode()),
} | {
    name: lambda s, name=name: s.encode(name)
    for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_savings(read, tmp_path, saving):
    for kind, content in FILES.items():
        assert read(kind, SAVINGS[saving](content)).tolist() == read(kind, content).tolist()
    (tmp_path / "c.toml").write_bytes(SAVINGS[saving]("# é\n[dram]\nlatency = 7\n"))
    assert chip.load(str(tmp_path / "c.toml")).values["dram.latency"] == 7


@pytest.mark.parametrize("word", ["clé", "é", "µ", "°C", "€", "ÅÄÖ", "“a”", "x²", "Größe"])
def test_short_files_keep_their_letters(tmp_path, word):
    for content in (f"{word}\n5\n", f"{word}\n5\n\n", f"{word}\n5\n3\n", f"1,2,{word}"):
        for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"):
            (tmp_path / "a").write_bytes(content.encode(encoding))
            assert [block.text for block in text.blocks(tmp_path / "a")] == [content]


@pytest.mark.parametrize("noise", [b"", b"\xe9", b"\0\xff\x81\xfe"])
def test_a_capture_keeps_its_bytes(tmp_path, noise):
    lines = [noise + b"boot\r\n", "@o1 é\n".encode()]
    (tmp_path / "log").write_bytes(b"".join(lines))
    assert list(text.byte_lines(tmp_path / "log")) == lines
    (tmp_path / "log").write_bytes("boot\r\n@o1 é\n".encode("utf-16"))
    assert list(text.byte_lines(tmp_path / "log")) == [b"boot\r\n", lines[1]]


@pytest.mark.parametrize("kind", FILES)
def test_files_end_at_any_byte_without_a_crash(read, kind):
    whole = FILES[kind].encode()
    refused = 0
    for size in range(len(whole)):
        try:
            read(kind, whole[:size])
        except ValueError:
            refused += 1
    assert refused >= 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"PK\3\4....", "a workbook"),
        (b"1\n2\n3\0\n", "line 3: it is not text"),
        (gzip.compress(b"1\n" * 99)[:-9], "cut off"),
        ("1\n2\n".encode("utf-16")[:-1], "cut off"),
        (b"1\n" + b"2" * 2 * text.MAX_LINE, "line 2: it is longer than"),
    ],
    ids=range(6),
)
def test_what_is_not_text(refusal, content, cause):
    for kind in FILES:
        assert cause in refusal(kind, content)


def test_a_pipe(tmp_path):
    source, sink = os.pipe()
    os.write(sink, b"7\n8\n")
    os.close(sink)
    formats.decode("integers", [tmp_path / f"/dev/fd/{source}"], tmp_path / "arrays")
    os.close(source)
    formats.encode("integers", tmp_path / "arrays", tmp_path / "out")
    assert (tmp_path / "out").read_text() == "7\n8\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# a\r\n[dram]\r\n\r\nlatncy = 1\r\n", ":4: unknown key dram.latncy; did you mean"),
        ('[dram]\nlatency = "9"\n[dma]\nsetup = 1\n', ":2: dram.latency must be .* without quotes"),
        ("[dram]\nlatency = [\n1,\n]\n\n\n", ":4: dram.latency must be"),
        ("format = true\n", ":1: this Antler reads chip files of format 1"),
        ("\n[dram]\nlatency = 1,5\n", "not TOML.*line 3"),
        ("a = " + "[" * 5000, "not TOML"),
        ("#\n" * text.BLOCK, "too long"),
        ("", "empty"),
    ],
    ids=range(8),
)
def test_wrong_chip_files(tmp_path, content, cause):
    (tmp_path / "c.toml").write_text(content)
    with pytest.raises(Failure, match=cause):
        chip.load(str(tmp_path / "c.toml"))
