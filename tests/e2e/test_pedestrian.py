"""Pedestrian detection against NumPy and OpenCV."""

from pathlib import Path

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from support import ROOT, random_image, refusal, report, run, saved_frames

CASCADE = ROOT / "tests/data/cascade.xml"
CASCADES = Path("/usr/share/opencv4/haarcascades")
VTEST = "/usr/share/doc/opencv-doc/examples/data/vtest.avi"


def without_times(result):
    return {name: value for name, value in result.items() if not name.endswith("_cycles")}


def detect(folder, video, cascade=None, **options):
    """The boxes in each frame."""
    names = saved_frames(folder, video) + (f",{cascade}" if cascade else "")
    result = report(app="pedestrian", input=names, **options)["result"]
    boxes = iter(result["boxes"])
    return [[next(boxes) for _ in range(count)] for count in result["boxes_by_frame"]]


def hits_of_our_cascade(frame):
    """At scale 1, with each feature as a mask. A wedge is as OpenCV's manual defines it."""
    y, x = np.indices((20, 8))

    def wedge(tip_x, tip_y):
        return 1 * (abs(x - tip_x + 1) <= tip_y - y - 1)

    def tilted(x, y, w, h):
        return wedge(x, y) - wedge(x - h, y + h) - wedge(x + w, y + w) + wedge(x + w - h, y + w + h)

    windows = sliding_window_view(frame, (20, 8))[::2, ::2].astype(int)
    deviation = windows[..., 1:-1, 1:-1].std(axis=(2, 3))
    masks = np.where((x < 4) == (y < 10), 1, -1), 3 * tilted(4, 14, 2, 2) - tilted(2, 12, 6, 2)
    first, second = ((windows * mask).sum(axis=(2, 3)) for mask in masks)
    norm = 6 * 18 * deviation
    hits = (deviation > 10) & (first >= 0.031 * norm) & (second < -0.017 * norm)
    return [[2 * x, 2 * y, 8, 20] for y, x in np.argwhere(hits).tolist()]


@pytest.mark.parametrize(
    "machine", [{"harts": 7, "clusters": 3, "isolate": 1}, {"harts": 2, "scratch": "160K"}]
)
def test_a_users_cascade_and_frames(tmp_path, machine):
    """Four tiles. In the second frame some windows are flat."""
    video = [random_image(137, 85, seed) // np.uint8(seed) for seed in (1, 7)]
    got = detect(tmp_path, video, CASCADE, args="scale_step=4 neighbours=0", **machine)
    unscaled = [[box for box in boxes if box[2] == 8] for boxes in got]
    assert unscaled == [hits_of_our_cascade(frame) for frame in video] and all(unscaled)


def test_the_generated_figure_is_boxed(tmp_path):
    got = report(app="pedestrian", class_="test", harts=5, output=tmp_path / "out.png")
    ((x, y, width, height),) = got["result"]["boxes"]
    assert abs(x + width / 2 - 16) <= 2 and abs(y + height / 2 - 32) <= 2 and height >= 48
    assert Image.open(tmp_path / "out.png").getpixel((x, y)) == (255, 0, 0)


def test_a_frame_smaller_than_a_window(tmp_path):
    assert detect(tmp_path, [random_image(13, 40)], harts=3) == [[]]


def test_a_refusal_names_the_cascade_and_the_line(tmp_path):
    Image.fromarray(random_image(20, 30)).save(tmp_path / "a.png")
    (tmp_path / "c.xml").write_text(CASCADE.read_text().replace("0 -1 1 ", "0 -1 2 "))
    said = refusal(app="pedestrian", input="a.png,c.xml", cwd=tmp_path)
    assert "c.xml: line 24: a feature's index" in said


@pytest.mark.full
def test_limits(tmp_path):
    assert "raise SCRATCH" in run(app="pedestrian", class_="test", harts=2, scratch="24K").stderr
    Image.fromarray(random_image(640, 480)).save(tmp_path / "a.png")
    assert "8192 windows" in refusal(app="pedestrian", input=f"{tmp_path}/a.png,{CASCADE}", harts=2)


@pytest.mark.full
def test_little_scratch_changes_nothing():
    job = {"app": "pedestrian", "args": "width=170 height=165", "harts": 8}
    ample, little = (report(scratch=size, **job)["result"] for size in ("2M", "256K"))
    assert without_times(ample) == without_times(little) and ample["boxes"]


def vtest(count):
    import cv2

    capture = cv2.VideoCapture(VTEST)
    frames = [cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2GRAY) for _ in range(50 * count - 49)]
    return frames[::50]


def opencv_boxes(frame, name="fullbody", neighbours=3):
    import cv2

    classifier = cv2.CascadeClassifier(str(CASCADES / f"haarcascade_{name}.xml"))
    return [box.tolist() for box in classifier.detectMultiScale(frame, 1.1, neighbours)]


def overlap(a, b):
    """Intersection over union."""
    sides = (min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
    shared = np.prod([max(side, 0) for side in sides])
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)


@pytest.mark.full
def test_real_frames_against_opencv(tmp_path):
    video = vtest(8)
    ours = detect(tmp_path, video, harts=2, timing="native")
    theirs = [opencv_boxes(frame) for frame in video]
    for these, those in ((ours, theirs), (theirs, ours)):
        best = [
            max((overlap(box, other) for other in others), default=0)
            for boxes, others in zip(these, those, strict=True)
            for box in boxes
        ]
        print(len(best), "boxes; with a partner:", sum(b >= 0.7 for b in best), "least", min(best))
        assert len(best) >= 16 and np.mean(np.array(best) >= 0.7) >= 0.9


@pytest.mark.full
@pytest.mark.parametrize("name", ["fullbody", "lowerbody"])
def test_within_a_tile_every_hit_is_opencvs(tmp_path, name):
    frame = vtest(1)[0][130:340, 200:340].copy()
    cascade = CASCADES / f"haarcascade_{name}.xml"
    (ours,) = detect(tmp_path, [frame], cascade, harts=4, args="neighbours=0")
    assert ours and sorted(ours) == sorted(opencv_boxes(frame, name, 0))


@pytest.mark.full
def test_every_chip():
    got = {harts: report(app="pedestrian", harts=harts)["result"] for harts in (1, 5, 64, 256)}
    print(
        {harts: [each[name] for name in each if "_cycles" in name] for harts, each in got.items()}
    )
    assert all(without_times(each) == without_times(got[1]) for each in got.values())
    plots = sorted(((x + w // 2) // 160, (y + h // 2) // 160) for x, y, w, h in got[1]["boxes"])
    assert plots == [(x, y) for x in range(4) for y in range(3)]
    assert got[1]["classify_cycles"] / got[64]["classify_cycles"] >= 52
