"""Decides which lines of outlines are text, and what each glyph is."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

import cv2
import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from extractors.page import boxes, ocr
from extractors.page.model import UNKNOWN, Glyph, Shape
from extractors.page.ocr import Match
from extractors.page.outlined.blobs import Blob, Outline, contours
from extractors.page.outlined.lines import Line, Unit, find_lines, rotation
from extractors.page.outlined.spelling import caseless, to_glyphs
from extractors.page.paths import Bend

INK_HEIGHT = 32
MARGIN = 12
"""Pixels of a strip: the height of the line, and the blank before and after it."""
OVERSAMPLING = 4
SURE = 0.8
SURE_ALONE = 0.9
"""The recogniser's confidence in a glyph within a word, and in one that stands alone."""
MAJORITY = 0.7
"""Of the confidence in all readings of one outline, that must be for one character."""
LIKE_TEXT = (0.45, 1.6)
"""A doubtful line is text only if its height is within these factors of a sure one's."""
MAX_RECOGNISED = 4000
"""Glyphs of a page that are shown to the recogniser. The rest are known by their outlines, or unknown."""

_Key = tuple[Outline, ...]


class Recovered(Struct, frozen=True):
    glyphs: tuple[Glyph, ...] = ()
    shapes: frozenset[Shape] = frozenset()
    """Those that the glyphs were drawn with."""


def recover_outlined(blobs: Sequence[Blob], bends: Mapping[Shape, list[Bend]]) -> Recovered:
    if len({blob.outline for blob in blobs if blob.form == "letter"}) < 2:
        return Recovered()
    lines = find_lines(blobs)
    if not _could_be_text(lines):
        return Recovered()
    seen = _recognise(lines, bends)
    agreed = _agreed(seen)
    spelled = {line: _settled(line, seen.get(line), agreed) for line in lines}
    sure = [line for line in lines if _is_sure(spelled[line])]
    words = [line for line in sure if len(line.units) > 1]
    if not words and len({spelled[line][0].chars for line in sure}) < 3:
        return Recovered()
    heights = {round(boxes.extent(line.box, 1), 1) for line in words or sure}
    texts = [line for line in lines if _is_text(line, spelled[line], heights)]
    texts += _amid(texts, lines)
    return Recovered(
        tuple(glyph for n, line in enumerate(texts) for glyph in to_glyphs(line, spelled[line], -1 - n)),
        frozenset(
            shape for line in texts for unit in line.units for blob in unit.blobs for shape in blob.shapes
        ),
    )


def _amid(texts: Sequence[Line], lines: Sequence[Line]) -> list[Line]:
    """Doubtful lines that are painted next to a text and lie against it. It must not pass for whole without them."""
    sure, found = set(texts), []
    for pair in pairwise(lines):
        for text, other in (pair, pair[::-1]):
            height = boxes.extent(text.box, 1)
            alike = (
                text.angle == other.angle and text.units[0].blobs[0].color == other.units[0].blobs[0].color
            )
            near = (
                boxes.distance(text.box, other.box) < height / 2 and boxes.extent(other.box, 1) < 2 * height
            )
            if text in sure and other not in sure and alike and near and other not in found:
                found.append(other)
    return found


def _key(unit: Unit) -> _Key:
    return tuple(blob.outline for blob in unit.blobs)


def _letters(line: Line) -> set[_Key]:
    return {_key(unit) for unit in line.units if any(blob.form == "letter" for blob in unit.blobs)}


def _could_be_text(lines: Sequence[Line]) -> bool:
    """Spares the recogniser on a page with only a few odd shapes."""
    return any(len(_letters(line)) > 1 for line in lines) or len(set().union(*map(_letters, lines))) > 3


