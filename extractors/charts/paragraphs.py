"""Joins the runs of one label: the pieces of a line, and lines that are set under each other."""

from collections.abc import Sequence
from math import cos, radians, sin

from extractors.page import Point, Text, boxes

LINE_STEP = (0.85, 1.34)
"""Ems from one line of a label to the next. An axis label lies farther than this from its tick labels."""
LOOSE_STEP = 2.0
ALIGNED = 0.35
PIECE_GAP = 1.1
"""Ems between two runs on a line that still belong to one label."""
SIZE_SLACK = 0.05
NEXT_PAINTED = 3
"""Painting operations from one line of a label to the next, at most."""
LIKE_SIZE = 1.15
"""The ratio of sizes up to which two lines do not look like a heading and its small print."""


def _offset(text: Text, origin: Point, point: Point) -> Point:
    """Ems along the text's direction and down from it."""
    dx, dy, turn = point[0] - origin[0], point[1] - origin[1], radians(text.angle)
    return (dx * cos(turn) - dy * sin(turn)) / text.size, (dx * sin(turn) + dy * cos(turn)) / text.size


def is_next_line(upper: Text, lower: Text) -> bool:
    if upper.angle != lower.angle or abs(upper.size - lower.size) > SIZE_SLACK * upper.size:
        return False
    (start, down), (end, _) = _offset(upper, upper.start, lower.start), _offset(upper, upper.end, lower.end)
    return LINE_STEP[0] <= down <= LINE_STEP[1] and min(abs(start), abs(end), abs(start + end) / 2) <= ALIGNED


def is_loose_line(upper: Text, lower: Text) -> bool:
    """Whether it is centred under the other, in any size, and at most `LOOSE_STEP` away."""
    (start, down), (end, _) = _offset(upper, upper.start, lower.start), _offset(upper, upper.end, lower.end)
    return upper.angle == lower.angle and ALIGNED < down <= LOOSE_STEP and abs(start + end) / 2 <= 2 * ALIGNED


def is_spaced_line(upper: Text, lower: Text) -> bool:
    """Whether it is the next line of a label that is set with wide spacing: alike, centred and painted next."""
    alike = upper.size == lower.size and upper.color == lower.color
    return alike and 0 <= lower.order - upper.order <= NEXT_PAINTED and is_loose_line(upper, lower)


def adjoins(run: Text, other: Text) -> bool:
    """Whether a reader could take the two for parts of one label, along its line or across it."""
    if run.angle != other.angle:
        return False
    (start, down), (end, _) = _offset(run, run.start, other.start), _offset(run, run.end, other.end)
    if abs(down) <= 2 * ALIGNED:
        gap = max(_offset(run, run.end, other.start)[0], -_offset(run, run.start, other.end)[0])
        return gap <= PIECE_GAP
    alike = max(run.size, other.size) <= LIKE_SIZE * min(run.size, other.size)
    in_line = min(abs(start), abs(end), abs(start + end) / 2) <= PIECE_GAP
    return abs(down) <= (LOOSE_STEP if alike else LINE_STEP[1]) and in_line


def is_next_piece(left: Text, right: Text) -> bool:
    gap, down = _offset(left, left.end, right.start)
    begins_later = _offset(left, left.start, right.start)[0] > 0
    return (
        left.angle == right.angle
        and begins_later
        and -PIECE_GAP <= gap <= PIECE_GAP
        and abs(down) <= 2 * ALIGNED
    )


def paragraph(seed: Text, texts: Sequence[Text], *, lines: bool = True, pieces: bool = True) -> list[Text]:
    """The runs that make one label with `seed`, in reading order."""

    def follows(a: Text, b: Text) -> bool:
        return (lines and is_next_line(a, b)) or (pieces and is_next_piece(a, b))

    found = [seed]
    while after := next((t for t in texts if t not in found and follows(found[-1], t)), None):
        found.append(after)
    while before := next((t for t in texts if t not in found and follows(t, found[0])), None):
        found.insert(0, before)
    return found


def merged(runs: Sequence[Text]) -> Text:
    first, last = runs[0], runs[-1]
    if len(runs) == 1:
        return first
    start = boxes.centre(boxes.around([first.start, last.start]))
    end = boxes.centre(boxes.around([first.end, last.end]))
    box = boxes.union(run.box for run in runs)
    text, glyphs = " ".join(run.text for run in runs), tuple(glyph for run in runs for glyph in run.glyphs)
    return Text(first.order, text, box, first.angle, first.size, first.color, start, end, glyphs=glyphs)
