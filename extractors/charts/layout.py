"""Takes a page apart into plots and legends, before any data is read."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from extractors.charts.axis_labels import add_axis_labels
from extractors.charts.breaks import with_breaks
from extractors.charts.crossings import moved_to_edges
from extractors.charts.facets import find_strips
from extractors.charts.frames import Frame, find_frames
from extractors.charts.legends import Legend, find_legends, is_part_of
from extractors.charts.marks.dashes import with_dashed_lines
from extractors.charts.marks.hatches import with_hatches
from extractors.charts.multipliers import with_sure_multipliers
from extractors.charts.plots import Plot, find_plots
from extractors.charts.right_side import with_right_sides
from extractors.charts.rules import Rule, axis_lines, find_rules
from extractors.charts.sides import Side
from extractors.charts.strays import has_stray_panel, has_twin_frame
from extractors.charts.ticks import tick_marks
from extractors.charts.titles import add_titles
from extractors.charts.visibility import Cover, find_covers, is_covered
from extractors.charts.zoom import zoom_for, zoomed
from extractors.page import Page, Shape, boxes
from storage.records.failures import Cause, Refusal

MAX_TEXTS = 1000
"""Labels are matched with each other in pairs, so the time grows with the square of this."""


class Layout(Struct, frozen=True):
    page: Page
    zoom: float
    """The size of `page`, and so of everything here, over its size as shown."""
    plots: tuple[Plot, ...]
    legends: tuple[Legend, ...]
    frames: tuple[Frame, ...]
    """All boxes that could be plot areas, also those without readable axes."""
    covers: tuple[Cover, ...]
    shapes: tuple[Shape, ...]
    """Those that are not part of a legend."""
    tick_marks: frozenset[Shape]
    """They stay among `shapes`, since half of a plus-shaped marker on the edge looks the same."""
    stray_panel: bool
    """Whether tick labels or a frame, with ink, stand outside all plots."""


def lay_out(shown: Page) -> Layout:
    """Raises `Refusal` for a page with too many texts."""
    if len(shown.texts) > MAX_TEXTS:
        raise Refusal(Cause.OVER_LIMIT, f"The page has more than {MAX_TEXTS:,} texts.")
    zoom = zoom_for(shown)
    page = with_dashed_lines(with_hatches(zoomed(shown, zoom)))
    rules = find_rules(page.shapes)
    axes = axis_lines(rules)
    moved = moved_to_edges(axes)
    rules += moved
    frames = find_frames(page, rules, axes)
    covers = find_covers(page)
    texts = [text for text in page.texts if not (text.cut or is_covered(text, covers))]
    # The rest of a label must not pass for all of it.
    cut = [text for text in page.texts if text.cut]
    strips = find_strips(page, frames)
    plots = with_breaks(find_plots(frames, texts, rules, strips), page.shapes)

    on_axes = {text for plot in plots for ruler in plot.rulers() for text in ruler.texts}
    texts = [text for text in texts if text not in on_axes]
    marks = _tick_shapes(plots, rules)
    legends = find_legends(
        texts, [shape for shape in page.shapes if shape not in marks], [plot.box for plot in plots]
    )

    texts = [text for text in texts if not any(is_part_of(text, legend) for legend in legends)]
    swatches = {shape for legend in legends for shape in legend.shapes}
    # Amid the data, the marks of an inner axis would pass for markers.
    inner = marks & {rule.shape for rule in moved}
    rest = tuple(shape for shape in page.shapes if shape not in swatches and shape not in inner)
    # A legend's box can pass for a panel without axes.
    plots = [
        p for p in plots if not (p.fault and any(boxes.same(p.box, legend.box, 1) for legend in legends))
    ]
    plots = add_titles(add_axis_labels(plots, texts + cut, rest), texts + cut, page)
    plots = with_sure_multipliers(with_right_sides(plots, texts + cut, page, strips), texts + cut)
    if not plots and len(texts) <= len(legends):
        legends = [replace(legend, alone=True) for legend in legends]
    places = [plot.box for plot in plots]
    stray = bool(plots) and (has_stray_panel(texts, rest, places) or has_twin_frame(frames, rest, places))
    return Layout(
        page, zoom, tuple(plots), tuple(legends), tuple(frames), tuple(covers), rest, frozenset(marks), stray
    )


def _tick_shapes(plots: Sequence[Plot], rules: Sequence[Rule]) -> set[Shape]:
    marks = (rule for plot in plots for side in Side for rule in tick_marks(plot.box, side, rules))
    return {rule.shape for rule in marks if len(rule.shape.points) == 2}
