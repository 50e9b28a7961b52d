"""INPUT_HEADER, INPUT_COLUMNS and INPUT_LEVELS, through the commands."""

import numpy as np
import pytest
from PIL import Image

import sshd
from support import ANTLER, command, random_image, refusal, report
from sweeps import antler, records, sweep

YEARS = "2020,2021,2022\n1.5,2.5,3.5\n1.6,2.6,3.6\n9.1,9.2,9.3\n"


@pytest.fixture
def years(tmp_path):
    (tmp_path / "years.csv").write_text(YEARS)
    return {"app": "km", "args": "k=2", "harts": 2, "input": tmp_path / "years.csv"}


def test_12_bits_give_the_corners_of_8(tmp_path):
    pixels = random_image(40, 30)
    Image.fromarray(pixels).save(tmp_path / "8.png")
    Image.fromarray(pixels.astype(np.uint16) * 16).save(tmp_path / "12.png")
    eight, twelve = (report(app="fast", harts=2, input=tmp_path / f"{n}.png") for n in (8, 12))
    assert eight == twelve and eight["result"]["corners"] > 0
    dark = report(app="fast", harts=2, input=tmp_path / "12.png", input_levels="0:65535")
    assert dark["result"]["corners"] == 0 and dark["input_crc32"] != eight["input_crc32"]


@pytest.mark.full
def test_a_sweep_tells_the_choices_apart(tmp_path, years):
    sweep(tmp_path / "out", input_header="0,1", input_columns="1,3", **years)
    first = records(tmp_path / "out")
    assert [(r["params"]["points"], r["params"]["dims"]) for r in first] == [(4, 2), (3, 2)]
    sweep(tmp_path / "out", input_header="1", input_columns="1-", **years)
    assert [r["params"]["dims"] for r in records(tmp_path / "out")] == [3]


@pytest.mark.full
def test_a_host_makes_the_same_choices(tmp_path, years):
    choices = {"input_header": 0, "input_columns": "1,3"} | years
    with sshd.serving(tmp_path) as environment:
        sshd.script(tmp_path / "home/bin/antler", f'exec {ANTLER} "$@"')
        sweep(tmp_path / "out", env=environment, hosts="far", **choices)
    assert records(tmp_path / "out")[0]["input_crc32"] == report(**choices)["input_crc32"]


@pytest.mark.full
def test_an_image_holds_the_chosen_columns(tmp_path, years):
    done = antler(command("image", out=tmp_path, input_columns="3", **years))
    assert done.returncode == 0, done.stderr
    assert np.array([3.5, 3.6, 9.3]).tobytes() in (tmp_path / "antler.bin").read_bytes()


def test_wrong_choices(years):
    assert "INPUT_HEADER goes with INPUT" in refusal(app="km", input_header=0)
    assert "INPUT_LEVELS does not apply" in refusal(input_levels="0:1", **years)
    assert "as in 0:4095" in refusal(input_levels="0:nan", **years)
    assert "counted from 1" in refusal(input_columns="3-2", **years)
