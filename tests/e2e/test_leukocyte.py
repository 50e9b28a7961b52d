"""Finding and tracking cells, against where they were drawn."""

import numpy as np
import pytest

from support import on_every_chip, random_image, report, run, tracks


def drawn(centres, radii, width, height):
    """Dark discs with soft rims, in noise. `centres` are by frame and cell."""
    y, x = np.indices((height, width))
    video = 150.0 + random_image(width, len(centres) * height).reshape(-1, height, width) // 24
    for frame, cells in zip(video, centres, strict=True):
        for (cx, cy), radius in zip(cells, radii, strict=True):
            frame -= 40 * (1 + np.tanh(radius - np.hypot(x - cx, y - cy)))
    return video.astype(np.uint8)


@pytest.mark.parametrize(
    ("flow", "step", "machine"),
    [
        ("left", (-4, 0.5), {"harts": 7, "clusters": 3, "isolate": 1}),
        ("down", (0.5, 4), {"harts": 2, "scratch": "56K"}),
        pytest.param("right", (5, -1), {"harts": 5, "io_harts": 2}, marks=pytest.mark.full),
        pytest.param("up", (0, -3), {"harts": 20, "timing": "native"}, marks=pytest.mark.full),
    ],
)
def test_users_frames(tmp_path, flow, step, machine):
    radii = np.array([9, 15])
    centres = np.array([(19.3, 18), (57, 24.6)]) + np.arange(3)[:, None, None] * np.array(step)
    video = drawn(centres, radii, 87, 51)
    boxes = tracks(tmp_path, video, app="leukocyte", args=f"flow={flow}", **machine)
    assert boxes.shape == (3, 2, 4)
    errors = boxes[..., :2] + (boxes[..., 2:] - 1) / 2 - centres
    assert np.linalg.norm(errors, axis=-1).max() <= 2
    assert abs((boxes[..., 2:] - 1) / 2 - radii[:, None]).max() <= 2


def test_planted_cells():
    got = report(app="leukocyte", class_="test", args="width=71 cells=2 frames=3", harts=3)[
        "result"
    ]
    assert got["cells"] == got["planted"] == 2 and got["worst_error"] <= 2


def test_a_frame_of_one_pixel():
    assert report(app="leukocyte", args="width=1 height=1", harts=2)["result"]["cells"] == 0


@pytest.mark.full
def test_noise_taken_for_cells_is_still_checked(tmp_path):
    """Snakes at the frame's edges, with nothing to follow."""
    video = random_image(45, 4 * 37).reshape(4, 37, 45)
    boxes = tracks(tmp_path, video, app="leukocyte", args="threshold=0.01", harts=4)
    assert boxes.shape[1] >= 3


@pytest.mark.full
def test_too_little_scratch():
    done = run(app="leukocyte", class_="test", harts=2, scratch="20K")
    assert done.returncode == 0 and "is in DRAM, which is slower" in done.stderr


@pytest.mark.full
def test_every_chip():
    cycles = on_every_chip("leukocyte")
    print(cycles)
    assert cycles[1] / cycles[64] >= 48
