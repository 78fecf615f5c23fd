"""Reads what the vector graphics of a figure show."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import cv2
from shapely.errors import ShapelyError

from extractors.charts import Layout, lay_out, read_chart, with_unruled
from extractors.flowcharts import read_flowchart
from extractors.page import Page, load_page
from extractors.selfcheck import self_check
from storage.records.failures import Refusal
from storage.records.geometry import PageView
from storage.records.reading import Reading

_DEGENERATE = (ArithmeticError, ValueError, ShapelyError, cv2.error)


@contextmanager
def _no_collection() -> Iterator[None]:
    """A page is very many small objects that all stay alive, so Python's searches for garbage only cost time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_no_collection()
def read_graphics(sources: Sequence[tuple[bytes, PageView]]) -> list[Reading]:
    """One reading for each PDF. They are read together, because one may hold the legend of another.

    A file that is damaged, too large or no chart gives a reading that abstains.
    """
    pages = [_load(pdf, view) for pdf, view in sources]
    return read_pages(pages, [layout_of(page) if isinstance(page, Page) else page for page in pages])


@_no_collection()
def read_pages(pages: Sequence[Page | Reading], layouts: Sequence[Layout | Reading]) -> list[Reading]:
    """A reading in place of a page or a layout says why there is none."""
    charts = [_read(layout, layouts) if isinstance(layout, Layout) else layout for layout in layouts]
    return [_or_flowchart(*parts) for parts in zip(charts, pages, layouts, strict=True)]


def _load(pdf: bytes, view: PageView) -> Page | Reading:
    try:
        return load_page(pdf, view)
    except Refusal as refusal:
        return refused(refusal)


def layout_of(page: Page) -> Layout | Reading:
    try:
        return lay_out(page)
    except Refusal as refusal:
        return refused(refusal)
    except _DEGENERATE as error:
        return _degenerate(error)


def _read(layout: Layout, layouts: Sequence[Layout | Reading]) -> Reading:
    others = [other for other in layouts if isinstance(other, Layout) and other is not layout]
    try:
        chart = read_chart(layout, [legend for other in others for legend in other.legends])
        return self_check(with_unruled(chart, layout), layout)
    except _DEGENERATE as error:
        return _degenerate(error)


def _or_flowchart(chart: Reading, page: Page | Reading, layout: Layout | Reading) -> Reading:
    """The chart's reading stands, with its reason, unless it has no series and the page gives a graph.

    A page with no plot area at all gets the reason why it is no flowchart either.
    """
    if not isinstance(page, Page) or any(panel.series for panel in chart.panels):
        return chart
    try:
        flowchart = read_flowchart(page)
    except _DEGENERATE:
        return chart
    plotless = isinstance(layout, Layout) and not layout.plots and flowchart.reason != "too_crowded"
    return flowchart if flowchart.graph or (plotless and chart.reason == "no_axes") else chart


def refused(refusal: Refusal) -> Reading:
    return Reading("abstained", refusal.problem.cause.value, detail=refusal.problem.message)


def _degenerate(error: Exception) -> Reading:
    """Coordinates and tick labels can be so large or so close that no arithmetic works on them."""
    return Reading("abstained", "bad_geometry", detail=f"The geometry could not be measured: {error}.")
