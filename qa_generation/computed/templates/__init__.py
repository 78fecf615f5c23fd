"""The templates: a package for each family, and in it a file for each group."""

from typing import Any

from qa_generation.computed.families import Family
from qa_generation.computed.templates import distributions, flow, grids, panels, scatter, series, shares

# Where several families decline a panel, the first one's reason is kept. That of lines and bars is the vaguest.
FAMILIES: tuple[Family[Any], ...] = (
    flow.FAMILY,
    distributions.BOXES,
    distributions.HISTOGRAMS,
    scatter.FAMILY,
    scatter.DOTS,
    shares.FAMILY,
    grids.FAMILY,
    series.FAMILY,
    panels.FAMILY,
)
