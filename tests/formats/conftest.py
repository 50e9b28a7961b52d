import importlib

import pytest


@pytest.fixture
def read(tmp_path):
    """read("points", content) is the array of a file with that text, or those bytes."""

    def reading(kind, content, name="my data.txt", **options):
        file = tmp_path / name
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        (array,) = importlib.import_module(f"antler.formats.{kind}").read(file, **options)
        return array

    return reading


@pytest.fixture
def refusal(read):
    def refusing(*arguments, **options):
        with pytest.raises(ValueError) as caught:
            read(*arguments, **options)
        return str(caught.value)

    return refusing
