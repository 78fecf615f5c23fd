"""Reads what the vector graphics of a figure show."""

from collections.abc import Sequence

from extractors.charts import Layout, lay_out, read_chart
from extractors.page import load_page
from storage.records.failures import Refusal
from storage.records.geometry import PageView
from storage.records.reading import Reading


def read_graphics(sources: Sequence[tuple[bytes, PageView]]) -> list[Reading]:
    """One reading for each PDF. They are read together, because one may hold the legend of another.

    A file that is damaged, too large or no chart gives a reading that abstains.
    """
    layouts = [_lay_out(pdf, view) for pdf, view in sources]
    return [_read(layout, layouts) if isinstance(layout, Layout) else layout for layout in layouts]


def _lay_out(pdf: bytes, view: PageView) -> Layout | Reading:
    try:
        return lay_out(load_page(pdf, view))
    except Refusal as refusal:
        return Reading("abstained", refusal.problem.cause.value, detail=refusal.problem.message)
    except (ArithmeticError, ValueError) as error:
        return _degenerate(error)


def _read(layout: Layout, layouts: Sequence[Layout | Reading]) -> Reading:
    others = [other for other in layouts if isinstance(other, Layout) and other is not layout]
    try:
        return read_chart(layout, [legend for other in others for legend in other.legends])
    except (ArithmeticError, ValueError) as error:
        return _degenerate(error)


def _degenerate(error: Exception) -> Reading:
    """Coordinates and tick labels can be so large or so close that no arithmetic works on them."""
    return Reading("abstained", "bad_geometry", detail=f"The geometry could not be measured: {error}.")