def _recognise(lines: Sequence[Line], bends: Mapping[Shape, list[Bend]]) -> dict[Line, list[Match]]:
    known: dict[tuple[_Key, ...], list[Match]] = {}
    seen, budget = {}, MAX_RECOGNISED
    for line in sorted(lines, key=lambda line: -len(_letters(line))):
        key = tuple(map(_key, line.units))
        if key not in known and budget > 0 and boxes.extent(line.box, 1) > 0:
            budget -= len(key) + 4
            scale = INK_HEIGHT / boxes.extent(line.box, 1)
            spans = [
                (MARGIN + (unit.box[0] - line.box[0]) * scale, MARGIN + (unit.box[2] - line.box[0]) * scale)
                for unit in line.units
            ]
            flat = spans[-1][1] > 4 * INK_HEIGHT * len(spans)
            known[key] = ocr.align([] if flat else ocr.recognise(_strip(line, scale, bends)), spans)
        if key in known:
            seen[line] = known[key]
    return seen


def _strip(line: Line, scale: float, bends: Mapping[Shape, list[Bend]]) -> NDArray[np.uint8]:
    """The line alone, upright and black on white."""
    width = 8 * round((boxes.extent(line.box, 0) * scale + 2 * MARGIN) / 8)
    large = np.full((ocr.HEIGHT * OVERSAMPLING, width * OVERSAMPLING), 255, np.uint8)
    turn, corner = rotation(line.angle), np.array([MARGIN, (ocr.HEIGHT - INK_HEIGHT) / 2])
    for blob in (blob for unit in line.units for blob in unit.blobs):
        rings = [
            ((ring @ turn - line.box[:2]) * scale + corner) * OVERSAMPLING
            for ring in contours(blob.shapes, bends)
        ]
        cv2.fillPoly(large, [ring.round().astype(np.int32) for ring in rings], (0,))
    return np.asarray(cv2.resize(large, (width, ocr.HEIGHT), interpolation=cv2.INTER_AREA), np.uint8)


def _agreed(seen: Mapping[Line, list[Match]]) -> dict[_Key, str]:
    """The character of each outline, by the vote of the words that it is in. It tells a lone 0 from an O."""
    votes: dict[_Key, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for line, matches in seen.items():
        for unit, match in zip(line.units, matches, strict=True):
            if len(matches) > 1 and match.confidence >= SURE:
                votes[_key(unit)][match.chars] += match.confidence
    return {key: _majority(tally) for key, tally in votes.items()}


def _majority(tally: Mapping[str, float]) -> str:
    best = max(tally, key=tally.__getitem__)
    support = sum(weight for chars, weight in tally.items() if caseless(chars) == caseless(best))
    return best if support >= MAJORITY * sum(tally.values()) else UNKNOWN


def _settled(line: Line, matches: list[Match] | None, agreed: Mapping[_Key, str]) -> list[Match]:
    settled = []
    for unit, match in zip(line.units, matches or [Match()] * len(line.units), strict=True):
        chars = agreed.get(_key(unit))
        if unit.blobs[0].form == "bar" and match.confidence >= SURE:
            # In a sans-serif font, l and I differ by less than outlines are told apart by.
            chars = match.chars
        elif chars is None:
            alone = len(line.units) == 1 and match.chars.isalnum() and match.confidence >= SURE_ALONE
            chars = match.chars if alone else UNKNOWN
        settled.append(replace(match, chars=chars))
    return settled


def _is_sure(matches: Sequence[Match]) -> bool:
    return sum(match.chars.isalnum() for match in matches) > len(matches) / 2


def _is_text(line: Line, matches: Sequence[Match], heights: set[float]) -> bool:
    if (
        len(line.units) > 2
        and len({_key(unit) for unit in line.units}) == 1
        and not matches[0].chars.isdigit()
    ):
        return False
    if len(_letters(line)) > 1 and _is_sure(matches):
        return True
    height = boxes.extent(line.box, 1)
    like_text = any(LIKE_TEXT[0] * other <= height <= LIKE_TEXT[1] * other for other in heights)
    return like_text and (len(_letters(line)) > 2 or any(match.chars.isalnum() for match in matches))
