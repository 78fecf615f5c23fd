"""Questions about the lines or the bars of one panel."""

from qa_generation.computed.families import Family, each_panel
from qa_generation.computed.templates.series import comparisons, counts, extremes, lookups, trends, two_step
from qa_generation.computed.view import plots_of

FAMILY = Family(
    each_panel(plots_of),
    (
        *lookups.TEMPLATES,
        *extremes.TEMPLATES,
        *comparisons.TEMPLATES,
        *trends.TEMPLATES,
        *counts.TEMPLATES,
        *two_step.TEMPLATES,
    ),
)
