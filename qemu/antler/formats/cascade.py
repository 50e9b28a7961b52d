"""OpenCV's cascades of Haar stumps, in the whole numbers of apps/pacha/pedestrian/cascade.h.

Run as a program, it prints a cascade as C. The firmware's build does that, so it uses nothing
beyond Python's own library.
"""

import dataclasses
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from antler.formats.text import LineError, shown
from antler.plurals import counted

MAX_SIDE = 64
MAX_STAGES = 250
MAX_WEIGHT = 127
THRESHOLD_ONE, MAX_THRESHOLD = 1 << 24, 127
VOTE_ONE, MAX_VOTES = 1 << 20, 2000
STAGE_SLACK = 1e-5  # OpenCV's, for a stage's threshold is the very sum of some window's votes


class Cascade(NamedTuple):
    width: int
    height: int
    stages: list[list[int]]
    stumps: list[list[int]]


class _Word(NamedTuple):
    line: int
    text: str

    def real(self, what: str, low: float, high: float) -> float:
        try:
            if low <= (value := float(self.text)) <= high:
                return value
        except ValueError:
            pass
        raise LineError(self.line, f"{what} is {shown(self.text)}, and must be {low} to {high}")

    def whole(self, what: str, low: int, high: int) -> int:
        if not (value := self.real(what, low, high)).is_integer():
            raise LineError(self.line, f"{what} is {shown(self.text)}, and must be a whole number")
        return int(value)


@dataclasses.dataclass
class _Element:
    tag: str
    line: int
    text: str = ""
    children: list["_Element"] = dataclasses.field(default_factory=list)

    def all(self, tag: str) -> list["_Element"]:
        return [child for child in self.children if child.tag == tag]

    def __getitem__(self, tag: str) -> "_Element":
        if len(found := self.all(tag)) != 1:
            raise LineError(self.line, f"<{self.tag}> needs one <{tag}>, and has {len(found)}")
        return found[0]

    def words(self, count: int, advice: str = "") -> list[_Word]:
        lines = enumerate(self.text.split("\n"), self.line)
        words = [_Word(number, word) for number, line in lines for word in line.split()]
        if len(words) != count:
            cause = f"<{self.tag}> needs {counted(count, 'value')}, and has {len(words)}"
            raise LineError(words[0].line if words else self.line, cause + advice)
        return words

    def word(self, tag: str) -> _Word:
        return self[tag].words(1)[0]

    def listed(self, tag: str, count_tag: str, high: int) -> list["_Element"]:
        """The items of a list, which must be as many as another element says."""
        items, count = self[tag].children, self.word(count_tag)
        if count.whole(f"<{count_tag}>", 1, high) != len(items):
            raise LineError(
                count.line, f"<{count_tag}> is {count.text}, and <{tag}> has {len(items)}"
            )
        return items


def _xml(pieces: Iterable[str]) -> _Element:
    parser = expat.ParserCreate()
    open_elements = [_Element("", 1)]

    def start(tag: str, _: object) -> None:
        open_elements[-1].children.append(element := _Element(tag, parser.CurrentLineNumber))
        open_elements.append(element)

    def add_text(piece: str) -> None:
        open_elements[-1].text += piece

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = add_text
    parser.CommentHandler = lambda comment: add_text("\n" * comment.count("\n"))
    cause = "it is not well-formed XML"
    try:
        for piece in pieces:
            parser.Parse(piece, False)
        cause = "the file is cut off"
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise LineError(error.lineno, f"{cause} ({expat.ErrorString(error.code)})") from None
    return open_elements[0].children[0]


