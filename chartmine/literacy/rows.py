"""A drawn chart and its items as the lake's records."""

from msgspec import Struct

from chartmine.literacy.drawing import Drawn
from chartmine.literacy.drawing.frame import SIZE
from chartmine.literacy.items import CHART_TYPES, ITEMS, Item
from chartmine.literacy.records import Ask, Chart, Sheet
from storage.records import reading
from storage.records.figures import ChartType, Figure, Graphic, GraphicReading
from storage.records.ids import content_id
from storage.records.questions import Category, Evidence, EvidencePoint, Question, Task, question_id_of
from storage.records.reading import Axis, Panel, Position, Reading, Series

_MARKS: dict[ChartType, reading.Mark] = {
    "line": "line",
    "bar": "bar",
    "stacked_bar": "bar",
    "percent_stacked_bar": "bar",
    "pie": "pie",
    "histogram": "histogram",
    "scatter": "scatter",
    "area": "area",
    "stacked_area": "area",
    "bubble": "scatter",
    "choropleth": "choropleth",
    "treemap": "treemap",
}
_CATEGORIES: dict[Task, Category] = {
    "retrieve_value": "information_extraction",
    "find_extremum": "information_extraction",
    "determine_range": "information_extraction",
    "identify_hierarchy": "information_extraction",
    "make_comparisons": "compositional_reasoning",
    "find_trend": "pattern_recognition",
    "find_anomalies": "pattern_recognition",
    "find_clusters": "pattern_recognition",
}


class Rows(Struct, frozen=True):
    figure: Figure
    graphic: Graphic
    reading: GraphicReading
    questions: tuple[Question, ...]


def _axis(label: str | None, ticks: tuple[float, ...], names: list[Position]) -> Axis:
    return Axis(label, "linear", ticks) if ticks or not names else Axis(label, "category", tuple(names))


def _reading(chart: Chart, drawn: Drawn) -> Reading:
    """The data that were drawn, in the form of those that are read. A point is a pixel here."""
    mark = _MARKS[chart.chart_type]
    series = tuple(
        Series(
            name,
            mark,
            None,
            tuple((one.x, one.y) for one in chart.of(name)),
            boxes=()
            if mark in ("line", "scatter", "area")
            else tuple(drawn.boxes[m] for m in chart.of(name)),
            stacked="stacked" in chart.chart_type,
            bins=tuple(zip(chart.x_ticks, chart.x_ticks[1:], strict=False)) if mark == "histogram" else (),
        )
        for name in chart.series
    )
    axes = _axis(chart.x_label, chart.x_ticks, chart.positions), _axis(chart.y_label, chart.y_ticks, [])
    panels = (Panel(chart.title, drawn.plot, *axes, series),)
    if chart.chart_type == "bubble":
        return Reading("partial", "sizes", panels, detail="The bubbles' sizes are not listed.", size=SIZE)
    return Reading("read", panels=panels, size=SIZE)


def _question(item: Item, ask: Ask, graphic: Graphic, drawn: Drawn) -> Question:
    assert graphic.image_path
    options = () if item.sort == "truth" else ask.options
    question_id = question_id_of(graphic.figure_id, ask.text, options, ask.answer)
    points = (EvidencePoint(graphic.graphic_id, 0, m.series, m.x, m.y, drawn.boxes[m]) for m in ask.marks)
    return Question(
        question_id=question_id,
        figure_id=graphic.figure_id,
        paper_id=graphic.paper_id,
        image_path=graphic.image_path,
        format="choice" if options else "true_false",
        skill="perception" if _CATEGORIES[item.task] == "information_extraction" else "reasoning",
        category=_CATEGORIES[item.task],
        task=item.task,
        template=item.template,
        question=ask.text,
        options=options,
        answer=ask.answer,
        tolerance=ask.tolerance if options else None,
        evidence=Evidence(item.task, tuple(points)),
        family_id=question_id,
    )


def rows_of(paper_id: str, sheet: Sheet, drawn: Drawn, image_path: str) -> Rows:
    chart = sheet.chart
    figure_id, position = content_id(paper_id, chart), CHART_TYPES.index(chart.chart_type) + 1
    graphic = Graphic(
        content_id(figure_id, 1), figure_id, paper_id, 1, None, box=(0, 0, *SIZE), image_path=image_path
    )
    items = [item for item in ITEMS if item.chart_type == chart.chart_type]
    caption = f"{chart.title}. The data are made up."
    return Rows(
        Figure(figure_id, paper_id, position, str(position), (), (), caption, (), image_path),
        graphic,
        GraphicReading(graphic.graphic_id, _reading(chart, drawn), "data_chart", (chart.chart_type,)),
        tuple(_question(item, ask, graphic, drawn) for item, ask in zip(items, sheet.asks, strict=True)),
    )
