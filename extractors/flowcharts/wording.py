"""Joins runs of text into blocks, and spells them in reading order."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from math import cos, dist, radians, sin

import shapely
from msgspec import Struct
from shapely import Polygon

from extractors.flowcharts.plane import clusters, moved, offset
from extractors.page import Point, Text, boxes
from extractors.page.model import UNKNOWN
from extractors.page.runs import DIGIT_HEIGHT

SAME_LINE = 0.55
"""Ems. Runs that are nearer than this across their direction share a line."""
LINE_STEP = 1.55
"""Ems. Lines that are farther apart belong to separate blocks."""
PIECE_GAP = 0.5
"""Ems between two runs of one line."""
ALIGNED = 0.5
"""Ems between the starts, middles or ends of the lines of a block."""
SPACE = 0.16
"""Ems. A narrower gap between two runs lies within a word."""
INTRUDING = 0.7
"""Ems. A run that is nearer than this to a line is a part of it."""
SCRIPT_SIZE, SCRIPT_SHIFT = 0.92, 0.15
"""A raised or lowered run is usually this much smaller than its line, and is this many ems off it."""

_BROKEN_WORD = re.compile(r"(?<=\w)-\n")
_GARBLED = re.compile(r"[(\[][_^]|(?<!\w)\. ?[_^]|[_^][.=]|[-+][_^]\d|[a-z]\}[a-z]|\([^)\]]*$")
"""Piled glyphs, such as upright dots, come out as scripts, and a sign may fall out of its script.
A script on an opening bracket or a dot, or a word that goes on after a script, had its letters put on two levels.
A bracket left open shows a text cut or out of order."""


class Block(Struct, frozen=True, eq=False):
    texts: tuple[Text, ...]
    area: Polygon

    @property
    def order(self) -> int:
        return min(text.order for text in self.texts)


def _direction(text: Text) -> Point:
    return cos(radians(text.angle)), -sin(radians(text.angle))


def area_of(text: Text) -> Polygon:
    """Follows a sloping text, as its box does not."""
    dx, dy = _direction(text)
    half = DIGIT_HEIGHT * text.size / 2
    corners = ((text.start, half), (text.end, half), (text.end, -half), (text.start, -half))
    return Polygon([moved(point, (-dy, dx), side) for point, side in corners])


def _belong_together(a: Text, b: Text) -> bool:
    if a.angle != b.angle:
        return False
    em, direction = max(a.size, b.size), _direction(a)
    start, down = offset(a.start, direction, b.start)
    end, length = offset(a.end, direction, b.end)[0], offset(a.start, direction, a.end)[0]
    if abs(down) <= SAME_LINE * em:
        return max(start - length, -length - end) <= PIECE_GAP * em
    return abs(down) <= LINE_STEP * em and min(abs(start), abs(end), abs(start + end) / 2) <= ALIGNED * em


def _block(texts: Sequence[Text]) -> Block:
    area = area_of(texts[0]) if len(texts) == 1 else shapely.box(*boxes.union(text.box for text in texts))
    return Block(tuple(texts), area)


def blocks_of(texts: Sequence[Text], breaks: Sequence[int] = ()) -> list[Block]:
    """Texts stay apart if one of the sorted painting orders in `breaks` lies between them."""
    links = [
        (i, j)
        for i, a in enumerate(texts)
        for j, b in enumerate(texts[:i])
        if boxes.meets(a.box, b.box, max(a.size, b.size)) and _belong_together(a, b)
        if bisect(breaks, a.order) == bisect(breaks, b.order)
    ]
    return [_block([texts[index] for index in found]) for found in clusters(len(texts), links)]


def _base_of(text: Text, texts: Sequence[Text]) -> Text | None:
    """The run that a raised or lowered one follows."""
    for base in texts:
        gap, down = offset(base.end, _direction(base), text.start)
        if text.size < SCRIPT_SIZE * base.size and abs(gap) <= SPACE * base.size and abs(down) <= text.size:
            return base
    return None


def _scripts_of(base: Text, scripts: dict[Text, Text]) -> list[Text]:
    own = [text for text, other in scripts.items() if other is base]
    return own + [text for script in own for text in _scripts_of(script, scripts)]


def is_spellable(texts: Sequence[Text]) -> bool:
    """False if a character is unknown or piled on another, or a run is set into the middle of another."""
    if any(UNKNOWN in text.text or any(_intrudes(text, other) for other in texts) for text in texts):
        return False
    spelled = spell(texts)
    return bool(spelled.strip()) and not _GARBLED.search(spelled)


def is_filler(texts: Sequence[Text]) -> bool:
    """Dots and question marks stand in for what is not shown, and name nothing."""
    return bool(texts) and not spell(texts).strip(" .·…⋯⋮?")


def is_one_size(texts: Sequence[Text]) -> bool:
    """Scripts aside. Without a box around them, lines of two sizes may be two texts."""
    sizes = [text.size for text in texts if not _base_of(text, texts)]
    return min(sizes) >= SCRIPT_SIZE * max(sizes)


def _intrudes(text: Text, run: Text) -> bool:
    if text.size > run.size or text.angle != run.angle:
        return False
    along, down = offset(run.start, _direction(run), text.start)
    # A subscript and a superscript of one size start together.
    first = 0 if text.size < SCRIPT_SIZE * run.size else SPACE * run.size
    return abs(down) < INTRUDING * run.size and first < along < dist(run.start, run.end) - SPACE * run.size


def spell(texts: Sequence[Text]) -> str:
    if not texts:
        return ""
    main = max(texts, key=lambda text: len(text.text))
    origin, direction = main.start, _direction(main)
    lines: list[list[Text]] = []
    scripts = {text: base for text in texts if (base := _base_of(text, texts))}
    level = 0.0
    for text in sorted(texts, key=lambda text: offset(origin, direction, text.start)[1]):
        if text in scripts:
            continue
        down = offset(origin, direction, text.start)[1]
        if not lines or down - level > SAME_LINE * max(text.size, lines[-1][-1].size):
            lines.append([])
        lines[-1] += [*_scripts_of(text, scripts), text]
        level = down
    spelled = "\n".join(
        _spell_line(sorted(line, key=lambda text: offset(origin, direction, text.start)[0])) for line in lines
    )
    return _BROKEN_WORD.sub("-", spelled).replace("\n", " ")


def _spell_line(line: list[Text]) -> str:
    spelled, base = line[0].text, line[0]
    for last, text in pairwise(line):
        gap = offset(last.end, _direction(last), text.start)[0]
        down = offset(base.end, _direction(base), text.start)[1]
        if gap > SPACE * base.size:
            spelled, base = f"{spelled} {text.text}", text
        elif text.size <= base.size and abs(down) > SCRIPT_SHIFT * base.size:
            spelled += ("_" if down > 0 else "^") + text.text
        else:
            spelled, base = spelled + text.text, text
    return spelled
