"""Binds the names in legends to the series that look like their swatches."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from extractors.charts.legends import Entry, Legend
from extractors.charts.looks import Look, alike, color_of, same_weight
from extractors.charts.plots import Plot
from extractors.page import boxes


class Key(Struct, frozen=True):
    """The legend entries that may speak of one plot, from the surest to the least sure."""

    own: tuple[Entry, ...]
    shared: tuple[Entry, ...]
    """Outside every plot of a graphic that has several."""
    borrowed: tuple[tuple[Entry, ...], ...]
    """Each legend of another plot, or of another graphic."""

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
        elif host:
            borrowed.append(legend.entries)
        else:
            outside.append(legend)
    if len(outside) > 1:
        # Several legends outside the plots each speak of the nearest.
        for legend in outside:
            nearest = min(plots, key=lambda other: boxes.distance(other.box, legend.box))
            own += legend.entries if nearest is plot else ()
        borrowed += [legend.entries for legend in outside]
        outside = []
    return Key(tuple(own), outside[0].entries if outside else (), tuple(borrowed))


def name_series(looks: Sequence[Look], key: Key) -> list[str | None]:
    if key.own or key.shared:
        names = _bind(looks, key.own or key.shared)
        # One line in a default colour beside a legend of several is as likely something else.
        lone = not key.own and len(looks) == 1 and len(key.shared) > 1
        return [None] if lone else names
    # Every panel starts from the same colours, so a legend from elsewhere must fit exactly.
    fitting = [_bind(looks, entries) for entries in key.borrowed if len(entries) == len(looks) > 1]
    fitting = [names for names in fitting if all(names)]
    return fitting[0] if fitting and all(names == fitting[0] for names in fitting) else [None] * len(looks)


def _matches(look: Look, others: Sequence[Look]) -> list[int]:
    found = [index for index, other in enumerate(others) if alike(look, other)]
    return found if len(found) < 2 else [index for index in found if same_weight(look, others[index])]


def _bind(looks: Sequence[Look], entries: Sequence[Entry]) -> list[str | None]:
    swatches = [entry.look for entry in entries]
    if not any(swatch.symbol for swatch in swatches):
        # A legend that was put together by hand may leave out the markers.
        bare = [replace(look, symbol=None) for look in looks]
        looks = bare if len(set(bare)) == len(set(looks)) else looks
    names: list[str | None] = []
    for index, look in enumerate(looks):
        found = _matches(look, swatches)
        sure = len({entries[i].name for i in found}) == 1 and _matches(swatches[found[0]], looks) == [index]
        names.append(entries[found[0]].name if sure else None)
    # A legend that explains colour and dash in separate entries names groups, not series.
    if any(not _matches(swatch, looks) for swatch in swatches):
        unnamed = {color_of(look) for look, name in zip(looks, names, strict=True) if not name and look.line}
        names = [None if color_of(look) in unnamed else name for look, name in zip(looks, names, strict=True)]
    return [name if names.count(name) == 1 else None for name in names]
