"""Reads the axes, legends and marks of data charts from the page model."""

from extractors.charts.layout import Layout, lay_out
from extractors.charts.panels import read_chart
from extractors.charts.scales import to_position
from extractors.charts.unruled import with_unruled

__all__ = ["Layout", "lay_out", "read_chart", "to_position", "with_unruled"]
