"""Binds the names in legends to the series that look like their swatches."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from msgspec import Struct
from msgspec.structs import replace

from extractors.charts.entries import Entry
from extractors.charts.factors import factored_names
from extractors.charts.legends import Legend
from extractors.charts.looks import Look, alike, color_of, is_grey, same_color, same_dash, same_weight
from extractors.charts.marks.trace import Trace
from extractors.charts.numbers import is_number
from extractors.charts.plots import Plot
from extractors.charts.tags import tagged_names
from extractors.page import Paint, Text, boxes

FIRST_COLORS = ("#1f77b4", "#4c72b0", "#0072bd", "#0000ff", "#636efa", "#9400d3")
"""What matplotlib, seaborn, MATLAB, pgfplots, plotly and gnuplot give a line when nobody chooses."""
SECTION_GAP = 8.0
"""Ems between the sections of one legend, with room for a heading."""


class Key(Struct, frozen=True):
    """What may name the series of one plot, from the surest to the least sure."""

    own: tuple[Entry, ...]
    shared: tuple[Entry, ...]
    """Outside every plot of a graphic that has several, or in a graphic to itself."""
    notes: tuple[Text, ...]
    borrowed: tuple[tuple[Entry, ...], ...]
    """Each legend of another plot."""

    def looks(self) -> list[Look]:
        return [entry.look for entries in (self.own, self.shared, *self.borrowed) for entry in entries]


def key_for(plot: Plot, plots: Sequence[Plot], legends: Sequence[Legend], foreign: Sequence[Legend]) -> Key:
    own: list[Entry] = []
    outside: list[Legend] = []
    borrowed = [legend.entries for legend in foreign]
    for legend in legends:
        hosts = [other for other in plots if boxes.holds(other.box, boxes.centre(legend.box))]
        host = min(hosts, key=lambda other: boxes.area(other.box), default=None)
        if host is plot or len(plots) == 1:
            own += legend.entries
        elif host and len(legends) == len(legend.entries) == 1 and _is_sibling(plot, host, legend.entries[0]):
            outside.append(legend)
        elif host:
            borrowed.append(legend.entries)
        else:
            outside.append(legend)
    if len(outside) > 1 and not _are_sections(outside, plots):
        # Several legends outside the plots each speak of the nearest.
        for legend in outside:
            own += legend.entries if _nearest(legend, plots) is plot else ()
        borrowed += [legend.entries for legend in outside]
        outside = []
    apart = [legend for legend in foreign if legend.alone]
    if not outside and not own and _differ(apart):
        outside = apart
    shared = tuple(entry for legend in outside for entry in legend.entries)
    return Key(tuple(own), shared, plot.notes, tuple(borrowed))


def _is_sibling(plot: Plot, host: Plot, entry: Entry) -> bool:
    """Whether both show the same quantities, and their titles tell them apart rather than the entry."""
    alike_axes = all(
        a and b and a.axis.label and (a.axis.label, a.axis.ticks) == (b.axis.label, b.axis.ticks)
        for a, b in ((plot.x, host.x), (plot.y, host.y))
    )
    name = (entry.name or "").casefold()
    return alike_axes and bool(plot.title and host.title and name not in host.title.casefold())


def _nearest(legend: Legend, plots: Sequence[Plot]) -> Plot:
    return min(plots, key=lambda plot: boxes.distance(plot.box, legend.box))


def _differ(legends: Sequence[Legend]) -> bool:
    return not any(
        alike(a.look, b.look)
        for one, other in combinations(legends, 2)
        for a in one.entries
        for b in other.entries
    )


def _are_sections(legends: Sequence[Legend], plots: Sequence[Plot]) -> bool:
    """Whether they are one legend with a section for colours and one for styles, rather than one for each plot."""
    reach = SECTION_GAP * legends[0].entries[0].texts[0].size
    close = all(boxes.distance(a.box, b.box) <= reach for a, b in pairwise(legends))
    styles = any(all(is_grey(color_of(e.look)) for e in legend.entries) for legend in legends)
    return close and _differ(legends) and (styles or len(legends) < len(plots))


def name_series(traces: Sequence[Trace], key: Key) -> list[str | None]:
    names = _names(traces, key)
    # Beside one set of boxes, a legend of lines explains their parts, such as the range and the median.
    parts = sum(trace.mark == "box" for trace in traces) == 1 < sum(bool(e.look.line) for e in key.own)
    return [None if parts and t.mark == "box" else name for t, name in zip(traces, names, strict=True)]


def _names(traces: Sequence[Trace], key: Key) -> list[str | None]:
    looks = [trace.look for trace in traces]
    # One line in the first or in no colour, beside a legend of several, is as likely something else.
    lone = len(looks) == 1 < len(key.shared) and (
        is_grey(color_of(looks[0])) or color_of(looks[0]) in (color_of(key.shared[0].look), *FIRST_COLORS)
    )
    for entries in (key.own, () if lone else key.shared):
        names = factored_names(looks, entries) or _by_color(looks, entries, _bind(looks, entries))
        names = names if any(names) else _by_dots(looks, entries)
        names = names if any(names) else _by_ground(looks, entries)
        names = names if any(names) else _by_squares(looks, entries)
        if any(names):
            return names
    if key.own or key.shared:
        return [None] * len(looks)
    tagged = tagged_names(traces, key.notes)
    # As many remarks as series may be their names, written where no rule can bind them.
    remarks = sum(any(map(str.isalpha, note.text)) and not is_number(note.text) for note in key.notes)
    return tagged if any(tagged) or remarks >= len(looks) else _borrow(looks, key.borrowed)


def has_unread_entry(traces: Sequence[Trace], key: Key) -> bool:
    """Whether the plot's own legend shows something that is not among the traces."""
    looks = [trace.look for trace in traces]
    factored = factored_names(looks, key.own)
    if factored:
        return not all(any(f", {e.name}, " in f", {name}, " for name in factored) for e in key.own)
    names = name_series(traces, key)
    return any(
        not (e.name and e.name in names) and not any(alike(e.look, look) for look in looks) for e in key.own
    )


