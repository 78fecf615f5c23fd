"""Joins glyphs into runs of text by where they lie, since programs paint them in any order.

Lengths are in ems of the run's first glyph.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, pairwise
from math import cos, radians, sin

from msgspec import Struct
from msgspec.structs import replace

from extractors.page import boxes
from extractors.page.model import UNKNOWN, Glyph, Point, Text
from extractors.page.spelling import (
    ACCENTS,
    HANGING,
    SAME_BASELINE,
    SCRIPT_SIZE,
    SPACE,
    Placed,
    hangs,
    is_shifted,
    spell,
)

DIGIT_HEIGHT = 0.72
SCRIPT_RISE = (-0.5, 0.8)
USUAL_RISE = (-0.3, 0.6)
DISTANT = 12
"""Steps of paint order. Small type that is painted farther from a letter is its script only at a usual rise."""
HIGH_EXPONENT = 1.05
"""Some programs set the exponent of a ten above its top."""
WORD_GAP = 0.75
"""A wider gap ends a run."""
WIDEST_SPACE = 0.63
"""That of a typewriter font. Strings that are shown apart with a wider gap are separate labels."""
NUMBER_GAP = 0.25
"""Separates the thin space inside a number from the gap between two tick labels."""
SCRIPT_GAP = 0.4
"""Small type farther than this from a letter is another label, and not its script."""
BLOCK_GAP = 0.1
"""The widest gap between two numbers or words of separate text objects that are still one word."""
WHOLE_NUMBER = 3
"""Glyphs. A text object with this many holds a whole number, not a piece of one."""
OVERLAP = 0.7
"""How far a glyph may go back, as an accent or a subscript under a superscript does."""
NEXT_OPERATION = 3
"""Steps of paint order, within which one piece of a formula follows another."""
MAX_SCRIPTS = 50
"""Of a run's small glyphs, that are checked for lying on a large one."""
COMBINING = 0.25
"""How far before its origin a combining accent is drawn."""

_OPERATORS = frozenset("∑∏∫")
_ROW_OF_NUMBERS = re.compile(r"-?[\d.]+(?: -?[\d.]+)+")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?: \d{3})+")


class _Run(Struct):
    members: list[Placed]
    end: float


def join_glyphs(glyphs: Iterable[Glyph]) -> list[Text]:
    """What remains of a run that is partly cropped away would mislead: a number is left out, and words are `cut`."""
    runs = _all_runs(glyphs)
    _mark_lost_scripts(runs)
    texts = [_text(members) for run in runs for members in _numbers_apart(run.members)]
    return _without_shadows(sorted(filter(None, texts), key=lambda text: text.order))


def _mark_lost_scripts(runs: list[_Run]) -> None:
    """A run is not whole if a piece of it, by paint order and place, lies too high or low to have joined it."""
    by_order = sorted(runs, key=lambda run: run.members[0].glyph.order)
    for run, piece in pairwise(by_order):
        first, last, lost = run.members[0], run.members[-1], piece.members[0]
        amid = lost.glyph.order < last.glyph.order and len(piece.members) < len(run.members)
        follows = last.glyph.char.isalpha() and abs(lost.along - run.end) <= BLOCK_GAP * first.glyph.size
        if (
            (first.glyph.block, first.glyph.angle) == (lost.glyph.block, lost.glyph.angle)
            and first.glyph.order < lost.glyph.order <= last.glyph.order + NEXT_OPERATION
            and (follows or (amid and first.along < lost.along < run.end))
            and abs(lost.up - first.up) < first.glyph.size
        ):
            run.members[-1] = replace(last, glyph=replace(last.glyph, char=UNKNOWN))


def _without_shadows(texts: list[Text]) -> list[Text]:
    shadows = {
        under
        for under, over in pairwise(texts)
        if under.text == over.text and boxes.same(under.box, over.box, SAME_BASELINE * over.size)
    }
    return [text for text in texts if text not in shadows]


def lines_of(glyphs: Iterable[Glyph]) -> list[list[Glyph]]:
    return [[item.glyph for item in run.members] for run in _all_runs(glyphs)]


