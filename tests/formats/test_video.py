"""Frames, boxes on them, and cascades."""

import re

import numpy as np
import pytest
from PIL import Image, ImageSequence

from antler.errors import Failure
from antler.formats import boxes, frames, scene
from support import ROOT, random_image

CASCADE = (ROOT / "tests/data/cascade.xml").read_text()
VIDEO = random_image(30, 3 * 20).reshape(3, 20, 30)


def save(file, video=VIDEO):
    first, *rest = map(Image.fromarray, video)
    first.save(file, **({"save_all": True, "append_images": rest} if rest else {}))
    return file


@pytest.mark.parametrize("suffix", [".apng", ".gif", ".tif"])
def test_animations_and_images_join_up(tmp_path, suffix):
    files = save(tmp_path / f"a{suffix}", VIDEO[:2]), save(tmp_path / "b.pgm", VIDEO[2:])
    pixels, count = frames.read(*files)
    assert np.array_equal(pixels, np.concatenate(VIDEO)) and len(count) == 3


@pytest.mark.parametrize("suffix", [".apng", ".gif", ".tif"])
def test_a_cut_off_animation_loses_no_frame_in_silence(tmp_path, suffix):
    file = save(tmp_path / f"a{suffix}")
    whole = file.read_bytes()
    for length in range(1, len(whole) - 40, 37):
        file.write_bytes(whole[:length])
        with pytest.raises(Failure, match=r"cut off|damaged"):
            frames.read(file)


def test_frames_that_are_refused(tmp_path):
    with pytest.raises(
        Failure, match=r"b\.png: it has a frame of 9 x 20, and the first is 30 x 20"
    ):
        frames.read(save(tmp_path / "a.tif"), save(tmp_path / "b.png", VIDEO[:1, :, :9]))
    (tmp_path / "a.avi").write_bytes(b"RIFF\0\0\0\0AVI LIST")
    with pytest.raises(Failure, match="it is a video"):
        frames.read(tmp_path / "a.avi")


def test_boxes_in_every_form(tmp_path):
    rows = np.array([[0, 1, 2, 3, 4], [2, 5, 5, 2, 2], [2, 28, 18, 2, 2]], "<i4")
    for name in ("a.png", "a.apng", "a.tif", "a.csv"):
        boxes.write(tmp_path / name, [rows, *frames.read(save(tmp_path / "in.tif"))])
    wanted = np.stack([VIDEO] * 3, axis=-1)
    wanted[0, (2, 5), 1:4] = wanted[0, 2:6, (1, 3)] = (255, 0, 0)
    wanted[2, 5:7, 5:7] = wanted[2, 18:, 28:] = (255, 0, 0)
    assert np.array_equal(Image.open(tmp_path / "a.png"), np.concatenate(wanted))
    for name in ("a.apng", "a.tif"):
        pages = ImageSequence.all_frames(Image.open(tmp_path / name))
        assert np.array_equal(pages, wanted)
    assert (tmp_path / "a.csv").read_text().split() == [
        "frame,box,x,y,width,height",
        *("0,0,1,2,3,4", "2,0,5,5,2,2", "2,1,28,18,2,2"),
    ]


def cascade_from(folder, text, encoding="utf-8"):
    (folder / "c.xml").write_bytes(text.encode(encoding))
    return scene.read(save(folder / "a.tif"), folder / "c.xml")[2:]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_cascade(tmp_path, encoding):
    window, stages, stumps = cascade_from(tmp_path, CASCADE.replace("\n", "\r\n"), encoding)
    assert window.shape == (20, 8) and stages[:, 0].tolist() == [1, 2]
    votes = [round(-0.017 * 2**24), 2**19, -(2**18)]
    assert stumps[2].tolist() == [*votes, 1, 2, 12, 6, 2, -1, 4, 14, 2, 2, 3, *[0] * 5]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0 -1 1 -1.7", "0 -1 2 -1.7", "a feature's index is '2', and must be 0 to 1"),
        ("0 -1 1 -1.7", "0 -1 -1 -1.7", "a feature's index is '-1'"),
        ("0 -1 1 -1.7", "0 -2 1 -1.7", "a leaf's index is '-2'"),
        ("0 -1 1 -1.7", "0 1 0 0. -1 -2 1 -1.7", "not trees"),
        ("0.5 -0.25", "0.5 nan", "a vote is 'nan'"),
        ("0.5 -0.25", "0.5", "needs 2 values, and has 1"),
        ("4 10 4 10 2.", "4 10 5 10 2.", "leaves the 8 x 20 window"),
        ("2 12 6 2", "1 12 6 2", "leaves the 8 x 20 window"),
        ("2 12 6 2", "2 13 6 2", "leaves the 8 x 20 window"),
        ("2 2 3.", "2 2 3.5", "whole number"),
        ("<stageNum>2", "<stageNum>3", "<stages> has 2"),
        ("<maxWeakCount>2", "<maxWeakCount>1", "<weakClassifiers> has 2"),
        ("<width>8", "<width>65", "must be 3 to 64"),
        ("HAAR", "LBP", "must be HAAR"),
        ("</height>", "</width>", "not well-formed"),
    ],
)
def test_a_wrong_cascade_is_refused_with_its_line(tmp_path, old, new, cause):
    line = CASCADE[: CASCADE.index(old)].count("\n") + 1
    with pytest.raises(Failure, match=rf"c\.xml: line {line}: .*{re.escape(cause)}"):
        cascade_from(tmp_path, CASCADE.replace(old, new))


def test_a_cut_off_cascade_is_refused_with_its_line(tmp_path):
    for length in range(1, len(CASCADE) - 1, 29):
        line = CASCADE[:length].count("\n") + 1
        with pytest.raises(Failure, match=f"line {line}: the file is cut off"):
            cascade_from(tmp_path, CASCADE[:length])