def _feature(feature: _Element, width: int, height: int) -> list[int]:
    tilted = feature.word("tilted").whole("<tilted>", 0, 1) if feature.all("tilted") else 0
    rectangles = feature["rects"].children
    if not 1 <= len(rectangles) <= 3:
        raise LineError(feature["rects"].line, f"<rects> needs 1 to 3, and has {len(rectangles)}")
    row = [tilted]
    for rectangle in rectangles:
        *sides, weight = rectangle.words(5)
        x, y, w, h = (side.whole("a rectangle's place or side", 0, MAX_SIDE) for side in sides)
        if x < h * tilted or x + w > width or y + h + w * tilted > height:
            raise LineError(weight.line, f"the rectangle leaves the {width} x {height} window")
        row += x, y, w, h, weight.whole("a weight", -MAX_WEIGHT, MAX_WEIGHT)
    return row + [0] * 5 * (3 - len(rectangles))


def _stump(stump: _Element, features: list[list[int]]) -> list[int]:
    *leaves, feature, threshold = stump["internalNodes"].words(
        4, ": only stumps are read, not trees"
    )
    order = [-leaf.whole("a leaf's index", -1, 0) for leaf in leaves]
    votes = [vote.real("a vote", -MAX_VOTES, MAX_VOTES) for vote in stump["leafValues"].words(2)]
    return [
        round(threshold.real("a threshold", -MAX_THRESHOLD, MAX_THRESHOLD) * THRESHOLD_ONE),
        *(round(votes[leaf] * VOTE_ONE) for leaf in order),
        *features[feature.whole("a feature's index", 0, len(features) - 1)],
    ]


def parse(pieces: Iterable[str]) -> Cascade:
    storage = _xml(pieces)
    if storage.tag != "opencv_storage" or not storage.children:
        raise LineError(storage.line, "it is not a cascade of OpenCV's")
    top = storage.children[0]
    if top.all("size"):
        raise LineError(top.line, "the cascade is in OpenCV 1's format, which is not read")
    for tag, wanted in (("stageType", "BOOST"), ("featureType", "HAAR")):
        if (word := top.word(tag)).text != wanted:
            raise LineError(word.line, f"<{tag}> is {shown(word.text)}, and must be {wanted}")
    width, height = (top.word(s).whole(f"<{s}>", 3, MAX_SIDE) for s in ("width", "height"))
    if not (features := [_feature(each, width, height) for each in top["features"].children]):
        raise LineError(top["features"].line, "<features> is empty")

    cascade = Cascade(width, height, [], [])
    for stage in top.listed("stages", "stageNum", MAX_STAGES):
        listed = stage.listed("weakClassifiers", "maxWeakCount", 100_000)
        stumps = [_stump(stump, features) for stump in listed]
        if sum(max(map(abs, stump[1:3])) for stump in stumps) > MAX_VOTES * VOTE_ONE:
            raise LineError(stage.line, f"the stage's votes can add up to more than {MAX_VOTES}")
        threshold = stage.word("stageThreshold").real("a threshold", -MAX_VOTES, MAX_VOTES)
        cascade.stages.append([len(stumps), round((threshold - STAGE_SLACK) * VOTE_ONE)])
        cascade.stumps.extend(stumps)
    return cascade


def _braced(items: list[int] | list[str]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def _as_c(cascade: Cascade) -> str:
    stumps = [
        _braced([*map(str, row[:4]), _braced([_braced(row[i : i + 5]) for i in (4, 9, 14)])])
        for row in cascade.stumps
    ]
    stages = [_braced(stage) for stage in cascade.stages]
    sizes = f"{cascade.width}, {cascade.height}, {len(stages)}, {len(stumps)}"
    return (
        f"static const struct cascade_stage stages[] = {_braced(stages)};\n"
        f"static const struct cascade_stump stumps[] = {_braced(stumps)};\n"
        f"#define FULLBODY (struct cascade){{{sizes}, stages, stumps}}"
    )


if __name__ == "__main__":
    try:
        print(_as_c(parse([Path(sys.argv[1]).read_text("utf-8")])))
    except (ValueError, OSError) as failure:
        sys.exit(f"antler: {sys.argv[1]}: {failure}; pedestrian is built without it")
