"""What a reading proves about a graphic's kind. It outranks what the picture looks like."""

from storage.records.figures import Kind
from storage.records.reading import Reading


def kind_of(reading: Reading) -> Kind | None:
    if any(panel.series for panel in reading.panels):
        return "data_chart"
    if reading.graph and reading.graph.edges:
        return "flowchart"
    return None


def chart_types_of(reading: Reading) -> tuple[str, ...]:
    marks = {
        f"stacked_{series.mark}" if series.stacked else series.mark
        for panel in reading.panels
        for series in panel.series
    }
    return tuple(sorted(marks))
