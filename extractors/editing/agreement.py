"""Compares the reading of an edited graphic with the intended one."""

from collections.abc import Iterator
from math import isclose

from msgspec import Struct
from msgspec.structs import replace

from storage.records.reading import Axis, Panel, Reading
from storage.records.variants import Edit

ROUNDING = 1e-3
"""Of an axis's range. Values are rounded to what the drawing can tell, which differs once they are rescaled."""


def difference(intended: Reading, found: Reading, edit: Edit) -> str | None:
    """The path to the first field that differs. Where text stands is left out, since an edit moves it."""
    if not intended.panels and not intended.graph:
        return "panels" if found.panels or found.graph else None
    if len(intended.panels) != len(found.panels):
        return "panels"
    for wanted, panel in zip(intended.panels, found.panels, strict=True):
        limits = [axis.limits for axis in (wanted.x, wanted.y) if axis.limits and axis.scale == "linear"]
        slack = ROUNDING * min((abs(b - a) for a, b in limits), default=0) if edit.kind == "rescale" else 0
        if path := next(_differences(_plain(wanted, edit), _plain(panel, edit), slack), None):
            return path
    return next(_differences(replace(intended, panels=()), replace(found, panels=()), 0), None)


def _plain(panel: Panel, edit: Edit) -> Panel:
    def axis(one: Axis) -> Axis:
        one = replace(one, tick_labels=()) if edit.kind == "rescale" else one
        return replace(one, tick_positions=()) if one.scale == "category" else one

    if edit.kind == "legend_removal":
        # The legend may have hidden some points.
        panel = replace(panel, series=tuple(replace(series, hidden=()) for series in panel.series))
    return replace(panel, x=axis(panel.x), y=axis(panel.y), legends=((0, 0, 0, 0),) * len(panel.legends))


def _differences(wanted: object, found: object, slack: float, path: str = "") -> Iterator[str]:
    if wanted == found:
        return
    if isinstance(wanted, Struct) and type(found) is type(wanted):
        for name in wanted.__struct_fields__:
            yield from _differences(getattr(wanted, name), getattr(found, name), slack, f"{path}.{name}")
    elif isinstance(wanted, tuple) and isinstance(found, tuple) and len(wanted) == len(found):
        for one, other in zip(wanted, found, strict=True):
            yield from _differences(one, other, slack, path)
    elif not (
        slack
        and isinstance(wanted, float)
        and isinstance(found, float)
        and isclose(wanted, found, rel_tol=ROUNDING, abs_tol=slack)
    ):
        yield path
