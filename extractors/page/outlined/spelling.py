"""Checks recognised characters against the geometry of their outlines, and places them as glyphs.

Lengths are in ems of the line.
"""

from collections.abc import Sequence
from statistics import median

import numpy as np
from msgspec import Struct

from extractors.page import boxes
from extractors.page.model import UNKNOWN, Glyph
from extractors.page.ocr import Match
from extractors.page.outlined.lines import Line, Unit, rotation
from extractors.page.runs import DIGIT_HEIGHT

X_HEIGHT = 0.51
SCRIPT_SHIFT = (-0.09, 0.18)
"""A letter whose foot is lower or higher than this is a subscript or a superscript."""
SCRIPT_SIZE = 0.7
RAISED_SIGN = 0.46
"""A sign whose middle is higher than this belongs to a superscript."""
SPACE = (0.13, 0.42)
"""Between inks. A narrower gap is no space, a wider one is, and between them the recogniser decides."""
BEARING = 0.05
"""The usual blank on each side of a glyph."""
DASH = 0.17
DOT = 0.22
"""The greatest thickness of a dash, and the greatest side of a full stop."""

CAPITAL = (0.58, 0.655)
"""A letter that is lower than this is small, and one that is higher is a capital."""
NARROW = 0.76
"""Width over height, that separates a zero from an o outside a word."""
OVERSHOOT = 0.02
"""A v is no higher than the small letters beside it by this much, and the sign for "or" is."""

_TALL = frozenset("ABCDEFGHIKLMNOPRSTUVWXYZbdhikl0123456789")
_SHORT = frozenset("acemnorsuvwxz")
_ON_BASELINE = _TALL | _SHORT | {"t"}
_HANGING = frozenset("gpqy")
_ONLY_SIZE_TELLS = frozenset("cosuvwxzCOSUVWXZ")


class Metrics(Struct, frozen=True):
    baseline: float
    em: float


def caseless(char: str) -> str:
    """One spelling for the letters whose case only their size tells."""
    return char.lower() if char in _ONLY_SIZE_TELLS else char


def _metrics(line: Line, chars: Sequence[str]) -> Metrics:
    standing = [
        (unit.box, char) for unit, char in zip(line.units, chars, strict=True) if char in _ON_BASELINE
    ]
    if not standing:
        return Metrics(line.box[3], boxes.extent(line.box, 1) / DIGIT_HEIGHT)

    def em(box: tuple[float, float, float, float], char: str) -> float:
        return boxes.extent(box, 1) / (X_HEIGHT if char in _SHORT else DIGIT_HEIGHT)

    # The first letter is no script, so the line's baseline is its foot.
    foot, reach = standing[0][0][3], -SCRIPT_SHIFT[0] * em(*standing[0])
    level = [(box, char) for box, char in standing if abs(box[3] - foot) <= reach]
    clear = [(box, char) for box, char in level if char not in _ONLY_SIZE_TELLS]
    sized = [(box, char) for box, char in clear if char in _TALL] or clear or level
    first = line.units[0].box
    if chars[0] not in _ON_BASELINE and chars[0].isalpha() and standing[0][0] == line.units[1].box:
        # As in μ^2 or y_i, where the only standing letters may be the script.
        hanging = chars[0] in _HANGING or chars[0] in "μρηγχ"
        top = first[1] + (X_HEIGHT / 0.72 if hanging else 1) * boxes.extent(first, 1)
        own = Metrics(top, boxes.extent(first, 1) / 0.72)
        if own.em > 1.25 * median(em(*one) for one in sized) and chars[0] not in "fjJQ":
            return own
    return Metrics(median(box[3] for box, _ in level), median(em(*one) for one in sized))


