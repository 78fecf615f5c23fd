"""Multiplies the numbers on the value axes, and sets them from the digits that the graphic already has."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from extractors.charts.axes import Ruler
from extractors.editing.changes import Changes, Label, Stamp, alignment, anchor
from extractors.editing.intent import value_side
from extractors.editing.results import UnfitError
from extractors.editing.sheet import Sheet
from extractors.page import Text, boxes
from extractors.page.model import Glyph
from storage.records.reading import Reading
from storage.records.variants import Edit

ROUND_STEPS = ((1,), (2,), (2, 5), (4,), (5,))
"""The digits of the steps that plotting programs choose."""
CEILINGS = (1, 100)
"""An axis that ends by one of these may show a share, which cannot pass it."""
SAME_SIZE = 0.01
"""Points."""
_PLAIN = re.compile(r"(-?)(\d+(?:\.\d+)?)([%kKM]?)")
_POWER = re.compile(r"10\^(-?\d+)")
_VALUE = re.compile(r"(?<![\w.^-])-?\d")


def plans(edit: Edit, sheets: Sequence[Sheet], readings: Sequence[Reading]) -> Iterator[list[Changes]]:
    factor = Decimal(str(edit.factor))
    yield [_rescale(sheet, reading, factor) for sheet, reading in zip(sheets, readings, strict=True)]


def _rescale(sheet: Sheet, reading: Reading, factor: Decimal) -> Changes:
    changes, done = Changes(), set[Text]()
    layout = sheet.layout
    if not layout:
        return changes
    keyed = set(sheet.runs(t for legend in layout.legends for entry in legend.entries for t in entry.texts))
    for panel in reading.panels:
        side = value_side(panel)
        plot = next((p for p in layout.plots if boxes.same(sheet.shown(p.box), panel.bbox, 1)), None)
        if not side or not plot:
            continue
        if panel.x.ticks == panel.y.ticks:
            # Both axes are likely to show one quantity, with a diagonal that means equality.
            raise UnfitError("odd_ticks")
        remarks = (t for t in sheet.page.texts if t not in keyed and boxes.meets(t.box, panel.bbox))
        ruler: Ruler = getattr(plot, side)
        ticks = set(sheet.runs(text for one in plot.rulers() for text in one.texts))
        if any(text not in ticks and _VALUE.search(text.text) for text in remarks):
            raise UnfitError("printed_values")
        # Panels that share an axis share its labels.
        if done.isdisjoint(ruler.ticks.labels):
            done.update(ruler.ticks.labels)
            _relabel(sheet, ruler, factor, changes)
    return changes


def _new_labels(labels: Sequence[str], factor: Decimal, *, linear: bool) -> list[str]:
    shift, powers = factor.adjusted(), [_POWER.fullmatch(label) for label in labels]
    decade = factor == Decimal(1).scaleb(shift)
    if decade and all(powers):
        return [f"10^{int(power[1]) + shift}" for power in powers if power]
    parts = [match.groups() for label in labels if (match := _PLAIN.fullmatch(label))]
    if len(parts) < len(labels):
        raise UnfitError("odd_ticks")
    old = [Decimal(sign + digits) for sign, digits, _ in parts]
    new = [(value * factor).normalize() for value in old]
    steps = {abs(b - a).normalize().as_tuple().digits for a, b in pairwise(new)}
    plausible = steps <= set(ROUND_STEPS) if linear else decade
    if not plausible or any(max(old) <= ceiling < max(new) for ceiling in CEILINGS):
        raise UnfitError("odd_ticks")
    # Some programs give every label as many decimals, and others each as few as it needs.
    ragged = len({len(digits.partition(".")[2]) for _, digits, _ in parts}) > 1
    places = max(len(f"{value:f}".partition(".")[2]) for value in new)
    return [
        (f"{value:f}" if ragged else f"{value:.{places}f}") + suffix
        for value, (_, _, suffix) in zip(new, parts, strict=True)
    ]


def _relabel(sheet: Sheet, ruler: Ruler, factor: Decimal, changes: Changes) -> None:
    texts = ruler.ticks.labels
    labels = [sheet.label(sheet.runs([text])) for text in texts]
    upright = ruler.side.along and not texts[0].angle
    share = alignment([label.box for label in labels], labels[0].size, 1.0) if upright else 0.5
    spelled = _new_labels([text.text for text in texts], factor, linear=ruler.axis.scale == "linear")
    own = [glyph for text in texts for glyph in text.glyphs]
    level = [glyph for glyph in own if abs(glyph.size - own[0].size) <= SAME_SIZE]
    raised = [glyph for glyph in own if glyph not in level]
    cases = _type_case(sheet, level), _type_case(sheet, raised)
    for text, label, new in zip(texts, labels, spelled, strict=True):
        if new == text.text:
            continue
        base, _, exponent = new.partition("^")
        if text.angle or not (set(base) <= cases[0].keys() and set(exponent) <= cases[1].keys()):
            raise UnfitError("missing_glyphs")
        baseline, top = text.glyphs[0].origin[1], text.glyphs[-1].origin[1]
        line = [*((cases[0][char], baseline) for char in base), *((cases[1][char], top) for char in exponent)]
        changes.erased.append(label)
        changes.stamps.append(_set(sheet, line, label, share))


def _type_case(sheet: Sheet, own: Sequence[Glyph]) -> dict[str, Glyph]:
    """The page's glyphs in the font and size of the labels, their own first."""
    model = next((glyph for glyph in own if glyph.char.isdigit()), None)
    if not model:
        return {}
    alike = [
        glyph
        for text in sheet.page.texts
        for glyph in text.glyphs
        if glyph.id and model.id and glyph.id[0] == model.id[0] and abs(glyph.size - model.size) <= SAME_SIZE
    ]
    return {glyph.char: glyph for glyph in (*alike, *own) if not glyph.angle and sheet.letters(glyph)}


def _set(sheet: Sheet, line: Sequence[tuple[Glyph, float]], old: Label, share: float) -> Stamp:
    """Each glyph comes with its baseline."""
    width = sum(glyph.advance for glyph, _ in line)
    left = at = anchor(old.box, share) - share * width
    inks = []
    for glyph, baseline in line:
        inks += [(ink, (at - glyph.origin[0], baseline - glyph.origin[1])) for ink in sheet.letters(glyph)]
        at += glyph.advance
    return Stamp(tuple(inks), (left, old.box[1], at, old.box[3]), old.size, paint=old.paint)
