"""Questions about the lines or the bars of one panel."""

from qa_generation.computed.families import Family, each_panel
from qa_generation.computed.templates.series import (
    arithmetic,
    changes,
    comparisons,
    counts,
    crossings,
    extremes,
    levels,
    lookups,
    pairs,
    peaks,
    trends,
    uncertainty,
)
from qa_generation.computed.view import plots_of

_GROUPS = (
    lookups,
    extremes,
    comparisons,
    trends,
    counts,
    arithmetic,
    changes,
    pairs,
    uncertainty,
    peaks,
    levels,
    crossings,
)

FAMILY = Family(each_panel(plots_of), tuple(template for group in _GROUPS for template in group.TEMPLATES))