def _by_geometry(unit: Unit, char: str, metrics: Metrics, *, alone: bool) -> str:
    """Dashes and full stops are known by shape and place, since a recogniser drops them and numbers need them."""
    width, height = (boxes.extent(unit.box, d) / metrics.em for d in (0, 1))
    rise = (metrics.baseline - boxes.centre(unit.box)[1]) / metrics.em
    if len(unit.blobs) == 1 and unit.blobs[0].form != "letter":
        if height < DASH and width > 1.7 * height:
            return "-" if rise > 0.1 else "_" if rise < 0 else UNKNOWN
        if max(width, height) < DOT and height < 1.4 * width:
            return "." if rise < 0.15 else "·" if rise < RAISED_SIGN else UNKNOWN
    if char in ("-", ".", "_") or (char.isalnum() and height < DOT):
        return UNKNOWN
    if char == "e" and len(unit.blobs[0].shapes) > 2:
        # With two holes it is more likely a θ.
        return UNKNOWN
    if char in ("o", "O") and width < NARROW * height:
        return "0" if alone else UNKNOWN if char == "o" and height > CAPITAL[1] else char
    if char in _ONLY_SIZE_TELLS and abs(unit.box[3] - metrics.baseline) < -SCRIPT_SHIFT[0] * metrics.em:
        return char.upper() if height > CAPITAL[1] else char.lower() if height < CAPITAL[0] else char
    return char


def _without_false_vees(units: Sequence[Unit], chars: Sequence[str], metrics: Metrics) -> list[str]:
    pairs = list(zip(units, chars, strict=True))
    tops = [
        unit.box[1]
        for unit, char in pairs
        if char in _SHORT | _HANGING and char != "v" and _script_foot(unit, char, metrics) is None
    ]
    limit = min(tops, default=-np.inf) - OVERSHOOT * metrics.em
    return [
        UNKNOWN if char == "v" and unit.box[1] < limit and _script_foot(unit, char, metrics) is None else char
        for unit, char in pairs
    ]


def _script_foot(unit: Unit, char: str, metrics: Metrics) -> float | None:
    """The baseline of a raised or lowered glyph."""
    rise = (metrics.baseline - unit.box[3]) / metrics.em
    middle = (metrics.baseline - boxes.centre(unit.box)[1]) / metrics.em
    if char in ("-", "+", "·"):
        return metrics.baseline - 0.4 * metrics.em if middle > RAISED_SIGN else None
    if char.isalnum() and rise > SCRIPT_SHIFT[1]:
        return metrics.baseline - 0.4 * metrics.em
    hangs = char in _HANGING or char == "j"
    if (char in _ON_BASELINE and rise < SCRIPT_SHIFT[0]) or (hangs and rise < -0.29):
        return metrics.baseline + 0.2 * metrics.em
    return None


def to_glyphs(line: Line, matches: Sequence[Match], block: int) -> list[Glyph]:
    """`matches` has `UNKNOWN` for each glyph that is in doubt."""
    metrics = _metrics(line, [match.chars for match in matches])
    em, back = metrics.em, rotation(line.angle).T
    pairs = list(zip(line.units, (match.chars for match in matches), strict=True))
    feet = [None, *(_script_foot(unit, char, metrics) for unit, char in pairs[1:])]
    worded = {
        foot for foot, (_, char) in zip(feet, pairs, strict=True) if char.isalpha() and char not in "oO"
    }
    chars = [
        _by_geometry(unit, char, metrics, alone=foot not in worded)
        for (unit, char), foot in zip(pairs, feet, strict=True)
    ]
    chars = _without_false_vees(line.units, chars, metrics)
    glyphs = []
    for index, (unit, char) in enumerate(zip(line.units, chars, strict=True)):
        start, end = unit.box[0] - BEARING * em, unit.box[2] + BEARING * em
        if index + 1 < len(chars):
            following = line.units[index + 1].box[0]
            gap = (following - unit.box[2]) / em
            widest = SPACE[1] + (0.1 if "1" in (char, chars[index + 1]) else 0)
            spaced = gap > widest or (gap > SPACE[0] and matches[index + 1].after_space)
            end = min(end, following - 0.32 * em) if spaced else following - BEARING * em
        foot = _script_foot(unit, char, metrics) if index else None
        if not char.isalnum() and 0 < index < len(chars) - 1 and feet[index - 1] == feet[index + 1]:
            foot = feet[index - 1] or foot
        x, y = (np.array([start, metrics.baseline if foot is None else foot]) @ back).tolist()
        size, shape = em if foot is None else SCRIPT_SIZE * em, unit.blobs[0].shapes[0]
        advance = max(end - start, 0)
        glyphs.append(
            Glyph(
                shape.order, char, (x, y), line.angle, size, advance, unit.blobs[0].color, shape.clip, block
            )
        )
    return glyphs