def _all_runs(glyphs: Iterable[Glyph]) -> list[_Run]:
    by_angle: dict[int, dict[tuple[str, float, float], Placed]] = defaultdict(dict)
    for glyph in glyphs:
        (x, y), turn = glyph.origin, radians(glyph.angle)
        along, up = x * cos(turn) - y * sin(turn), -x * sin(turn) - y * cos(turn)
        if glyph.advance <= 0 and unicodedata.combining(glyph.char[0]):
            along -= COMBINING * glyph.size
        # Keyed by place, so that text painted twice is read once.
        by_angle[glyph.angle][glyph.char, round(along, 1), round(up, 1)] = Placed(glyph, along, up)
    lines = (_with_operators_lowered(list(placed.values())) for placed in by_angle.values())
    return [part for placed in lines for run in _runs(placed) for part in _unwoven(run)]


def _with_operators_lowered(placed: list[Placed]) -> list[Placed]:
    """TeX hangs a sum or an integral from its origin. Its baseline is that of what follows its limits."""
    for index, item in enumerate(placed):
        if item.glyph.char in _OPERATORS:
            following = placed[index + 1 : index + DISTANT]
            term = next((other for other in following if other.glyph.size == item.glyph.size), item)
            hung = HANGING <= (item.up - term.up) / item.glyph.size <= 2 * DIGIT_HEIGHT
            if hung and term.glyph.block == item.glyph.block and term.along > item.along:
                placed[index] = replace(item, up=term.up)
    return placed


def _unwoven(run: _Run) -> list[_Run]:
    """Small text that is printed over larger text is no row of subscripts."""
    least = SCRIPT_SIZE * run.members[0].glyph.size
    small = [item for item in run.members if item.glyph.size < least]
    if len(small) < 2:
        return [run]
    large = [item for item in run.members if item.glyph.size >= least]
    overprinted = sum(
        any(
            a.glyph.char.isalnum()
            and a.glyph.block != b.glyph.block
            and 0 < b.along + b.glyph.advance / 2 - a.along < a.glyph.advance
            for a in large
        )
        for b in small[:MAX_SCRIPTS]
    )
    return _runs(large) + _runs(small) if overprinted > 1 else [run]


def _runs(placed: Iterable[Placed]) -> list[_Run]:
    runs: list[_Run] = []
    growing: list[_Run] = []
    for item in sorted(placed, key=lambda item: item.along):
        growing = [run for run in growing if item.along - run.end <= WORD_GAP * run.members[0].glyph.size]
        fitting = [run for run in growing if _continues(run, item)]
        if fitting:
            run = min(fitting, key=lambda run: abs(run.members[-1].glyph.order - item.glyph.order))
            if len(run.members) == 1 and run.members[0].glyph.char == "√":
                # A root sign has no baseline and size of its own, so it takes those of what is under it.
                root = run.members[0]
                run.members[0] = Placed(replace(root.glyph, size=item.glyph.size), root.along, item.up)
            run.members.append(item)
            # An accent may be as wide as the letter that comes under it.
            run.end = max(run.end, item.along + item.glyph.advance / (2 if item.glyph.char in ACCENTS else 1))
        elif not item.glyph.char.isspace():
            runs.append(_Run([item], item.along + item.glyph.advance))
            growing.append(runs[-1])
    return runs


def _continues(run: _Run, item: Placed) -> bool:
    first, last, glyph = run.members[0], run.members[-1].glyph, item.glyph
    em = first.glyph.size
    rise, gap = (item.up - first.up) / em, (item.along - run.end) / em
    if last.char == "√" and len(run.members) == 1:
        return -2 * DIGIT_HEIGHT <= rise <= SAME_BASELINE and abs(gap) <= NUMBER_GAP
    if hangs(glyph, rise):
        return SCRIPT_RISE[0] <= rise <= 2 * DIGIT_HEIGHT and gap >= -OVERLAP
    is_ten = [member.glyph.char for member in run.members[:2]] == ["1", "0"] and glyph.char in "-+0123456789"
    highest = HIGH_EXPONENT if is_ten and abs(gap) <= NUMBER_GAP else SCRIPT_RISE[1]
    if not SCRIPT_RISE[0] <= rise <= highest or gap < -OVERLAP:
        return False
    apart = glyph.block != last.block
    if apart and glyph.char == " " and gap < -BLOCK_GAP:
        # The padding of another label.
        return False
    if abs(rise) > SAME_BASELINE:
        if glyph.size < SCRIPT_SIZE * em:
            distant = apart and abs(glyph.order - last.order) > DISTANT and last.size == em
            if distant and not is_ten and (glyph.char == " " or not USUAL_RISE[0] <= rise <= USUAL_RISE[1]):
                return False
            return gap <= (WORD_GAP if last.size != em else NUMBER_GAP if apart else SCRIPT_GAP)
        if is_shifted(item, first) and not apart and 0 < glyph.order - last.order <= NEXT_OPERATION:
            return abs(gap) <= BLOCK_GAP or abs(item.along - run.members[-1].along) <= BLOCK_GAP * em
        return glyph.char in ACCENTS or (not apart and not glyph.char.isalnum() and gap <= NUMBER_GAP)
    return _continues_level(run, glyph, gap)


