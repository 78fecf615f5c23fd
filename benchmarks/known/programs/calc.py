"""Draws Excel charts: XlsxWriter makes the workbooks, and LibreOffice Calc prints them."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import xlsxwriter

from benchmarks.known.chart import Chart, Plot, Scale

DASHES = {"solid": "solid", "dashed": "dash", "dotted": "round_dot", "dashdot": "dash_dot"}
FORMATS = {"plain": "General", "percent": 'General"%"', "thousands": "#,##0", "si": '0.0,"k"'}
PIXELS = 96
"""To an inch."""


def draw(charts: Sequence[Chart], folder: Path) -> None:
    files = [folder / f"{number}.xlsx" for number in range(len(charts))]
    for chart, file in zip(charts, files, strict=True):
        with xlsxwriter.Workbook(file) as book:
            _fill(book, chart, chart.plots[0])
    profile = f"-env:UserInstallation={(folder / 'profile').resolve().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", *(file.name for file in files)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def _fill(book: Any, chart: Chart, plot: Plot) -> None:
    page, cells = book.add_worksheet("chart"), book.add_worksheet("data")
    cells.hide()
    drawing = book.add_chart(_kind(chart, plot))
    for index, data in enumerate(plot.series):
        cells.write_row(2 * index, 0, plot.x.labels or data.xs)
        cells.write_row(2 * index + 1, 0, data.ys)
        xs, ys = (["data", row, 0, row, len(data.xs) - 1] for row in (2 * index, 2 * index + 1))
        drawing.add_series({"name": data.name, "categories": xs, "values": ys, **_look(chart, plot, index)})
    drawing.set_title({"name": plot.title, "name_font": {"size": 14}} if plot.title else {"none": True})
    place = "right" if plot.mark == "pie" and chart.grid else chart.legend
    drawing.set_legend({"position": "bottom" if place == "top" and chart.style % 2 else place})
    if plot.mark != "pie":
        along, across = _scale(chart, plot.x), _scale(chart, plot.y)
        across["major_gridlines"] = {"visible": chart.grid, "line": {"color": "#d9d9d9"}}
        across["line"] = {"none": chart.grid and chart.style % 2 == 0}
        drawing.set_x_axis(across if plot.lying else along)
        drawing.set_y_axis(along if plot.lying else across)
    if plot.y2:
        color = {"color": plot.series[1].color}
        drawing.set_y2_axis(_scale(chart, plot.y2) | {"num_font": color, "name_font": color})
    drawing.set_size({"width": chart.size[0] * PIXELS, "height": chart.size[1] * PIXELS})
    page.insert_chart(0, 0, drawing)
    page.set_landscape()
    page.fit_to_pages(1, 1)


def _kind(chart: Chart, plot: Plot) -> dict[str, str]:
    stacked = {"subtype": "stacked"} if plot.stacked else {}
    match plot.mark:
        case "pie":
            return {"type": "doughnut" if chart.style % 3 == 0 else "pie"}
        case "bar":
            return {"type": "bar" if plot.lying else "column", **stacked}
        case "line":
            return (
                {"type": "line"} if plot.x.labels else {"type": "scatter", "subtype": "straight_with_markers"}
            )
    return {"type": "scatter"}


def _scale(chart: Chart, scale: Scale) -> dict[str, Any]:
    axis: dict[str, Any] = {"name": scale.label, "num_font": {"size": chart.font}, "label_position": "low"}
    if scale.kind == "category":
        return axis
    low, high = sorted(scale.limits)
    axis |= {"reverse": low != scale.limits[0], "num_format": FORMATS[scale.notation]}
    # Ticks are counted from a given minimum, so that is left to the program, as users do.
    if "clipped" in chart.features and scale is chart.plots[0].y:
        axis["max"] = high
    return axis | {"log_base": 10 if scale.kind == "log" else None}


def _look(chart: Chart, plot: Plot, index: int) -> dict[str, Any]:
    data = plot.series[index]
    paint = {"color": data.color}
    look: dict[str, Any] = {"y2_axis": data.second}
    if plot.mark == "pie":
        labels = {"percentage": True, "category": not chart.grid}
        return {"points": [{"fill": {"color": color}} for color in chart.palette], "data_labels": labels}
    if plot.mark == "bar":
        return look | {"fill": paint, "gap": 219 if chart.style % 2 else 100}
    shape = {"cross": "x", None: "none"}.get(data.marker, data.marker)
    line = {"none": True} if plot.mark == "scatter" else paint | {"dash_type": DASHES[data.dash], "width": 2}
    return look | {"line": line, "marker": {"type": shape, "size": 6, "fill": paint, "border": paint}}