def _borrow(looks: Sequence[Look], legends: Sequence[Sequence[Entry]]) -> list[str | None]:
    """Every panel starts from the same colours, so a legend from elsewhere must fit exactly."""
    tried = [
        factored_names(looks, entries)
        or (_by_color(looks, entries, _bind(looks, entries)) if len(entries) == len(looks) > 1 else [None])
        for entries in legends
    ]
    fitting = [names for names in tried if all(names)]
    return fitting[0] if fitting and all(names == fitting[0] for names in fitting) else [None] * len(looks)


def _matches(look: Look, others: Sequence[Look]) -> list[int]:
    found = [index for index, other in enumerate(others) if alike(look, other)]
    # A line may be shown by its marker alone, unless there is a line to match.
    found = [index for index in found if bool(others[index].line) == bool(look.line)] or found
    return [index for index in found if len(found) < 2 or same_weight(look, others[index])]


def _bind(looks: Sequence[Look], entries: Sequence[Entry]) -> list[str | None]:
    swatches = [entry.look for entry in entries]
    if not any(swatch.symbol for swatch in swatches):
        # A legend that was put together by hand may leave out the markers.
        bare = [replace(look, symbol=None) if look.line else look for look in looks]
        looks = bare if len(set(bare)) == len(set(looks)) else looks
    names: list[str | None] = []
    for index, look in enumerate(looks):
        found = _matches(look, swatches)
        sure = len({entries[i].name for i in found}) == 1 and _matches(swatches[found[0]], looks) == [index]
        names.append(entries[found[0]].name if sure else None)
    # A legend that explains colour and dash in separate entries names groups, not series.
    nameless = [look for look, name in zip(looks, names, strict=True) if not name and look.line]
    styled = _style_colors(nameless, swatches)
    if styled or any(not _matches(swatch, looks) for swatch in swatches):
        unnamed = styled | {color_of(look) for look in nameless}
        names = [None if color_of(look) in unnamed else name for look, name in zip(looks, names, strict=True)]
    return [name if names.count(name) == 1 else None for name in names]


def _style_colors(nameless: Sequence[Look], swatches: Sequence[Look]) -> set[str | None]:
    """The colours in which a legend shows a solid line, and a dash that a nameless line of another colour has."""
    lines = [swatch.line for swatch in swatches if swatch.line]
    solid = {line.paint.color for line in lines if not line.dash}
    return {
        line.paint.color
        for line in lines
        if line.dash and line.paint.color in solid
        for look in nameless
        if look.line
        and same_dash(look.line, line)
        and not same_color(look.line.paint.color, line.paint.color)
    }


def _by_dots(looks: Sequence[Look], entries: Sequence[Entry]) -> list[str | None]:
    """Vega shows areas as dots of their colour."""
    dots = [
        replace(entry, look=Look(fills=(Paint(symbol.fill, 1.0),)))
        for entry in entries
        if (symbol := entry.look.symbol)
        and symbol.outline == ("round",)
        and symbol.fill
        and not entry.look.line
    ]
    patches = all(look.fills and not look.symbol for look in looks)
    return _bind(looks, dots) if patches and len(dots) == len(entries) == len(looks) else [None] * len(looks)


def _by_squares(looks: Sequence[Look], entries: Sequence[Entry]) -> list[str | None]:
    """A legend that was put together by hand may show each line as a patch of its colour."""
    lines = [Look(fills=(Paint(look.line.paint.color, 1.0),)) for look in looks if look.line]
    names = _bind(lines, entries) if len(lines) == len(looks) == len(entries) > 1 else []
    return names if names and all(names) else [None] * len(looks)


def _by_ground(looks: Sequence[Look], entries: Sequence[Entry]) -> list[str | None]:
    """A hatch that is made of pixels differs between a bar and its swatch, but the colour under it does not."""

    def plain(look: Look) -> Look:
        return Look(fills=tuple(replace(fill, pattern=None) for fill in look.fills))

    fills = [fill for look in looks for fill in look.fills]
    if not any(fill.pattern and not is_grey(fill.color) for fill in fills):
        return [None] * len(looks)
    return _bind([plain(look) for look in looks], [replace(e, look=plain(e.look)) for e in entries])


def _by_color(
    looks: Sequence[Look], entries: Sequence[Entry], names: Sequence[str | None]
) -> list[str | None]:
    """Markers that overlap are often misread. A line needs none if no other series or entry has its colour."""
    found = list(names)
    for index, look in enumerate(looks):
        if found[index] or not look.line or is_grey(color := look.line.paint.color):
            continue
        rivals = [other for other in looks if same_color(color_of(other) or "#000000", color)]
        shown = [entry for entry in entries if same_color(color_of(entry.look) or "#000000", color)]
        if len(rivals) == len(shown) == 1 and shown[0].name not in found:
            bare = alike(replace(look, symbol=None), replace(shown[0].look, symbol=None))
            found[index] = shown[0].name if shown[0].look.line and bare else None
    return found
