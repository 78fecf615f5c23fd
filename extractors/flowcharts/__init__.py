"""Reads boxes, groups and edges out of a page."""

from extractors.flowcharts.drawing import draw_graph
from extractors.flowcharts.graph import read_flowchart

__all__ = ["draw_graph", "read_flowchart"]
