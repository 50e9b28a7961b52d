"""FASTA as it is found, and its faults by their lines."""

import gzip

import pytest

from antler.formats import fasta


def records_of(tmp_path, content):
    file = tmp_path / "in.fa"
    file.write_bytes(content)
    return [(record.name, record.letters) for record in fasta.records(file)]


@pytest.mark.parametrize(
    "content",
    [
        b">a\nACGTAC\n>b\nTTN\n",
        b">a first of two\nACG\nTAC\n\n>b\nTT\nN",
        b"\xef\xbb\xbf>a\r\nacg\r\nTac\r\n>b\r\nttn\r\n\r\n",
        b"; a comment\r> a\rACG TAC \r>b\tmore\rTTN\r",
        ">a\nACGTAC\n>b\nTTN\n".encode("utf-16"),
        gzip.compress(b">a\nACGTAC\n>b\nTTN\n", mtime=0),
    ],
    ids=["plain", "wrapped", "windows", "spaced", "utf-16", "gzip"],
)
def test_forms(tmp_path, content):
    assert records_of(tmp_path, content) == [("a", b"ACGTAC"), ("b", b"TTN")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\nACGT\n", "line 2: FASTA starts with '>'"),
        (b"@read\nACGT\n+\nIIII\n", "line 1: .* convert FASTQ"),
        (b">a\nACGT\nAC7T\n", "line 3: '7' is not a letter"),
        (b">a\nAC-T\n", "line 2: .* take the gaps out"),
        (b">a\nACGT>b\nAC\n", "line 2: .* a line of its own"),
        (b">a\nACGT\n>b\n", "line 3: 'b' has no letters"),
        (b"; nothing\n", "line 1: the file has no sequence"),
    ],
)
def test_refusals(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        records_of(tmp_path, content)
