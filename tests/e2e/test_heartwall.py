"""Tracking by correlation, against NumPy and against planted motion."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from support import on_every_chip, random_image, refusal, report, tracks


def tracked(video, x, y, side, reach):
    """The corners of one point's template, in floating point."""
    corners = [(x, y)]
    template = video[0, y : y + side, x : x + side].astype(float)
    for number, frame in enumerate(video[1:], 1):
        left, top = max(x - reach, 0), max(y - reach, 0)
        window = frame[top : y + side + reach, left : x + side + reach].astype(float)
        patches = sliding_window_view(window, (side, side))
        centred = patches - patches.mean(axis=(2, 3), keepdims=True)
        scores = (centred * template).sum(axis=(2, 3)) / patches.std(axis=(2, 3))
        dy, dx = np.unravel_index(scores.argmax(), scores.shape)
        x, y = left + dx, top + dy
        corners.append((x, y))
        if number % 10 == 0:
            template = 0.87 * template + 0.13 * patches[dy, dx]
    return corners


@pytest.mark.parametrize(
    ("side", "window", "machine"),
    [(9, 15, {"harts": 7, "clusters": 3, "isolate": 1}), (5, 41, {"harts": 2, "scratch": "20K"})],
)
def test_users_frames_against_numpy(tmp_path, side, window, machine):
    """In noise any error changes the best match, and the points wander to the frame's edges."""
    video = random_image(47, 13 * 33).reshape(13, 33, 47)
    args = f"points=5 template={side} window={window} radius=0.5"
    boxes = tracks(tmp_path, video, app="heartwall", args=args, **machine)
    assert boxes.shape == (13, 5, 4) and (boxes[..., 2:] == side).all()
    for corners in boxes[..., :2].swapaxes(0, 1):
        assert np.array_equal(corners, tracked(video, *corners[0], side, (window - side) // 2))


def test_points_stay_put_in_flat_frames(tmp_path):
    video = np.full((2, 60, 70), 255, np.uint8)
    first, second = tracks(tmp_path, video, app="heartwall", args="points=2", harts=3)
    assert np.array_equal(first, second)


def test_planted_motion_through_a_beat():
    args = "width=120 height=100 frames=22 points=3"
    assert report(app="heartwall", class_="test", args=args, harts=2)["result"]["worst_error"] <= 2


@pytest.mark.parametrize(("args", "cause"), [("window=50", "odd"), ("width=50", "fit in a frame")])
def test_refusals(args, cause):
    assert cause in refusal(app="heartwall", args=args)


@pytest.mark.full
def test_every_chip():
    cycles = on_every_chip("heartwall")
    print(cycles)
    assert cycles[1] / cycles[64] >= 24
