"""Withholds a name whose legend entry explains a colour or a style that several series share."""

from collections.abc import Sequence

from extractors.charts.entries import Entry
from extractors.charts.factors import has_style, same_hue
from extractors.charts.looks import Look, alike, marker_look
from extractors.charts.marks.markers import MAX_MARKER
from extractors.charts.marks.trace import Trace
from extractors.page import Shape, boxes


def without_group_names(
    traces: Sequence[Trace], names: Sequence[str | None], entries: Sequence[Entry], unread: Sequence[Shape]
) -> list[str | None]:
    """`unread` is the ink of the plot that belongs to no trace, which includes its reference lines."""
    if not entries or not any(names):
        return list(names)
    nameless = [trace for trace, name in zip(traces, names, strict=True) if not name]
    # The markers of one scatter may each have a colour of their own.
    dots = {_look_of(shape) for trace in nameless if trace.mark == "scatter" for shape in trace.shapes}
    loose = dots.union((trace.look for trace in nameless), map(_look_of, unread))
    styles = {entry.name for entry in entries if _is_style(entry, entries, loose)}
    return [
        None if name in styles or (trace.mark == "scatter" and _is_one_marker_of(trace, dots)) else name
        for trace, name in zip(traces, names, strict=True)
    ]


def _look_of(shape: Shape) -> Look:
    marker = (shape.closed or shape.fill) and boxes.longest_side(shape.box) <= MAX_MARKER
    return marker_look([shape]) if marker else Look(line=shape.stroke)


def _is_one_marker_of(trace: Trace, dots: set[Look]) -> bool:
    """Whether its colour also comes with another marker, which has no name."""
    return any(same_hue(trace.look, dot) and dot.symbol not in (None, trace.look.symbol) for dot in dots)


def _is_style(entry: Entry, entries: Sequence[Entry], loose: set[Look]) -> bool:
    """Whether it borrows the colour of another entry to show a dash or marker that other colours have too."""
    swatch = entry.look
    if not (swatch.symbol or (swatch.line and swatch.line.dash)):
        return False
    if not any(other is not entry and same_hue(swatch, other.look) for other in entries):
        return False
    style = Look(symbol=swatch.symbol) if swatch.symbol else swatch
    # A legend of markers in one colour leaves the other colours unexplained.
    plain = bool(swatch.symbol) and all(same_hue(swatch, other.look) for other in entries)
    return any(
        has_style(look, style)
        and not same_hue(look, swatch)
        and (plain or any(same_hue(look, other.look) for other in entries))
        and not any(alike(look, other.look) for other in entries)
        for look in loose
    )
