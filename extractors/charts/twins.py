"""Says which vertical axis each series is measured on."""

import re
from collections.abc import Sequence
from typing import Literal

from extractors.charts.axes import Ruler
from extractors.charts.furniture import EDGE
from extractors.charts.looks import color_of
from extractors.charts.marks.trace import Scene, Trace
from extractors.charts.rules import find_rules
from extractors.charts.ticks import tick_marks
from extractors.page import boxes

Which = Literal["y", "y2"]

MIN_STEM = 3
"""Letters. A shorter word begins another by chance."""

_VAGUE = {
    "all",
    "and",
    "average",
    "avg",
    "for",
    "max",
    "mean",
    "min",
    "num",
    "number",
    "per",
    "the",
    "total",
    "with",
}
_SAID_SIDE = re.compile(r"[(\[](left|right|lhs|rhs)(?: y?-? ?axis| scale)?[)\]]", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].*[)\]]")


def assign_axes(
    traces: Sequence[Trace], names: Sequence[str | None], left: Ruler, right: Ruler | None, scene: Scene
) -> list[Which | None]:
    """None where the colours of the axes, the paint order and the names all say nothing, or disagree."""
    layers = _layers(traces, scene)
    if right is None and _is_redrawn(left, traces, scene, len(set(layers))):
        return ["y"] * len(traces)
    if len(set(layers)) > (2 if right else 1):
        # Some of the plots that lie on each other have an axis that was not read, or that is not shown.
        return [None] * len(traces)
    if right is None:
        return ["y"] * len(traces)
    by_order = _by_order(traces, left, right)
    if len(set(layers)) == 2 and left.ticks.labels[0].order < right.ticks.labels[0].order:
        by_order = ["y" if layer == min(layers) else "y2" for layer in layers]
    by_name = [_by_name(name, left, right) for name in names]
    # Names that all point to one axis leave the other without a series, so they mean something else.
    by_name = by_name if {"y", "y2"} <= set(by_name) else [None] * len(traces)
    votes = [set(row) - {None} for row in zip(_by_color(traces, left, right), by_order, by_name, strict=True)]
    return [vote.pop() if len(vote) == 1 else None for vote in votes]


def _words(text: str | None) -> set[str]:
    return set(re.findall(r"[^\W_]+", (text or "").casefold()))


def _by_name(name: str | None, left: Ruler, right: Ruler) -> Which | None:
    """A name may say `(right axis)`, or repeat the label of one axis."""
    if said := _SAID_SIDE.search(name or ""):
        return "y" if said[1].lower() in ("left", "lhs") else "y2"
    words = _words(name)
    labels = [_words(_UNIT.sub("", ruler.axis.label or "")) for ruler in (left, right)]
    on_left, on_right = (bool(words and label) and (words <= label or label <= words) for label in labels)
    if not on_left and not on_right:
        # Or it may have, perhaps shortened, a word that only one label has.
        stems = [word for word in words - _VAGUE if len(word) >= MIN_STEM]
        own = labels[0] - labels[1], labels[1] - labels[0]
        on_left, on_right = (any(word.startswith(stem) for word in label for stem in stems) for label in own)
    return None if on_left == on_right else "y" if on_left else "y2"


def _is_redrawn(axis: Ruler, traces: Sequence[Trace], scene: Scene, layers: int) -> bool:
    """Whether each layer paints the same axis again, as R does when it adds one box plot to another."""
    if layers < 2 or axis.ticks.labels[0].order < max(trace.shapes[0].order for trace in traces):
        return False
    marks = tick_marks(scene.frame, axis.side, find_rules(scene.shapes))
    return all(sum(abs(mark.at - at) <= EDGE / 10 for mark in marks) >= layers for at in axis.ticks.positions)


def _layers(traces: Sequence[Trace], scene: Scene) -> list[int]:
    """Numbers the plots that were laid on each other, each with its own frame. All 0 if there is just one."""
    frame = scene.frame
    spines = [
        rule.shape
        for rule in find_rules(shape for shape in scene.shapes if shape.stroke)
        if rule.along == 0
        and abs(rule.at - frame[3]) <= EDGE
        and abs(rule.length - boxes.extent(frame, 0)) <= EDGE
    ]
    frames = [spine.order for spine in spines if spine.stroke == spines[-1].stroke]
    data = [trace.shapes[0].order for trace in traces]
    layers = [sum(order < mark for order in frames) for mark in data]
    # One frame amid the data is a single plot with lines added later.
    batches = {sum(mark < order for mark in data) for order in frames}
    return layers if len(batches) >= len(set(layers)) else [0] * len(traces)


def _by_color(traces: Sequence[Trace], left: Ruler, right: Ruler) -> list[Which | None]:
    lefts, rights = ({text.color for text in ruler.texts} for ruler in (left, right))
    # Black is what an axis has when nobody chose a colour for it.
    sides: dict[str | None, Which] = dict.fromkeys(lefts - rights - {"#000000"}, "y")
    sides.update(dict.fromkeys(rights - lefts - {"#000000"}, "y2"))
    return [sides.get(color_of(trace.look)) for trace in traces]


def _by_order(traces: Sequence[Trace], left: Ruler, right: Ruler) -> list[Which | None]:
    """Programs that lay one plot over another paint each whole, with its data before or after its labels."""
    first, second = left.ticks.labels[0].order, right.ticks.labels[0].order
    slots = [(trace.shapes[0].order > first) + (trace.shapes[0].order > second) for trace in traces]
    if first > second or len(set(slots)) < 2:
        return [None] * len(traces)
    lines_before = any(slot == 0 and not trace.bars for slot, trace in zip(slots, traces, strict=True))
    found: list[Which | None] = []
    for slot, trace in zip(slots, traces, strict=True):
        if slot != 1:
            found.append("y2" if slot else "y")
        elif trace.bars:
            # Matplotlib paints bars before their labels and lines after, so the slot between holds both plots.
            found.append(None if 2 in slots else "y2")
        else:
            found.append("y" if 2 in slots else "y2" if lines_before else None)
    return found