def _continues_level(run: _Run, glyph: Glyph, gap: float) -> bool:
    first, last = run.members[0], run.members[-1].glyph
    apart = glyph.block != last.block
    if last.char.isdigit() and (glyph.char.isdigit() or glyph.char.isspace()) and gap > NUMBER_GAP:
        return False
    if gap > WIDEST_SPACE and glyph.order != last.order:
        return False
    if apart and last.size == first.glyph.size != glyph.size and abs(glyph.order - last.order) > DISTANT:
        # Words of another size that were painted long after, as an arrow's label beside the text of a box.
        return gap <= BLOCK_GAP
    if not apart or last.size != glyph.size:
        return True
    if (last.char == "%" and glyph.char.isdigit()) or (last.char in ".)]+" and glyph.char.isalpha()):
        # One label may end so, and the next begin.
        return abs(gap) <= BLOCK_GAP
    if last.char.isdigit() and glyph.char in "0123456789-.":
        # Long tick labels may touch.
        whole = len(run.members) >= WHOLE_NUMBER and first.glyph.block == last.block
        return abs(gap) <= BLOCK_GAP and not (whole and glyph.char.isdigit())
    return abs(gap) <= BLOCK_GAP or not (last.char.isalnum() and glyph.char.isalnum())


def _numbers_apart(members: list[Placed]) -> list[list[Placed]]:
    """Nothing but numbers with spaces between them is a row of tick labels, unless the spaces group thousands."""
    if not all(item.glyph.char in "0123456789.- " for item in members):
        return [members]
    spelled = spell(members)
    if not _ROW_OF_NUMBERS.fullmatch(spelled) or _THOUSANDS.fullmatch(spelled):
        return [members]
    inked = [item for item in members if item.glyph.char != " "]
    groups = [inked[:1]]
    for last, item in pairwise(inked):
        if item.along - last.along - last.glyph.advance > SPACE * item.glyph.size:
            groups.append([])
        groups[-1].append(item)
    return groups


def _text(members: list[Placed]) -> Text | None:
    first = members[0]
    inked = [item for item in members if not item.glyph.char.isspace()]
    glyph, turn = first.glyph, radians(first.glyph.angle)
    cosine, sine, height = cos(turn), sin(turn), DIGIT_HEIGHT * glyph.size

    def on_page(along: float, rise: float) -> Point:
        up = first.up + rise
        return along * cosine - up * sine, -along * sine - up * cosine

    spelled = spell(members)
    cut = not all(
        boxes.holds(item.glyph.clip, on_page(item.along + item.glyph.advance / 2, height / 2))
        for item in (first, inked[-1])
    )
    if not spelled or (cut and sum(map(str.isalpha, spelled)) < 2):
        return None
    end = max(item.along + item.glyph.advance for item in inked)
    box = boxes.around([on_page(along, rise) for along in (first.along, end) for rise in (0, height)])
    start, finish = on_page(first.along, height / 2), on_page(end, height / 2)
    return Text(
        glyph.order,
        spelled + UNKNOWN * cut,
        box,
        glyph.angle,
        glyph.size,
        glyph.color,
        start,
        finish,
        cut,
        _words(inked, spelled, first.along, end),
        tuple(item.glyph for item in members),
    )


def _words(inked: list[Placed], spelled: str, start: float, end: float) -> tuple[tuple[float, float], ...]:
    words = spelled.split()
    if len(words) < 2 or end <= start or "".join(words) != "".join(item.glyph.char for item in inked):
        return ()
    letters = [item for item in inked for _ in item.glyph.char]
    ends = [0, *accumulate(map(len, words))]
    spans = (
        (letters[a].along, letters[b - 1].along + letters[b - 1].glyph.advance) for a, b in pairwise(ends)
    )
    return tuple(((a - start) / (end - start), (b - start) / (end - start)) for a, b in spans)
