"""Finds the characters of glyphs whose font does not name them, by recognising their lines in the picture."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import cv2
import numpy as np
import pypdfium2 as pdfium
from msgspec.structs import replace
from numpy.typing import NDArray

from extractors.page import boxes, ocr
from extractors.page.inline import OUTLINE_FONT
from extractors.page.model import UNKNOWN, Glyph, GlyphId
from extractors.page.ocr import Match
from extractors.page.outlined.lines import rotation
from extractors.page.runs import lines_of

EM = 34
BASELINE = 34
MARGIN = 12
"""Pixels of a strip."""
SURE = 0.9
"""The recogniser's confidence. Strokes and fills behind the text lower it."""
AGREEMENT = 0.8
"""Of a line's known letters, that the recogniser must get right to be believed about the others."""
WITNESSES = 2
"""Lines that are recognised for one glyph."""
MAX_LINES = 150
MAX_LINE = 200
"""Glyphs."""
MIN_SIZE = 1.0
"""Points."""
WORD = 3
_LIKE_GREEK = frozenset("aenoptuvwyBE")
"""The recogniser gives these for Greek letters too, so it is believed about them only within a word."""
_RENUMBERED = frozenset('!"#')
"""A font that shows these three has numbered its glyphs from "!" on, whatever it says that they are."""


def name_unmapped(glyphs: Sequence[Glyph], page: pdfium.PdfPage) -> list[Glyph]:
    glyphs = _without_lies(glyphs)
    if not any(glyph.char == UNKNOWN and glyph.id for glyph in glyphs):
        return glyphs
    votes: dict[GlyphId, list[str]] = defaultdict(list)
    budget = MAX_LINES
    for line in sorted(lines_of(glyphs), key=lambda line: -len(line)):
        wanted = [g.id for g in line if g.char == UNKNOWN and g.id and len(votes[g.id]) < WITNESSES]
        if not wanted or not budget or len(line) > MAX_LINE or line[0].size < MIN_SIZE:
            continue
        # Symbols that mark points stand alone or repeat. They are letters only in a font that has words.
        lettered = {font for (font, _), chars in votes.items() if chars}
        if len({g.id for g in line}) == 1 and wanted[0][0] not in lettered:
            continue
        budget -= 1
        for glyph, chars in _recognised(line, page):
            if glyph.id:
                votes[glyph.id].append(chars)
    agreed = {key: chars[0] for key, chars in votes.items() if len(set(chars)) == 1}
    return [replace(g, char=agreed[g.id]) if g.char == UNKNOWN and g.id in agreed else g for g in glyphs]


def _without_lies(glyphs: Sequence[Glyph]) -> list[Glyph]:
    shown: dict[int, set[str]] = defaultdict(set)
    for glyph in glyphs:
        if glyph.char in _RENUMBERED and glyph.id:
            shown[glyph.id[0]].add(glyph.char)
    liars = {font for font, chars in shown.items() if chars == _RENUMBERED}
    return [replace(g, char=UNKNOWN) if g.id and g.id[0] in liars else g for g in glyphs]


def _recognised(line: list[Glyph], page: pdfium.PdfPage) -> list[tuple[Glyph, str]]:
    """The line's unknown glyphs that can be named."""
    line = [glyph for glyph in line if glyph.char != " "]
    scale, turn = EM / line[0].size, rotation(line[0].angle)
    places = np.array([glyph.origin for glyph in line]) @ turn
    corner = places[0] - np.array([MARGIN, BASELINE]) / scale
    lefts = ((places[:, 0] - corner[0]) * scale).tolist()
    spans = [(left, left + glyph.advance * scale) for left, glyph in zip(lefts, line, strict=True)]
    if not MARGIN < spans[-1][1] < 2 * EM * (len(line) + 1):
        return []
    strip = _strip(page, corner, turn, scale, 8 * round((spans[-1][1] + MARGIN) / 8))
    if strip is None:
        return []
    blank = [
        glyph.char == UNKNOWN
        and strip[8:44, int(left) + 2 : int(right) - 1].min(initial=255) > 200
        and right > left + 4
        for glyph, (left, right) in zip(line, spans, strict=True)
    ]
    found = iter(
        ocr.align(ocr.recognise(strip), [s for s, empty in zip(spans, blank, strict=True) if not empty])
    )
    pairs = [(g, Match(" ", 1.0) if empty else next(found)) for g, empty in zip(line, blank, strict=True)]
    checks = [match.chars == glyph.char for glyph, match in pairs if glyph.char.isalnum()]
    if sum(checks) < AGREEMENT * len(checks) or not any(
        m.chars.isalnum() and m.confidence >= SURE for _, m in pairs
    ):
        return []
    worded = _in_words(pairs)
    return [
        (glyph, match.chars)
        for glyph, match in pairs
        if glyph.char == UNKNOWN
        and _is_sure(glyph, match)
        and (match.chars not in _LIKE_GREEK or glyph in worded)
    ]


def _in_words(pairs: Sequence[tuple[Glyph, Match]]) -> set[Glyph]:
    """Those among `WORD` or more glyphs of one font in a row."""
    rows = (
        [glyph for glyph, _ in row] for _, row in groupby(pairs, lambda pair: pair[0].id and pair[0].id[0])
    )
    return {glyph for row in rows if len(row) >= WORD for glyph in row}


def _is_sure(glyph: Glyph, match: Match) -> bool:
    """A letter is drawn as a shape because its font lacks it, so there a "u" is a misread μ."""
    drawn = glyph.id is not None and glyph.id[0] == OUTLINE_FONT
    return match.confidence >= SURE and not (drawn and match.chars.isascii())


def _strip(
    page: pdfium.PdfPage, corner: NDArray[np.float64], turn: NDArray[np.float64], scale: float, width: int
) -> NDArray[np.uint8] | None:
    """The line upright and dark on white. None if it is off the page."""
    corners = (np.array([(0, 0), (width, 0), (0, ocr.HEIGHT), (width, ocr.HEIGHT)]) / scale + corner) @ turn.T
    size: tuple[float, float] = page.get_size()
    left, top, right, bottom = box = boxes.intersection(boxes.around(corners.tolist()), (0, 0, *size))
    if min(boxes.extent(box, 0), boxes.extent(box, 1)) * scale < MARGIN:
        return None
    crop = left, size[1] - bottom, size[0] - right, top
    pixels = page.render(scale=scale, crop=crop, draw_annots=False).to_numpy()[..., :3].astype(np.int16)
    ink = np.abs(pixels - np.median(pixels[::2, ::2], axis=(0, 1))).max(axis=2)
    grey = (255 - ink * 255 / max(ink.max(), 1)).astype(np.uint8)
    to_strip = np.column_stack([turn.T, (np.array([left, top]) @ turn - corner) * scale])
    return np.asarray(cv2.warpAffine(grey, to_strip, (width, ocr.HEIGHT), borderValue=(255,)), np.uint8)
